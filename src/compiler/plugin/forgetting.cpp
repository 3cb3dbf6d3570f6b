#include "src/compiler/plugin/forgetting.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/sweeps.hpp"

namespace redscope::plugin {
namespace {

using Kind = Access::Kind;

constexpr std::size_t kWord = 4;
constexpr std::size_t kMostWords = 64;

/// Stores in one block at known distances from one pointer, which a single test can serve.
struct NearStores {
  gimple* statement;  ///< the first
  tree place;
  tree base;
  HOST_WIDE_INT first;  ///< the offset that the lowest bit stands for
  std::uint64_t words;
  bool is_single = true;
};

class AccessWriter {
 public:
  explicit AccessWriter(Editor& editor) : editor_(editor) {}

  void write(const Access& access) {
    if (access.kind == Kind::store && access.place != nullptr && join_near_stores(access)) return;
    write_near_stores();
    Code code(editor_, access.statement);
    const auto pointer = [&](tree place, tree given) {
      return place != nullptr ? address_word(code, place) : code.value(as_integer(given));
    };
    tree to = pointer(access.place, access.to);
    tree bytes = access.place != nullptr ? size_of(access.place) : access.bytes;
    tree one = size_constant(1);
    switch (access.kind) {
      case Kind::read: forget_residual(code, to, TREE_TYPE(access.place)); break;
      case Kind::packing:
        code.call(
            routines::kFollowPacking,
            {access.from, to, size_constant(gimple_call_lhs(access.statement) == nullptr ? 1 : 0)});
        break;
      case Kind::store:
        code.rarely_if(may_have_residuals(to, bytes), [&] {
          code.call(routines::kForget, {to, bytes, one, one});
        });
        break;
      case Kind::copy: {
        tree from = pointer(access.source, access.from);
        code.rarely_if(either(may_have_residuals(to, bytes), may_have_residuals(from, bytes)), [&] {
          code.call(routines::kCopy, {to, from, bytes, one, one, one});
        });
        break;
      }
      case Kind::carried: {
        tree value = gimple_assign_rhs1(access.statement);
        keep_residual(code, to, value, residual_of(value), compiled::kRounded);
      }
    }
    const bool is_result = access.to != nullptr && access.to == gimple_call_lhs(access.statement);
    is_result ? code.put_after(access.statement) : code.put_before(access.statement);
  }

  /// Must come before each statement that may use residuals, and at the end of each block.
  void write_near_stores() {
    for (const NearStores& stores : near_) {
      Code code(editor_, stores.statement);
      if (stores.is_single && is_float(TREE_TYPE(stores.place))) {
        forget_residual(code, address_word(code, stores.place), TREE_TYPE(stores.place));
      } else {
        tree first = code.value(
            word_operation(PLUS_EXPR, stores.base, static_cast<std::uint64_t>(stores.first)));
        code.rarely_if(may_have_residuals(first, size_constant(kWord * kMostWords)), [&] {
          code.call(routines::kForgetWords, {first, size_constant(stores.words)});
        });
      }
      code.put_before(stores.statement);
    }
    near_.clear();
  }

 private:
  bool join_near_stores(const Access& access) {
    constexpr std::size_t kMostOpen = 16;  // which keeps compile time linear
    if (near_.size() == kMostOpen) write_near_stores();
    const std::size_t words = bytes_of(TREE_TYPE(access.place)) / kWord;
    poly_int64 position = 0;
    tree base = get_addr_base_and_unit_offset(access.place, &position);
    if (base == nullptr && is_float(TREE_TYPE(access.place))) {
      near_.push_back({access.statement, access.place, nullptr, 0, 0});
      return true;
    }
    if (base == nullptr || words == 0 || words >= kMostWords || TREE_CODE(base) == TARGET_MEM_REF)
      return false;
    HOST_WIDE_INT offset = position.coeffs[0];
    if (TREE_CODE(base) == MEM_REF) offset += int_cst_value(TREE_OPERAND(base, 1));
    base = TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : address_of(base);
    const std::uint64_t mask = (std::uint64_t{1} << words) - 1;
    for (NearStores& stores : near_) {
      const auto distance = static_cast<std::size_t>(offset - stores.first);
      if (stores.base == nullptr || !operand_equal_p(stores.base, base) || distance % kWord != 0 ||
          distance / kWord > kMostWords - words)
        continue;
      stores.words |= mask << distance / kWord;
      stores.is_single = false;
      return true;
    }
    near_.push_back({access.statement, access.place, base, offset, mask});
    return true;
  }

  /// Each load looks its residual up at once, since the place may be overwritten before the store.
  tree residual_of(tree value) {
    gimple* const definition = SSA_NAME_DEF_STMT(value);
    if (has_code(definition, SSA_NAME)) return residual_of(gimple_assign_rhs1(definition));
    if (const auto found = residuals_.find(value); found != residuals_.end()) return found->second;
    tree residual = residuals_[value] = make_ssa_name(double_type_node);
    if (auto* const phi = dyn_cast<gphi*>(definition)) {
      gphi* const own = create_phi_node(residual, gimple_bb(phi));
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        add_phi_arg(own, residual_of(gimple_phi_arg_def(phi, i)), gimple_phi_arg_edge(phi, i),
                    UNKNOWN_LOCATION);
      return residual;
    }
    Code code(editor_, definition);
    tree place = place_of(definition);
    code.assign(residual, find_residual(code, address_word(code, place), value));
    code.put_after(definition);
    return residual;
  }

  Editor& editor_;
  std::vector<NearStores> near_;
  std::map<tree, tree> residuals_;
};

/// The sum pass has dealt with the reads of a scatter-add's own array.
bool has_pinned_total(const Loop* loop) {
  return std::ranges::any_of(statements_of(loop), is_pinned);
}

/// Any other only looks at the array, as a norm or a row does, and is too quick to spend a test on.
bool stores_floats(const Loop* loop) {
  return std::ranges::any_of(statements_of(loop), [](const gimple* statement) {
    return is_store(statement) && contains_float(TREE_TYPE(place_of(statement))) &&
           !is_own_memory(place_of(statement));
  });
}

/// One that is summed in memory.
bool is_row(const Loop* loop) {
  return !has_pinned_total(loop) &&
         std::ranges::any_of(statements_of(loop), [](const gimple* statement) {
           return is_load(statement) && variable_of(place_of(statement)) == unusual_exponents();
         });
}

/// What is left for each statement to do, once the loops have done what they can.
std::map<const gimple*, Access> sweep_loops(const std::vector<gimple*>& statements,
                                            const std::vector<Access>& accesses, Editor& editor) {
  std::map<const Loop*, std::vector<Access>> by_loop;
  std::map<const gimple*, Access> left;
  for (const Access& access : accesses) {
    const Loop* const loop = loop_of(access.statement);
    if (loop != nullptr && loop->inner == nullptr) {
      by_loop[loop].push_back(access);
    } else if (access.kind != Kind::read) {
      left.emplace(access.statement, access);
    }
  }
  if (by_loop.empty()) return left;
  scev_initialize();
  const Motions motions(statements);
  for (Loop* const loop : loops_of(cfun)) {
    if (!by_loop.contains(loop)) continue;
    if (!stores_floats(loop) || is_row(loop) || is_small(loop))
      std::erase_if(by_loop[loop], [](const Access& access) { return access.kind == Kind::read; });
    const bool tests_reads = !has_pinned_total(loop);
    for (const Access& access : write_sweeps(loop, by_loop[loop], editor)) {
      if (access.kind != Kind::read ||
          (tests_reads && (motions.of(access.place).gathered & only(loop)) != 0))
        left.emplace(access.statement, access);
    }
  }
  scev_finalize();
  return left;
}

bool ends_near_stores(const gimple* statement) {
  return is_gimple_call(statement) || gimple_has_volatile_ops(statement);
}

}  // namespace

unsigned follow_memory(function* body) {
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  calculate_dominance_info(CDI_DOMINATORS);
  const std::vector<gimple*> statements = statements_of(body);
  Editor editor;
  const std::map<const gimple*, Access> left =
      sweep_loops(statements, find_accesses(statements), editor);
  AccessWriter writer(editor);
  basic_block block = nullptr;
  for (const gimple* const statement : statements) {
    if (std::exchange(block, gimple_bb(statement)) != gimple_bb(statement) ||
        ends_near_stores(statement))
      writer.write_near_stores();
    if (const auto found = left.find(statement); found != left.end()) writer.write(found->second);
    if (is_gimple_call(statement) ||
        (is_load(statement) && is_float(TREE_TYPE(place_of(statement))) &&
         !is_private(place_of(statement)) && !is_read(statement)))
      writer.write_near_stores();
  }
  writer.write_near_stores();
  loop_optimizer_finalize();
  return editor.finish() ? TODO_update_ssa | TODO_cleanup_cfg : 0;
}

}  // namespace redscope::plugin

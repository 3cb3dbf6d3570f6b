#include "src/compiler/plugin/sweeps.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

using Kind = Access::Kind;

/// The addresses of a place in all rounds of a loop.
struct Sweep {
  tree first;
  tree stride;
  tree base;  ///< the same for all places in one array
};

/// As the runtime takes it.
struct Range {
  tree first;
  tree bytes;
  tree count;
  tree stride;

  bool operator==(const Range& other) const {
    return operand_equal_p(first, other.first) && operand_equal_p(bytes, other.bytes) &&
           operand_equal_p(count, other.count) && operand_equal_p(stride, other.stride);
  }

  [[nodiscard]] tree may_have() const {
    return may_have_residuals(first, word_operation(MULT_EXPR, count, stride));
  }
};

std::optional<Sweep> sweep_of(tree place, Loop* loop, const gimple* statement) {
  innermost_loop_behavior found{};
  if (!dr_analyze_innermost(&found, place, loop, statement) || integer_zerop(found.step)) return {};
  tree first = word_operation(PLUS_EXPR, found.base_address,
                              word_operation(PLUS_EXPR, found.offset, found.init));
  return {{rewrite_to_non_trapping_overflow(first),
           rewrite_to_non_trapping_overflow(as_integer(found.step)), found.base_address}};
}

/// Whether the loop reads or writes residuals itself, so that nothing may be done ahead of time.
bool has_own_residuals(const Loop* loop) {
  return std::ranges::any_of(statements_of(loop), [](const gimple* statement) {
    if (is_gimple_call(statement)) return is_opaque_call(statement) && !is_own_call(statement);
    return is_pinned(statement);
  });
}

class SweepWriter {
 public:
  SweepWriter(Loop* loop, edge exit, tree latches, Editor& editor)
      : loop_(loop), exit_(exit), latches_(latches), code_(editor, nullptr) {}

  /// Every round must make the access, and every copy's source be known.
  [[nodiscard]] bool can_write(const Access& access) const {
    if (access.place == nullptr || access.kind == Kind::carried ||
        is_gimple_call(access.statement) ||
        !dominated_by_p(CDI_DOMINATORS, loop_->latch, gimple_bb(access.statement))) {
      return false;
    }
    return sweep_of(access.place, loop_, access.statement) &&
           (access.source == nullptr || sweep_of(access.source, loop_, access.statement));
  }

  void write(const Access& access) {
    const Sweep sweep = sweep_of(access.place, loop_, access.statement).value_or(Sweep{});
    const bool is_before_exit =
        dominated_by_p(CDI_DOMINATORS, exit_->src, gimple_bb(access.statement));
    tree count = word_operation(PLUS_EXPR, latches_, is_before_exit ? 1 : 0);
    const Range range{sweep.first, size_of(access.place), count, sweep.stride};
    if (access.kind == Kind::read) {
      if (is_first_read(sweep)) reads_.push_back(range);
      return;
    }
    if (access.kind == Kind::store) {
      forgotten_.push_back(range);
      return forget(range);
    }
    forgotten_.clear();
    const Sweep from = sweep_of(access.source, loop_, access.statement).value_or(Sweep{});
    const Range source{from.first, range.bytes, count, from.stride};
    code_.rarely_if(either(range.may_have(), source.may_have()), [&] {
      code_.call(routines::kCopy,
                 {range.first, source.first, range.bytes, count, range.stride, source.stride});
    });
  }

  void finish() {
    std::erase_if(reads_,
                  [&](const Range& range) { return std::ranges::count(forgotten_, range) > 0; });
    code_.rarely_if(reads_.empty() ? boolean_false_node
                                   : is_not_zero(flag_word(&compiled::Flags::has_scattered)),
                    [&] {
                      for (const Range& range : reads_) forget(range);
                    });
    code_.put_on(loop_preheader_edge(loop_));
  }

 private:
  void forget(const Range& range) {
    code_.rarely_if(range.may_have(), [&] {
      code_.call(routines::kForget, {range.first, range.bytes, range.count, range.stride});
    });
  }

  /// A stencil reads most elements several times, and once is enough.
  bool is_first_read(const Sweep& sweep) {
    const bool is_dense =
        tree_fits_uhwi_p(sweep.stride) && tree_to_uhwi(sweep.stride) <= sizeof(double);
    return !is_dense || read_.insert(iterative_hash_expr(sweep.base, 0)).second;
  }

  Loop* loop_;
  edge exit_;
  tree latches_;
  Code code_;
  std::set<hashval_t> read_;
  std::vector<Range> reads_;      ///< they come last, after any copy of them
  std::vector<Range> forgotten_;  ///< since the last copy
};

}  // namespace

std::vector<Access> write_sweeps(Loop* loop, const std::vector<Access>& accesses, Editor& editor) {
  edge exit = single_exit(loop);
  tree_niter_desc length;
  if (exit == nullptr || has_own_residuals(loop) ||
      !number_of_iterations_exit(loop, exit, &length, false) ||
      TYPE_PRECISION(TREE_TYPE(length.niter)) > TYPE_PRECISION(size_type_node)) {
    return accesses;
  }
  tree latches = word_operation(BIT_AND_EXPR, length.niter,
                                all_ones_if(invert_truthvalue(length.may_be_zero)));
  SweepWriter writer(loop, exit, rewrite_to_non_trapping_overflow(unshare_expr(latches)), editor);
  std::vector<Access> left;
  std::vector<Access> swept;
  for (const Access& access : accesses) (writer.can_write(access) ? swept : left).push_back(access);
  // A copy that is left in the loop must find its source as it is in that round.
  if (std::ranges::any_of(left, [](const Access& access) {
        return access.kind == Kind::copy || access.kind == Kind::carried;
      }))
    return accesses;
  for (const Access& access : swept) writer.write(access);
  writer.finish();
  return left;
}

}  // namespace redscope::plugin

#include "src/compiler/plugin/lanes.hpp"

#include "src/compiler/plugin/entries.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit. In a longer loop, the sum is a small part of the time.
constexpr std::size_t kMostStatements = 40;

/// The values of one round of the copy, by the loop's own names.
class Round {
 public:
  tree operator[](tree value) const {
    const auto found = names_.find(value);
    return found != names_.end() ? found->second : value;
  }

  void set(tree name, tree value) { names_[name] = value; }

  void write(const Loop* loop, Code& code) {
    for (gimple* const statement : statements_of(loop)) {
      if (const auto* const test = dyn_cast<gcond*>(statement)) {
        tree holds = fold_build2(gimple_cond_code(test), boolean_type_node,
                                 (*this)[gimple_cond_lhs(test)], (*this)[gimple_cond_rhs(test)]);
        code.leave_if((single_exit(loop)->flags & EDGE_TRUE_VALUE) != 0 ? holds
                                                                        : invert_truthvalue(holds));
      } else if (is_gimple_assign(statement)) {
        gimple* const copy = gimple_copy(statement);
        for (unsigned i = 1; i < gimple_num_ops(copy); ++i)
          walk_tree(gimple_op_ptr(copy, i), rename, this, nullptr);
        tree name = gimple_assign_lhs(statement);
        gimple_assign_set_lhs(copy, names_[name] = make_ssa_name(TREE_TYPE(name)));
        code.add(copy);
      }
    }
  }

 private:
  static tree rename(tree* value, int*, void* round) {
    if (TREE_CODE(*value) == SSA_NAME) *value = (*static_cast<Round*>(round))[*value];
    return nullptr;
  }

  std::map<tree, tree> names_;
};

tree vector_of(tree first, tree second, Code& code) {
  return code.value(build_constructor_va(tree_type<compiled::Total>(), 2, nullptr,
                                         code.value(first), nullptr, code.value(second)));
}

}  // namespace

bool can_run_in_lanes(const Loop* loop) {
  if (optimize < 2 || optimize_size != 0 || loop->inner != nullptr || single_exit(loop) == nullptr)
    return false;
  const std::vector<gimple*> statements = statements_of(loop);
  return statements.size() <= kMostStatements &&
         std::ranges::all_of(statements, [&](gimple* statement) {
           switch (gimple_code(statement)) {
             case GIMPLE_PHI: return gimple_bb(statement) == loop->header;
             case GIMPLE_COND:
               return gimple_bb(statement) == single_exit(loop)->src &&
                      !FLOAT_TYPE_P(TREE_TYPE(gimple_cond_lhs(statement)));
             case GIMPLE_ASSIGN:
               return gimple_vdef(statement) == nullptr && !gimple_has_volatile_ops(statement);
             default:
               return gimple_code(statement) == GIMPLE_LABEL ||
                      gimple_code(statement) == GIMPLE_PREDICT;
           }
         });
}

void write_lanes(Loop* loop, const std::vector<Lanes>& rows, tree environment, Code& code) {
  struct Counter {
    gphi* phi;
    tree reached;  ///< by the copy
    tree start;    ///< of the loop itself
  };
  std::vector<Counter> counters;
  for (gimple* const statement : statements_of(loop->header)) {
    auto* const phi = dyn_cast<gphi*>(statement);
    if (phi == nullptr || virtual_operand_p(gimple_phi_result(phi))) continue;
    tree first = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(loop));
    tree start = new_variable(TREE_TYPE(gimple_phi_result(phi)));
    code.assign(start, first);
    counters.push_back({phi, code.variable(start), start});
  }
  const auto next_of = [&](const Counter& counter, const Round& round) {
    return round[PHI_ARG_DEF_FROM_EDGE(counter.phi, loop_latch_edge(loop))];
  };

  code.often_if(is_not_zero(environment), [&] {
    std::vector<Total> sums;
    for (const Lanes& row : rows)
      sums.push_back({code.variable(vector_of(row.total.value, no_term().value, code)),
                      code.variable(vector_of(row.total.residual, no_term().value, code))});
    code.repeat([&] {
      std::array<Round, 2> rounds;
      for (const Counter& counter : counters)
        rounds[0].set(gimple_phi_result(counter.phi), code.value(counter.reached));
      rounds[0].write(loop, code);
      for (const Counter& counter : counters)
        rounds[1].set(gimple_phi_result(counter.phi), next_of(counter, rounds[0]));
      rounds[1].write(loop, code);
      for (const Counter& counter : counters)
        code.assign(counter.reached, next_of(counter, rounds[1]));
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const auto& [term, is_subtracted] : rows[i].terms) {
          tree both_terms = vector_of(as_double(rounds[0][term]), as_double(rounds[1][term]), code);
          assign_total(code, sums[i], add_unchecked(code, sums[i], both_terms, is_subtracted));
        }
      }
    });
    tree has_unusual = boolean_false_node;
    for (const Total& sum : sums)
      has_unusual = either(has_unusual, either(is_unusual(lane_of(sum.value, 0)),
                                               is_unusual(lane_of(sum.value, 1))));
    has_unusual = code.value(has_unusual);
    code.rarely_if(has_unusual, [&] {
      code.call(routines::kRestoreFlags, {environment});
      code.assign(environment, size_constant(0));
    });
    code.often_if(is_zero(has_unusual), [&] {
      for (const Counter& counter : counters) code.assign(counter.start, counter.reached);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        tree low = fold_build2(PLUS_EXPR, double_type_node, lane_of(sums[i].residual, 0),
                               lane_of(sums[i].residual, 1));
        assign_total(code, rows[i].total,
                     add_unchecked(code, {lane_of(sums[i].value, 0), low},
                                   lane_of(sums[i].value, 1), false));
      }
    });
  });
  // Few rounds are left, so the optimiser should spend nothing on setting them up.
  record_niter_bound(loop, 1, true, false);
  for (const Counter& counter : counters) {
    tree start = make_ssa_name(TREE_TYPE(counter.start));
    code.assign(start, counter.start);
    SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(counter.phi, loop_preheader_edge(loop)), start);
    reset_flow_sensitive_info(gimple_phi_result(counter.phi));
  }
}

}  // namespace redscope::plugin

#include "src/compiler/plugin/rows.hpp"

#include "src/compiler/plugin/listing.hpp"
#include "src/compiler/plugin/loop_sums.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

// Chosen limits on a constant number of terms: a 27-point stencil's, and a short vector's.
constexpr std::uint64_t kMostStencilTerms = 32;
constexpr std::uint64_t kMostVectorTerms = 8;

/// What becomes of a sum's result, unchanged but for scaling and adding.
struct Fate {
  bool is_reduced = false;    ///< by MPI or by threads, in this function
  bool is_passed_on = false;  ///< to a total, a variable, a call or the caller
  bool is_stored = false;     ///< in an array's element
  bool is_summed = false;     ///< with the rest of that array
  int dimensions = 0;         ///< loops that the element's address follows
};

class FateFinder {
 public:
  FateFinder(const LoopSum& sum, const Destinations& destinations, const Sums& sums)
      : sum_(sum), destinations_(destinations), sums_(sums) {
    if (sum.place != nullptr) note_store(sum.place, loop_around(sum.loop));
    for (tree name : sum.names) follow(name);
  }

  Fate fate;

 private:
  void note_store(tree place, const Loop* loop) {
    const Object object = object_of(place);
    fate.is_reduced |= destinations_.is_reduced(object);
    int dimensions = 0;
    for (; loop != nullptr; loop = loop_around(loop)) dimensions += follows(place, loop) ? 1 : 0;
    fate.dimensions = std::max(fate.dimensions, dimensions);
    (dimensions == 0 ? fate.is_passed_on : fate.is_stored) = true;
    fate.is_summed |= destinations_.is_summed(object) || destinations_.is_packed(object);
  }

  /// Whether the expression depends on this very loop's variables, and not only on inner ones.
  static bool follows(tree expression, const Loop* loop, int depth = 0) {
    if (expression == nullptr || depth > 12) return false;
    if (TREE_CODE(expression) != SSA_NAME) {
      for (int i = 0; EXPR_P(expression) && i < TREE_OPERAND_LENGTH(expression); ++i)
        if (follows(TREE_OPERAND(expression, i), loop, depth)) return true;
      return false;
    }
    gimple* const definition = SSA_NAME_DEF_STMT(expression);
    if (!is_inside(definition, loop)) return false;
    if (gimple_code(definition) == GIMPLE_PHI) return gimple_bb(definition) == loop->header;
    for (unsigned i = 1; i < gimple_num_ops(definition); ++i)
      if (follows(gimple_op(definition, i), loop, depth + 1)) return true;
    return false;
  }

  bool note_term(const gimple* user) {
    const auto has_user = [&](const auto& total) {
      return std::ranges::count(total.steps, user, &Step::statement) > 0;
    };
    const auto update = std::ranges::find_if(sums_.updates, has_user);
    if (update != sums_.updates.end()) {
      fate.is_reduced |= update->is_shared();
      if (fate.is_reduced || update->kind == Update::Kind::total) return fate.is_passed_on = true;
      return false;
    }
    if (sums_.plain_names.contains(gimple_get_lhs(user))) return true;
    return std::ranges::any_of(sums_.loop_sums, has_user) && (fate.is_passed_on = true);
  }

  void follow(tree name) {
    if (!seen_.insert(name).second) return;
    for (gimple* const user : users_of(name)) {
      if (is_inside(user, sum_.loop) || (is_addition(user) && note_term(user))) continue;
      if (is_store(user)) {
        note_store(gimple_assign_lhs(user), loop_of(user));
      } else if (is_real_call(user) || gimple_code(user) == GIMPLE_RETURN) {
        fate.is_passed_on = true;
      } else if (gimple_code(user) == GIMPLE_PHI || copied_by(user) != nullptr ||
                 is_addition(user) || has_code(user, NEGATE_EXPR) || is_scaling(user, name)) {
        follow(gimple_get_lhs(user));
      }
    }
  }

  static bool is_scaling(const gimple* user, tree name) {
    if (!has_code(user, MULT_EXPR)) return false;
    tree first = gimple_assign_rhs1(user);
    return !motion_of(first == name ? gimple_assign_rhs2(user) : first, loop_of(user)).moves();
  }

  const LoopSum& sum_;
  const Destinations& destinations_;
  const Sums& sums_;
  std::set<tree> seen_;
};

/// The number of terms, if the compiler knows it; else a huge one.
std::uint64_t terms_in(const LoopSum& sum) {
  constexpr std::uint64_t kMany = 1 << 20;
  std::uint64_t terms = 0;
  for (const Step& step : sum.steps) {
    std::uint64_t repeats = 1;
    for (Loop* loop = loop_of(step.statement); loop != loop_around(sum.loop);
         loop = loop_around(loop)) {
      tree count = number_of_latch_executions(loop);
      if (!tree_fits_uhwi_p(count)) return kMany;
      repeats = std::min(repeats * std::min<std::uint64_t>(tree_to_uhwi(count), kMany), kMany);
    }
    terms += repeats;
  }
  return terms;
}

/// Without optimisation, a constant is assigned to a name first.
bool is_constant(tree value) {
  return CONSTANT_CLASS_P(value) || has_code(assignment_of(value), REAL_CST);
}

const char* why_a_row(const LoopSum& sum, const Fate& fate, const Destinations& destinations) {
  if (fate.is_reduced || is_included(sum.steps[0].statement)) return nullptr;
  const bool is_of_products = std::ranges::all_of(sum.steps, [](const Step& step) {
    return has_code(assignment_of(original_of(step.term)), MULT_EXPR);
  });
  const std::uint64_t terms = terms_in(sum);
  const bool starts_afresh = sum.phi != nullptr && is_constant(PHI_ARG_DEF_FROM_EDGE(
                                                       sum.phi, loop_preheader_edge(sum.loop)));
  if (terms <= kMostVectorTerms && is_of_products && starts_afresh)
    return "it has a few terms, and always the same number";
  const Loop* const outer = loop_around(sum.loop);
  if (outer == nullptr || fate.is_passed_on) return nullptr;
  const bool is_gathered = std::ranges::any_of(
      sum.steps, [&](const Step& step) { return motion_of(step.term, sum.loop).is_gathered; });
  if (is_gathered && (is_of_products || !fate.is_summed)) return "it is a row of a sparse matrix";
  if (terms <= kMostStencilTerms && (is_of_products || !fate.is_summed)) return "it is a stencil";
  if (fate.is_summed) return nullptr;
  if (fate.dimensions > 1) return "it makes one element of a matrix or a grid";
  if (!fate.is_stored && !destinations.has_calls(outer))
    return "its result is used up within the loop around it";
  return nullptr;
}

}  // namespace

void leave_rows_alone(const Destinations& destinations, Sums& sums) {
  for (const LoopSum& sum : sums.loop_sums) {
    const char* const reason =
        why_a_row(sum, FateFinder(sum, destinations, sums).fate, destinations);
    if (reason != nullptr) leave_alone(sum, reason, sums);
  }
  std::erase_if(sums.loop_sums, [&](const LoopSum& sum) {
    return sums.plain_names.contains(gimple_assign_lhs(sum.steps[0].statement));
  });
}

}  // namespace redscope::plugin

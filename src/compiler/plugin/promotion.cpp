#include "src/compiler/plugin/promotion.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

/// A chosen limit for one loop, which keeps compile time linear.
constexpr std::size_t kMostPromoted = 32;

bool is_whole_access(const gimple* statement, tree variable) {
  return (is_load(statement) || is_store(statement)) && !gimple_has_volatile_ops(statement) &&
         same_place(place_of(statement), variable) &&
         is_gimple_val(gimple_op(statement, is_load(statement) ? 0 : 1));
}

/// The variables whose address goes anywhere but straight to MPI.
std::set<tree> within_reach_of_pointers(const std::vector<gimple*>& statements) {
  std::set<tree> variables;
  const auto note = [](gimple*, tree base, tree, void* found) {
    static_cast<std::set<tree>*>(found)->insert(get_base_address(base));
    return false;
  };
  for (gimple* const statement : statements) {
    if (!is_gimple_call(statement) || !callee_name(statement).starts_with("mpi_"))
      walk_stmt_load_store_addr_ops(statement, &variables, nullptr, nullptr, note);
  }
  return variables;
}

bool may_touch(gimple* statement, tree variable, bool is_within_reach) {
  if (gimple_vuse(statement) == nullptr) return false;
  if (is_within_reach)
    return stmt_may_clobber_ref_p(statement, variable) ||
           ref_maybe_used_by_stmt_p(statement, variable);
  const auto is_it = [](gimple*, tree base, tree, void* wanted) {
    return get_base_address(base) == wanted;
  };
  return walk_stmt_load_store_ops(statement, variable, is_it, is_it);
}

bool promote(tree variable, Loop* loop, bool is_within_reach, Editor& editor) {
  std::vector<gimple*> accesses;
  for (gimple* const statement : statements_of(loop)) {
    if (is_whole_access(statement, variable)) {
      accesses.push_back(statement);
    } else if (may_touch(statement, variable, is_within_reach)) {
      return false;
    }
  }
  Code code(editor, accesses[0]);
  tree held = code.variable(variable);
  code.put_on(loop_preheader_edge(loop));
  for (edge exit : get_loop_exit_edges(loop)) {
    code.assign(variable, held);
    code.put_on(exit);
  }
  for (gimple* const access : accesses) {
    tree result = gimple_assign_lhs(access);
    is_load(access) ? code.assign(result, held) : code.assign(held, gimple_assign_rhs1(access));
    code.put_before(access);
    remove_statement(access);
  }
  return true;
}

}  // namespace

CallFreeLoops::CallFreeLoops(const std::vector<gimple*>& statements) {
  for (const gimple* const statement : statements) {
    if (!is_opaque_call(statement)) continue;
    for (Loop* loop = loop_of(statement); loop != nullptr && with_calls_.insert(loop).second;)
      loop = loop_around(loop);
  }
}

Loop* CallFreeLoops::around(const gimple* statement, const Loop* limit) const {
  Loop* found = nullptr;
  for (Loop* loop = loop_of(statement); loop != nullptr && !with_calls_.contains(loop);
       loop = loop_around(loop)) {
    found = loop;
    if (loop == limit) break;
  }
  return found;
}

void load_floats_directly(const std::vector<gimple*>& statements) {
  for (gimple* const cut : statements) {
    if (!has_code(cut, BIT_FIELD_REF) || !is_float(TREE_TYPE(gimple_assign_lhs(cut)))) continue;
    tree field = gimple_assign_rhs1(cut);
    gassign* const load = load_of(TREE_OPERAND(field, 0));
    if (load == nullptr || gimple_has_volatile_ops(load) || TREE_CODE(place_of(load)) != MEM_REF ||
        BYTES_BIG_ENDIAN)
      continue;
    tree whole = place_of(load);
    tree offset = int_const_binop(PLUS_EXPR, TREE_OPERAND(whole, 1),
                                  size_int(tree_to_shwi(TREE_OPERAND(field, 2)) / BITS_PER_UNIT));
    tree part = build2(MEM_REF, build_aligned_type(TREE_TYPE(field), BITS_PER_UNIT),
                       unshare_expr(TREE_OPERAND(whole, 0)), offset);
    gassign* const direct = gimple_build_assign(make_ssa_name(TREE_TYPE(field)), part);
    gimple_set_vuse(direct, gimple_vuse(load));
    gimple_stmt_iterator at = gsi_for_stmt(load);
    gsi_insert_before(&at, direct, GSI_SAME_STMT);
    at = gsi_for_stmt(cut);
    gimple_assign_set_rhs_from_tree(&at, gimple_assign_lhs(direct));
    update_stmt(cut);
  }
}

void narrow_on_each_path(function* body) {
  std::vector<gimple*> copies = statements_of(body);  // and no PHIs, of which some are removed
  std::erase_if(copies, [](gimple* statement) { return copied_by(statement) == nullptr; });
  for (gimple* const narrowing : copies) {
    tree wide = copied_by(narrowing);
    tree result = gimple_assign_lhs(narrowing);
    if (TREE_CODE(wide) != SSA_NAME || !has_single_use(wide) ||
        SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result))
      continue;
    tree type = TREE_TYPE(result);
    auto* const paths = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(wide));
    if (paths == nullptr || gimple_bb(paths) != gimple_bb(narrowing) || !is_float(type) ||
        bytes_of(type) >= bytes_of(TREE_TYPE(wide)))
      continue;
    bool adds_on_each = true;
    for (unsigned i = 0; i < gimple_phi_num_args(paths); ++i) {
      const gassign* const addition = assignment_of(gimple_phi_arg_def(paths, i));
      basic_block path = gimple_phi_arg_edge(paths, i)->src;
      adds_on_each &= is_addition(addition) && gimple_bb(addition) == path && single_succ_p(path) &&
                      !stmt_ends_bb_p(gsi_stmt(gsi_last_bb(path)));
    }
    if (!adds_on_each) continue;
    remove_statement(narrowing);
    gphi* const narrow = create_phi_node(result, gimple_bb(paths));
    for (unsigned i = 0; i < gimple_phi_num_args(paths); ++i) {
      edge way = gimple_phi_arg_edge(paths, i);
      gassign* const part =
          gimple_build_assign(make_ssa_name(type), NOP_EXPR, gimple_phi_arg_def(paths, i));
      gimple_stmt_iterator last = gsi_last_bb(way->src);
      gsi_insert_after(&last, part, GSI_SAME_STMT);
      add_phi_arg(narrow, gimple_assign_lhs(part), way, UNKNOWN_LOCATION);
    }
    gphi_iterator old = gsi_for_phi(paths);
    remove_phi_node(&old, true);
  }
}

bool promote_local_sums(const std::vector<gimple*>& statements) {
  const CallFreeLoops call_free(statements);
  std::vector<std::pair<tree, Loop*>> sums;
  std::map<Loop*, std::set<tree>> by_loop;
  for (gimple* const store : statements) {
    if (!is_store(store) || !is_addition(assignment_of(original_of(gimple_assign_rhs1(store)))))
      continue;
    tree variable = variable_of(place_of(store));
    Loop* const loop = call_free.around(store);
    if (loop == nullptr || variable == nullptr || !is_float(TREE_TYPE(variable)) ||
        !auto_var_in_fn_p(variable, cfun->decl) || !is_whole_access(store, variable)) {
      continue;
    }
    if (by_loop[loop].size() < kMostPromoted && by_loop[loop].insert(variable).second)
      sums.emplace_back(variable, loop);
  }
  if (sums.empty()) return false;
  const std::set<tree> within_reach = within_reach_of_pointers(statements);
  Editor editor;
  for (const auto& [variable, loop] : sums)
    promote(variable, loop, within_reach.contains(variable), editor);
  return editor.finish();
}

}  // namespace redscope::plugin

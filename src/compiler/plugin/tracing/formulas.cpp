#include "src/compiler/plugin/tracing/formulas.hpp"

#include "src/compiler/plugin/code.hpp"
#include "src/compiler/plugin/places.hpp"
#include "src/compiler/plugin/statements.hpp"
#include "src/compiler/plugin/tracing/source_names.hpp"

namespace redscope::plugin {
namespace {

/// A part with more operands and operations than this is a statement of its own. An operation has
/// at most three parts.
constexpr std::size_t kMostInPart = 2 * (traced::kMostOperands / 3) - 1;

bool is_float_name(tree value) {
  return value != nullptr && TREE_CODE(value) == SSA_NAME && is_float(TREE_TYPE(value));
}

bool is_narrow(tree value) { return bytes_of(TREE_TYPE(value)) == sizeof(float); }

/// The math library's routine, without the f of its form for floats; empty for any other call.
std::string math_routine(const gimple* call) {
  if (!is_gimple_call(call) || !gimple_call_builtin_p(call, BUILT_IN_NORMAL) ||
      !is_float_name(gimple_call_lhs(call)) || gimple_call_num_args(call) - 1 > 2 ||
      !is_float(TREE_TYPE(gimple_call_arg(call, 0))))
    return {};
  std::string name = callee_name(call);
  if (is_narrow(gimple_call_lhs(call)) && name.ends_with('f')) name.pop_back();
  return name;
}

/// How a formula spells the operation; null if it cannot be part of one. A copy has no word.
const char* word_for(const gimple* statement) {
  if (!is_float_name(gimple_get_lhs(statement))) return nullptr;
  if (is_gimple_call(statement)) {
    const std::string name = gimple_call_internal_p(statement) ? "" : math_routine(statement);
    return name == "sqrt"       ? "sqrt"
           : name == "fabs"     ? "abs"
           : name == "copysign" ? "copysign"
           : name == "fmin"     ? "min"
           : name == "fmax"     ? "max"
                                : nullptr;
  }
  if (!is_gimple_assign(statement)) return nullptr;
  tree first = gimple_assign_rhs1(statement);
  switch (gimple_assign_rhs_code(statement)) {
    case PLUS_EXPR: return "+";
    case MINUS_EXPR: return "-";
    case MULT_EXPR: return "*";
    case RDIV_EXPR: return "/";
    case NEGATE_EXPR: return "neg";
    case ABS_EXPR: return "abs";
    case MIN_EXPR: return "min";
    case MAX_EXPR: return "max";
    case SSA_NAME:
    case REAL_CST:
    case PAREN_EXPR:
      return "";
    CASE_CONVERT:
      if (!is_float(TREE_TYPE(first))) return nullptr;
      return is_narrow(gimple_assign_lhs(statement)) && !is_narrow(first) ? "narrow" : "";
    default: return nullptr;
  }
}

std::vector<tree> arguments_of(const gimple* statement) {
  if (gimple_code(statement) == GIMPLE_COND)
    return {gimple_cond_lhs(statement), gimple_cond_rhs(statement)};
  std::vector<tree> arguments;
  for (unsigned i = is_gimple_call(statement) ? 3 : 1; i < gimple_num_ops(statement); ++i)
    arguments.push_back(gimple_op(statement, i));
  return arguments;
}

bool is_float_store(const gimple* statement) {
  return is_store(statement) && is_float(TREE_TYPE(place_of(statement))) &&
         is_plain_memory(place_of(statement)) && !gimple_clobber_p(statement);
}

bool is_test(const gimple* statement) {
  const bool compares = gimple_code(statement) == GIMPLE_COND ||
                        (is_gimple_assign(statement) &&
                         TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison);
  return compares && is_float(TREE_TYPE(arguments_of(statement)[0]));
}

/// The call that swaps in a float's new bits, as `omp atomic` and `reduction` do.
gcall* swap_of(tree value) {
  for (int views = 0; views < 2; ++views) {
    const std::vector<gimple*> users = users_of(value);
    if (users.size() != 1) return nullptr;
    if (has_code(users[0], VIEW_CONVERT_EXPR) || has_code(users[0], SSA_NAME)) {
      value = gimple_assign_lhs(users[0]);
      if (TREE_CODE(value) != SSA_NAME) return nullptr;
    }
  }
  for (gimple* const user : users_of(value)) {
    const bool swaps = gimple_call_internal_p(user, IFN_ATOMIC_COMPARE_EXCHANGE) ||
                       callee_name(user).starts_with("__sync_val_compare_and_swap");
    if (swaps && gimple_call_arg(user, 2) == value) return as_a<gcall*>(user);
  }
  return nullptr;
}

/// The same in each of a function's statements that has this variable.
std::string variable_key(tree name) {
  std::string declared = variable_name(name);
  if (!declared.empty()) return declared;
  // The names of one of the compiler's variables are those that PHIs join.
  constexpr std::size_t kMostNames = 64;
  std::vector<tree> names{name};
  const auto join = [&](gimple* phi) {
    if (gimple_code(phi) != GIMPLE_PHI) return;
    for (unsigned i = 0; i <= gimple_phi_num_args(phi); ++i) {
      tree other = i == 0 ? gimple_phi_result(phi) : gimple_phi_arg_def(phi, i - 1);
      if (TREE_CODE(other) == SSA_NAME && std::ranges::count(names, other) == 0)
        names.push_back(other);
    }
  };
  unsigned first = UINT_MAX;
  for (std::size_t i = 0; i < std::min(names.size(), kMostNames); ++i) {
    first = std::min(first, SSA_NAME_VERSION(names[i]));
    join(SSA_NAME_DEF_STMT(names[i]));
    for (gimple* const user : users_of(names[i])) join(user);
  }
  return "#" + std::to_string(first);
}

class FormulaFinder {
 public:
  std::vector<Formula> run(const std::vector<gimple*>& statements) {
    for (gimple* const statement : statements) {
      if (gimple_code(statement) == GIMPLE_PHI) continue;
      if (is_float_store(statement)) {
        take_store(statement);
      } else if (is_test(statement)) {
        take_use(statement, StatementKind::tests, arguments_of(statement));
      } else if (has_code(statement, FIX_TRUNC_EXPR)) {
        take_use(statement, StatementKind::truncates, arguments_of(statement));
      } else if (is_store(statement)) {
        take_block(statement);
      } else if (is_gimple_call(statement)) {
        take_call(statement);
      }
      if (tree result = gimple_get_lhs(statement); is_float_name(result) && !note_if_part(result))
        take_definition(statement);
    }
    return std::move(formulas_);
  }

 private:
  /// A temporary is part of the formula that uses it. Only an optimising build has one serve twice.
  bool note_if_part(tree name) {
    const gimple* const definition = SSA_NAME_DEF_STMT(name);
    const std::vector<gimple*> users = users_of(name);
    if (users.empty()) return true;
    if ((users.size() > 1 && is_gimple_call(definition)) || !variable_name(name).empty() ||
        (word_for(definition) == nullptr && !math_routine(definition).empty()))
      return false;
    if (std::ranges::any_of(users,
                            [](const gimple* user) {
                              return word_for(user) == nullptr && math_routine(user).empty() &&
                                     !is_float_store(user) && !is_test(user);
                            }) ||
        (users.size() > 1 && std::ranges::any_of(users, is_float_store)))
      return false;
    std::size_t size = 1;
    if (word_for(definition) != nullptr) {
      for (tree argument : arguments_of(definition))
        size += parts_.contains(argument) ? parts_[argument] : 1;
    }
    if (size <= kMostInPart) parts_[name] = size;
    return size <= kMostInPart;
  }

  Formula& start(gimple* root) {
    names_ = {};
    target_name_.clear();
    target_place_ = shared_total_ = nullptr;
    return formulas_.emplace_back(Formula{.root = root});
  }

  void finish() {
    Formula& formula = formulas_.back();
    formula.indices = names_.indices;
    if (formula.indices.size() > traced::kMostIndices) formula.indices.resize(traced::kMostIndices);
    if (formula.kind != StatementKind::computes) return;
    if (formula.operands.empty()) formula.kind = StatementKind::sets;
    if (formula.code == "0 ") {
      formula.running = -1;
      if (formula.operands[0].description[0] != 'i') formula.kind = StatementKind::copies;
    }
  }

  void add_operand(tree value, tree address, char source, const std::string& name, bool is_term) {
    Formula& formula = formulas_.back();
    if (is_term && formula.running < 0 && !name.empty() && name == target_name_)
      formula.running = static_cast<int>(formula.operands.size());
    formula.code += std::to_string(formula.operands.size()) + " ";
    formula.operands.push_back(
        {value, address, std::string{source, is_narrow(value) ? 'f' : 'd'} + name});
  }

  /// `is_term` if only sums, minima and maxima lead here from the formula's top.
  void add_value(tree value, bool is_term) {
    if (TREE_CODE(value) == REAL_CST) {
      std::array<char, 64> text{};
      real_to_hexadecimal(text.data(), TREE_REAL_CST_PTR(value), text.size(), 0, 1);
      formulas_.back().code += std::string("=") + text.data() + " ";
    } else if (parts_.contains(value)) {
      add_definition(value, is_term);
    } else {
      add_operand(value, nullptr, 'v', variable_key(value), is_term);
    }
  }

  void add_definition(tree name, bool is_term) {
    const gimple* const definition = SSA_NAME_DEF_STMT(name);
    if (const char* const word = word_for(definition)) {
      const std::string_view operation = word;
      const bool gathers = operation.empty() || operation == "+" || operation == "-" ||
                           operation == "min" || operation == "max" || operation == "narrow";
      for (tree argument : arguments_of(definition)) {
        add_value(argument, is_term && gathers);
        is_term = is_term && operation != "-";
      }
      if (!operation.empty()) add_word(word, is_narrow(name));
    } else if (is_load(definition) && is_plain_memory(place_of(definition))) {
      tree place = place_of(definition);
      add_operand(name, address_of(place), 'm', names_.of(place), is_term);
      // The names may be unknown.
      if (is_term && target_place_ != nullptr && operand_equal_p(place, target_place_, 0))
        formulas_.back().running = static_cast<int>(formulas_.back().operands.size() - 1);
    } else if (shared_total_ != nullptr && has_code(definition, VIEW_CONVERT_EXPR)) {
      add_operand(name, shared_total_, 'm', target_name_, is_term);
    } else {
      add_operand(name, nullptr, has_code(definition, FLOAT_EXPR) ? 'i' : 'c',
                  is_gimple_call(definition) ? names_.of_call(as_a<const gcall*>(definition))
                                             : names_.of(gimple_op(definition, 1)),
                  false);
    }
  }

  void add_word(const std::string& word, bool is_of_floats) {
    formulas_.back().code += word + (is_of_floats ? ".f " : " ");
  }

  void take_store(gimple* store) {
    Formula& formula = start(store);
    formula.result = gimple_assign_rhs1(store);
    formula.address = address_of(target_place_ = place_of(store));
    formula.target = target_name_ = names_.of(place_of(store));
    if (TREE_CODE(formula.result) != SSA_NAME && TREE_CODE(formula.result) != REAL_CST)
      return formulas_.pop_back();
    add_value(formula.result, true);
    finish();
  }

  void take_definition(gimple* definition) {
    Formula& formula = start(definition);
    formula.result = gimple_get_lhs(definition);
    formula.target = target_name_ = variable_key(formula.result);
    if (gcall* const swap = swap_of(formula.result)) {
      formula.root = swap;
      formula.is_after_root = false;
      formula.address = shared_total_ = gimple_call_arg(swap, 0);
    }
    const std::string routine = word_for(definition) == nullptr ? math_routine(definition) : "";
    if (routine.empty()) {
      add_definition(formula.result, true);
      return finish();
    }
    for (tree argument : arguments_of(definition)) {
      if (is_float(TREE_TYPE(argument))) add_value(argument, false);
    }
    add_word("@" + routine, is_narrow(formula.result));
    finish();
  }

  void take_use(gimple* statement, StatementKind kind, const std::vector<tree>& values) {
    if (!is_float(TREE_TYPE(values[0]))) return;
    Formula& formula = start(statement);
    formula.kind = kind;
    formula.is_after_root = false;
    for (tree value : values) add_value(value, false);
    if (values.size() == 1) formula.result = values[0];
    if (values.size() == 2) add_word("-", false);
    finish();
  }

  /// `from` is null for a fill.
  void take_block(gimple* root, tree to, tree from, tree bytes) {
    const auto element_of = [](tree pointer) {
      tree type = TREE_TYPE(TREE_TYPE(pointer));
      while (TREE_CODE(type) == ARRAY_TYPE) type = TREE_TYPE(type);
      return type;
    };
    tree element = element_of(to);
    if (!contains_float(element) && !VOID_TYPE_P(element) && bytes_of(element) != 1) return;
    Formula& formula = start(root);
    formula.kind = from != nullptr ? StatementKind::copies : StatementKind::sets;
    formula.address = to;
    formula.block = {from, bytes, is_float(element) ? bytes_of(element) : 0};
    if (from == nullptr) return;
    formula.code = "0 ";
    formula.operands.push_back({nullptr, from, "md" + names_.of(from)});
  }

  /// Of a struct or an array.
  void take_block(gimple* store) {
    tree place = place_of(store);
    tree source = gimple_assign_rhs1(store);
    const bool is_fill = TREE_CODE(source) == CONSTRUCTOR;
    if (gimple_clobber_p(store) || !AGGREGATE_TYPE_P(TREE_TYPE(place)) || !is_plain_memory(place) ||
        (!is_fill && !is_plain_memory(source)) || bytes_of(TREE_TYPE(place)) < sizeof(float))
      return;
    tree pointer = build_pointer_type(TREE_TYPE(place));
    if (contains_float(TREE_TYPE(place)) || TREE_CODE(TREE_TYPE(place)) == ARRAY_TYPE)
      take_block(store, fold_convert(pointer, address_of(place)),
                 is_fill ? nullptr : address_of(source), size_constant(bytes_of(TREE_TYPE(place))));
  }

  void take_call(gimple* call) {
    const auto argument = [&](unsigned i) { return gimple_call_arg(call, i); };
    if (gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
        gimple_call_builtin_p(call, BUILT_IN_MEMMOVE))
      return take_block(call, argument(0), argument(1), argument(2));
    if (gimple_call_builtin_p(call, BUILT_IN_MEMSET))
      return take_block(call, argument(0), nullptr, argument(2));
    const std::string name = callee_name(call);
    if (name.starts_with("mpi_") && name != "mpi_wtime") {
      Formula& formula = start(call);
      formula.kind = StatementKind::calls_mpi;
      formula.target = name;
      return;
    }
    if (name.find("printf") != std::string::npos || name == "operator<<") {
      for (tree argument : arguments_of(call)) take_use(call, StatementKind::prints, {argument});
    }
    if (name == "_gfortran_transfer_real_write") take_fortran_print(call);
  }

  void take_fortran_print(gimple* call) {
    tree pointer = gimple_call_arg(call, 1);
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !is_float(TREE_TYPE(TREE_TYPE(pointer)))) return;
    Formula& formula = start(call);
    formula.kind = StatementKind::prints;
    formula.is_after_root = false;
    formula.result = build_simple_mem_ref(pointer);
    add_operand(formula.result, pointer, 'm', names_.of(pointer), false);
    finish();
  }

  std::vector<Formula> formulas_;
  std::unordered_map<tree, std::size_t> parts_;  // with their sizes
  // Of the formula that is being made.
  SourceNames names_;
  std::string target_name_;
  tree target_place_ = nullptr;
  tree shared_total_ = nullptr;
};

}  // namespace

std::string Formula::description() const {
  expanded_location where = expand_location(gimple_location(root));
  if (where.file == nullptr && result != nullptr && TREE_CODE(result) == SSA_NAME)
    where = expand_location(gimple_location(SSA_NAME_DEF_STMT(result)));
  if (where.file == nullptr) where = expand_location(DECL_SOURCE_LOCATION(cfun->decl));
  std::string index_names;
  for (const auto& [name, value] : indices) index_names += name + " ";
  std::vector<std::string> fields{
      std::string{static_cast<char>(kind), result != nullptr && is_narrow(result) ? 'f' : 'd'},
      getpwd(),
      where.file != nullptr ? where.file : main_input_filename,
      std::to_string(where.line),
      function_name(cfun->decl),
      code,
      (address != nullptr ? "m" : "v") + target,
      std::to_string(running),
      index_names};
  for (const Operand& operand : operands) fields.push_back(operand.description);
  std::string text;
  for (std::string& field : fields) {
    std::ranges::replace_if(
        field, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    text += (text.empty() ? "" : "\t") + field;
  }
  return text;
}

std::vector<Formula> find_formulas(const std::vector<gimple*>& statements) {
  return FormulaFinder().run(statements);
}

}  // namespace redscope::plugin

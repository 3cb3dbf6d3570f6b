#include "src/compiler/plugin/tracing/source_names.hpp"

#include "src/compiler/plugin/statements.hpp"

namespace redscope::plugin {
namespace {

std::string declared_name(tree declaration) {
  if (DECL_NAME(declaration) == nullptr) return {};
  const std::string name = IDENTIFIER_POINTER(DECL_NAME(declaration));
  // Fortran reaches a dummy array through a copy of its pointer, such as density.0.
  const bool is_array_copy = lang_GNU_Fortran() && POINTER_TYPE_P(TREE_TYPE(declaration)) &&
                             !name.starts_with("CHAIN") && !name.starts_with('.');
  if (is_array_copy) return name.substr(0, name.find('.'));
  return name.find('.') == std::string::npos && name != "this" ? name : "";
}

bool is_conversion(const gassign* statement) {
  return statement != nullptr && CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement));
}

/// The statement behind a temporary of the compiler's.
const gassign* hidden_assignment(tree value) {
  return variable_name(value).empty() ? assignment_of(value) : nullptr;
}

std::string member_of(const std::string& object, const char* joint, const std::string& member) {
  return object.empty() || member.empty() ? object + member : object + joint + member;
}

}  // namespace

struct SourceNames::Linear {
  std::vector<std::pair<std::string, std::int64_t>> terms;
  std::int64_t constant = 0;

  /// In units of `unit`.
  [[nodiscard]] std::string text(std::int64_t unit = 1) const {
    std::string all;
    const auto append = [&](const std::string& name, std::int64_t multiple) {
      if (multiple % unit == 0) multiple /= unit;
      all += multiple < 0 ? (all.empty() ? "-" : " - ") : all.empty() ? "" : " + ";
      const std::string size = std::to_string(std::abs(multiple));
      all += name.empty() ? size : size == "1" ? name : size + "*" + name;
    };
    for (const auto& [name, multiple] : terms) append(name.empty() ? "?" : name, multiple);
    if (constant != 0 || terms.empty()) append("", constant);
    return all;
  }
};

std::string function_name(tree function) {
  std::string name = DECL_NAME(function) != nullptr ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
  const std::size_t dot = name.find('.');
  if (dot == std::string::npos) return name;
  name.resize(dot);
  if (const std::size_t at = name.find("_MOD_"); at != std::string::npos)
    return name.substr(at + 5);
  if (lang_GNU_Fortran() && name.ends_with('_') && name != "MAIN__") name.pop_back();
  const std::unique_ptr<char, decltype(&free)> full(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      free);
  if (full != nullptr) name = full.get();
  return name.substr(0, name.find('(', 1));
}

std::string variable_name(tree name) {
  tree variable = TREE_CODE(name) == SSA_NAME ? SSA_NAME_VAR(name) : nullptr;
  return variable != nullptr ? declared_name(variable) : "";
}

std::string SourceNames::noted(tree value, std::string name) {
  const bool is_plain = !name.empty() && name.find_first_of("[(.%>") == std::string::npos;
  if (is_plain && TREE_CODE(TREE_TYPE(value)) == INTEGER_TYPE &&
      std::ranges::count(indices, name, &std::pair<std::string, tree>::first) == 0)
    indices.emplace_back(name, value);
  return name;
}

void SourceNames::add_terms(tree value, std::int64_t factor, Linear& sum) {
  const auto times = [&](tree constant) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(factor) *
                                     static_cast<std::uint64_t>(int_cst_value(constant)));
  };
  if (TREE_CODE(value) == INTEGER_CST && bytes_of(TREE_TYPE(value)) <= sizeof factor)
    return void(sum.constant += times(value));
  const gassign* const made = --steps_left_ > 0 ? hidden_assignment(value) : nullptr;
  tree first = made != nullptr ? gimple_assign_rhs1(made) : nullptr;
  if (is_conversion(made)) return add_terms(first, factor, sum);
  if (has_code(made, NEGATE_EXPR)) return add_terms(first, -factor, sum);
  if (is_addition(made)) {
    add_terms(first, factor, sum);
    return add_terms(gimple_assign_rhs2(made), has_code(made, MINUS_EXPR) ? -factor : factor, sum);
  }
  if (!has_code(made, MULT_EXPR)) return void(sum.terms.emplace_back(of(value), factor));
  tree second = gimple_assign_rhs2(made);
  if (TREE_CODE(second) == INTEGER_CST && bytes_of(TREE_TYPE(second)) <= sizeof factor)
    return add_terms(first, times(second), sum);
  const auto factor_text = [&](tree operand) {
    const std::string text = of(operand);
    return text.find(' ') != std::string::npos ? "(" + text + ")" : text;
  };
  const std::string left = factor_text(first);
  sum.terms.emplace_back(left + "*" + factor_text(second), factor);
}

std::string SourceNames::of_call(const gcall* call) {
  tree callee = gimple_call_fndecl(call);
  if (callee == nullptr || DECL_NAME(callee) == nullptr) return {};
  const std::string name = IDENTIFIER_POINTER(DECL_NAME(callee));
  std::string object;
  std::string arguments;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    const std::string argument = of(gimple_call_arg(call, i));
    if (i == 0 && TREE_CODE(TREE_TYPE(callee)) == METHOD_TYPE) {
      object = argument;
    } else {
      arguments += (arguments.empty() ? "" : ", ") + (argument.empty() ? "..." : argument);
    }
  }
  if (name == "move" || name == "forward") return arguments;
  if (name == "operator*" && arguments.empty()) return object.empty() ? object : "*" + object;
  if (name.starts_with("operator[")) return object + "[" + arguments + "]";
  if (name.starts_with("operator(")) return object + "(" + arguments + ")";
  return member_of(object, ".", name) + "(" + arguments + ")";
}

std::string SourceNames::of_definition(tree name) {
  const gimple* const definition = SSA_NAME_DEF_STMT(name);
  if (const auto* const call = dyn_cast<const gcall*>(definition)) return of_call(call);
  const gassign* const made = assignment_of(name);
  if (made == nullptr) return {};
  if (is_load(made)) return noted(name, of(gimple_assign_rhs1(made)));
  if (gimple_assign_single_p(made) || is_conversion(made) || has_code(made, FLOAT_EXPR))
    return of(gimple_assign_rhs1(made));
  if (has_code(made, POINTER_PLUS_EXPR))
    return behind(name, 0, bytes_of(TREE_TYPE(TREE_TYPE(name))));
  if (!INTEGRAL_TYPE_P(TREE_TYPE(name)) || !(is_addition(made) || has_code(made, MULT_EXPR)))
    return {};
  Linear sum;
  add_terms(name, 1, sum);
  return sum.text();
}

std::string SourceNames::behind(tree pointer, std::int64_t offset, std::size_t element_bytes) {
  Linear sum{{}, offset};
  const auto noted_before = std::ssize(indices);
  for (const gassign* step = nullptr;
       --steps_left_ > 0 && has_code(step = hidden_assignment(pointer), POINTER_PLUS_EXPR);
       pointer = gimple_assign_rhs1(step))
    add_terms(gimple_assign_rhs2(step), 1, sum);
  // The subscript of an array of variable length is mixed up with its sizes.
  if (element_bytes == 0) indices.erase(indices.begin() + noted_before, indices.end());
  std::string base = of(pointer);
  if (base.empty() || lang_GNU_Fortran() || (sum.terms.empty() && sum.constant == 0)) return base;
  return base + "[" +
         (element_bytes == 0 ? "..." : sum.text(static_cast<std::int64_t>(element_bytes))) + "]";
}

/// gfortran makes one index of all subscripts. Each is widened, and then multiplied by its stride,
/// which is a constant or a variable that was made in the order of the dimensions.
void SourceNames::find_subscripts(tree index, std::uint64_t stride,
                                  std::multimap<std::uint64_t, std::string>& subscripts) {
  const gassign* const made = --steps_left_ > 0 ? hidden_assignment(index) : nullptr;
  if (is_conversion(made) || !variable_name(index).empty()) {
    const std::string text = of(index);
    if (!text.empty()) subscripts.emplace(stride, text);
  } else if (is_addition(made) || has_code(made, MULT_EXPR)) {
    for (const unsigned side : {1U, 2U}) {
      tree other = gimple_op(made, 3 - side);
      std::uint64_t order = stride;
      if (has_code(made, MULT_EXPR) && tree_fits_uhwi_p(other)) order = tree_to_uhwi(other);
      if (has_code(made, MULT_EXPR) && TREE_CODE(other) == SSA_NAME) {
        // A stride that is loaded from a descriptor comes the earlier, the higher its dimension.
        order = SSA_NAME_VAR(other) != nullptr ? DECL_UID(SSA_NAME_VAR(other))
                                               : UINT32_MAX - SSA_NAME_VERSION(other);
      }
      find_subscripts(gimple_op(made, side), order, subscripts);
    }
  }
}

std::string SourceNames::of_fortran_element(tree place) {
  const std::string array = of(TREE_OPERAND(place, 0));
  std::multimap<std::uint64_t, std::string> subscripts;
  find_subscripts(TREE_OPERAND(place, 1), 0, subscripts);
  std::string list;
  for (const auto& [stride, text] : subscripts) list += (list.empty() ? "" : ", ") + text;
  return array.empty() || list.empty() ? array : array + "(" + list + ")";
}

std::string SourceNames::of(tree value) {
  if (--steps_left_ <= 0) return {};
  if (DECL_P(value)) return declared_name(value);
  switch (TREE_CODE(value)) {
    case SSA_NAME: {
      std::string name = variable_name(value);
      return name.empty() ? of_definition(value) : noted(value, std::move(name));
    }
    case INTEGER_CST:
      return tree_fits_shwi_p(value) ? std::to_string(tree_to_shwi(value)) : std::string();
    case ADDR_EXPR:
    case REALPART_EXPR:
    case IMAGPART_EXPR: return of(TREE_OPERAND(value, 0));
    case MEM_REF:
      return behind(TREE_OPERAND(value, 0), int_cst_value(TREE_OPERAND(value, 1)),
                    bytes_of(TREE_TYPE(value)));
    case ARRAY_REF: {
      if (lang_GNU_Fortran()) return of_fortran_element(value);
      const std::string array = of(TREE_OPERAND(value, 0));
      return array.empty() ? array : array + "[" + of(TREE_OPERAND(value, 1)) + "]";
    }
    case COMPONENT_REF: {
      tree object = TREE_OPERAND(value, 0);
      const std::string member = declared_name(TREE_OPERAND(value, 1));
      if (lang_GNU_Fortran())  // `data` is that of an array's descriptor
        return member_of(of(object), "%", member == "data" ? "" : member);
      const std::string whole = of(object);
      const bool is_arrow = TREE_CODE(object) == MEM_REF && !whole.ends_with(']') &&
                            TREE_CODE(TREE_TYPE(TREE_OPERAND(object, 0))) == POINTER_TYPE;
      return member_of(whole, is_arrow ? "->" : ".", member);
    }
    default: return {};
  }
}

}  // namespace redscope::plugin

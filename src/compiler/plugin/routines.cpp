#include "src/compiler/plugin/routines.hpp"

namespace redscope::plugin {
namespace {

constexpr std::string_view kPrefix = "redscope_compile_";

std::map<std::string, tree, std::less<>> declarations;

tree external(const char* name, tree_code kind, tree type) {
  tree symbol = get_identifier((std::string(kPrefix) + name).c_str());
  tree declaration = build_decl(BUILTINS_LOCATION, kind, symbol, type);
  SET_DECL_ASSEMBLER_NAME(declaration, symbol);
  TREE_PUBLIC(declaration) = DECL_EXTERNAL(declaration) = DECL_ARTIFICIAL(declaration) = 1;
  DECL_IGNORED_P(declaration) = DECL_VISIBILITY_SPECIFIED(declaration) = 1;
  return declarations[name] = declaration;
}

tree known(const char* name) {
  const auto found = declarations.find(name);
  return found != declarations.end() ? found->second : nullptr;
}

tree distinct_type(const char* name, tree like) {
  if (tree type = known(name)) return type;
  tree type = declarations[name] = build_distinct_type_copy(like);
  TYPE_ALIAS_SET(type) = new_alias_set();
  return type;
}

tree thread_variable(const char* name, tree type) {
  if (tree variable = known(name)) return variable;
  tree variable = external(name, VAR_DECL, type);
  set_decl_tls_model(variable, TLS_MODEL_INITIAL_EXEC);
  TREE_THIS_VOLATILE(variable) = 1;
  return variable;
}

tree array_variable(const char* name, tree element, std::size_t count, bool is_constant) {
  if (tree variable = known(name)) return variable;
  tree variable = external(name, VAR_DECL, build_array_type_nelts(element, count));
  TREE_ADDRESSABLE(variable) = 1;
  TREE_READONLY(variable) = is_constant;
  TREE_THIS_VOLATILE(variable) = !is_constant;
  varpool_node::get_create(variable);
  return variable;
}

/// The struct is declared to GCC as an array of words.
template <class Struct>
tree word_of(const char* name, compiled::Address Struct::*member, bool is_constant) {
  const Struct sample{};
  const auto index = &(sample.*member) - reinterpret_cast<const compiled::Address*>(&sample);
  tree word = distinct_type("word", size_type_node);
  tree array = array_variable(name, word, sizeof sample / sizeof(compiled::Address), is_constant);
  tree place = build4(ARRAY_REF, word, array, size_int(index), nullptr, nullptr);
  TREE_THIS_VOLATILE(place) = !is_constant;
  return place;
}

}  // namespace

tree own_double_type() { return distinct_type("double", double_type_node); }

tree declaration_of(const Routine& routine) {
  if (tree declaration = known(routine.name)) return declaration;
  tree type = routine.type();
  const std::string_view effects = routine.effects != nullptr ? routine.effects : "";
  if (!effects.empty()) {
    tree text = build_string(static_cast<unsigned>(effects.size()), routine.effects);
    type = build_type_attribute_variant(
        type, tree_cons(get_identifier("fn spec"), build_tree_list(nullptr, text), nullptr));
  }
  tree declaration = external(routine.name, FUNCTION_DECL, type);
  TREE_NOTHROW(declaration) = 1;
  DECL_IS_NOVOPS(declaration) = routine.effects != nullptr && effects.empty();
  DECL_ATTRIBUTES(declaration) = tree_cons(get_identifier("noplt"), nullptr, nullptr);
  return declaration;
}

bool is_own_call(const gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : nullptr;
  return callee != nullptr && DECL_NAME(callee) != nullptr &&
         std::string_view(IDENTIFIER_POINTER(DECL_NAME(callee))).starts_with(kPrefix);
}

tree own_memory(tree type, tree address, std::size_t offset) {
  tree pointer = build_pointer_type(own_double_type());
  tree place =
      build2(MEM_REF, type, fold_convert(pointer, address), build_int_cstu(pointer, offset));
  TREE_THIS_VOLATILE(place) = TREE_THIS_NOTRAP(place) = 1;
  return place;
}

tree indexed_own_memory(tree type, tree base, tree index) {
  // GCC would not join the addition to a volatile access by itself.
  tree pointer = build_pointer_type(own_double_type());
  tree place = build5(TARGET_MEM_REF, type, fold_convert(pointer, base), build_int_cst(pointer, 0),
                      fold_convert(sizetype, index), nullptr, nullptr);
  TREE_THIS_VOLATILE(place) = TREE_THIS_NOTRAP(place) = 1;
  return place;
}

bool is_own_memory(tree place) {
  return (TREE_CODE(place) == MEM_REF || TREE_CODE(place) == TARGET_MEM_REF) &&
         TREE_TYPE(TREE_TYPE(TREE_OPERAND(place, 1))) == own_double_type();
}

tree layout_word(compiled::Address compiled::Layout::*member) {
  return fold_convert(size_type_node, word_of("layout", member, true));
}

tree flag_word(compiled::Address compiled::Flags::*member) {
  return word_of("flags", member, false);
}

tree unusual_exponents() {
  return array_variable("unusual", distinct_type("byte", unsigned_char_type_node),
                        sizeof(compiled::UnusualExponents), true);
}

tree tracing_switch() {
  tree word = distinct_type("word", size_type_node);
  tree place = build4(ARRAY_REF, word, array_variable("is_tracing", word, 1, false), size_zero_node,
                      nullptr, nullptr);
  TREE_THIS_VOLATILE(place) = 1;
  return place;
}

tree new_record(std::size_t words) {
  tree record = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("redscope_record"),
                           build_array_type_nelts(size_type_node, words));
  TREE_STATIC(record) = TREE_USED(record) = TREE_ADDRESSABLE(record) = 1;
  DECL_ARTIFICIAL(record) = DECL_IGNORED_P(record) = 1;
  varpool_node::add(record);
  return record;
}

tree passes_to_variable() { return thread_variable("passes_to", size_type_node); }
tree wants_from_variable() { return thread_variable("wants_from", size_type_node); }
tree call_site_variable() { return thread_variable("call_site", ptr_type_node); }

void register_routines(const char* plugin) {
  const auto mark = [](void*, void*) {
    for (const auto& [name, declaration] : declarations) gt_ggc_mx_tree_node(declaration);
  };
  register_callback(plugin, PLUGIN_GGC_MARKING, mark, nullptr);
}

}  // namespace redscope::plugin

#include "src/compiler/plugin/listing.hpp"

namespace redscope::plugin {
namespace {

std::set<std::tuple<std::string, int, std::string>> list;

expanded_location own_location(const gimple* statement) {
  const std::vector<Frame> frames = frames_of(statement);
  expanded_location found = expand_location(DECL_SOURCE_LOCATION(cfun->decl));
  for (const Frame& frame : frames) {
    const expanded_location here = expand_location(frame.location);
    if (here.file == nullptr) continue;
    found = here;
    if (!in_system_header_at(frame.location)) break;
  }
  if (found.file == nullptr) found.file = main_input_filename;
  return found;
}

bool matches(const std::vector<std::string>& globs, const gimple* statement) {
  if (globs.empty()) return false;
  std::vector<std::string> names;
  for (const Frame& frame : frames_of(statement)) {
    const expanded_location location = expand_location(frame.location);
    if (location.file != nullptr) {
      for (const std::string file : {location.file, lbasename(location.file)})
        names.insert(names.end(), {file, file + ":" + std::to_string(location.line)});
    }
    if (DECL_NAME(frame.function) == nullptr) continue;
    // GCC's copies of a function have names such as solve._omp_fn.0.
    for (const std::string name : {IDENTIFIER_POINTER(DECL_NAME(frame.function)),
                                   lang_hooks.decl_printable_name(frame.function, 1)})
      names.push_back(name.substr(0, name.find('.')));
  }
  for (const std::string& glob : globs)
    for (const std::string& name : names)
      if (fnmatch(glob.c_str(), name.c_str(), FNM_CASEFOLD) == 0) return true;
  return false;
}

}  // namespace

std::vector<Frame> frames_of(const gimple* statement) {
  std::vector<Frame> frames;
  location_t location = gimple_location(statement);
  for (tree block = gimple_block(statement); block != nullptr && TREE_CODE(block) == BLOCK;
       block = BLOCK_SUPERCONTEXT(block)) {
    tree origin = block_ultimate_origin(block);
    if (!inlined_function_outer_scope_p(block) || origin == nullptr ||
        TREE_CODE(origin) != FUNCTION_DECL) {
      continue;
    }
    frames.push_back({location, origin});
    location = BLOCK_SOURCE_LOCATION(block);
  }
  frames.push_back({location, cfun->decl});
  return frames;
}

std::string source_of(const gimple* statement) {
  const expanded_location location = own_location(statement);
  return std::string(location.file) + ":" + std::to_string(location.line);
}

bool is_included(const gimple* statement) { return matches(options.included, statement); }
bool is_excluded(const gimple* statement) { return matches(options.excluded, statement); }

void add_to_list(const gimple* statement, std::string text) {
  if (!options.lists) return;
  const expanded_location location = own_location(statement);
  list.emplace(location.file, location.line, std::move(text));
}

void print_list() {
  for (const auto& [file, line, text] : list)
    fprintf(stderr, "%s:%d: %s\n", file.c_str(), line, text.c_str());
}

}  // namespace redscope::plugin

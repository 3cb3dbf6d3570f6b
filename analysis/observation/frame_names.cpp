#include "analysis/observation/frame_names.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>

#include "analysis/observation/address_index.hpp"

namespace redscope {
namespace {

template <class T>
using Malloced = std::unique_ptr<T, decltype(&std::free)>;

std::string demangled(const char* symbol) {
  if (symbol == nullptr) return "";
  const std::string plain = std::string(symbol).substr(0, std::string_view(symbol).find('@'));
  const Malloced<char> name(plain.starts_with("_Z")
                                ? abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr)
                                : nullptr,
                            std::free);
  return name ? name.get() : plain;
}

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return value;
}

using Scopes = AddressIndex<Dwarf_Die>;

void add_ranges(Dwarf_Die scope, std::vector<Scopes::Range>& ranges) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&scope, at, &base, &start, &end)) > 0;)
    ranges.push_back({start, end, scope});
}

/// Namespaces and Fortran's modules have no addresses of their own.
void add_children(Dwarf_Die scope, std::vector<Scopes::Range>& ranges) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_namespace || tag == DW_TAG_module) {
      add_children(child, ranges);
    } else {
      add_ranges(child, ranges);
    }
  }
}

/// Whether libdw's search by name could find a separate file of debug information.
bool may_have_debug_file(const std::filesystem::path& module, const char* link) {
  namespace fs = std::filesystem;
  const fs::path folder = module.parent_path();
  const fs::path name = link != nullptr ? link : module.filename().string() + ".debug";
  std::error_code ignored;
  if (fs::exists(folder / name, ignored) || fs::exists(folder / ".debug", ignored)) return true;
  for (auto start = folder.begin();; ++start) {
    fs::path place = "/usr/lib/debug";
    for (auto part = start; part != folder.end(); ++part) place /= part->relative_path();
    if (fs::exists(place / name, ignored) || fs::exists(place / module.filename(), ignored))
      return true;
    if (start == folder.end()) return false;
  }
}

/// When libdw's standard search fails, it loads its client for debuginfod and some thirty libraries
/// with it, even if there is no server to ask.
int find_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base,
                    const char* file, const char* link, GElf_Word checksum, char** found) {
  const char* const servers = std::getenv("DEBUGINFOD_URLS");
  const bool searches_all = (servers != nullptr && *servers != '\0') || file == nullptr ||
                            may_have_debug_file(file, link);
  return (searches_all ? dwfl_standard_find_debuginfo : dwfl_build_id_find_debuginfo)(
      module, data, name, base, file, link, checksum, found);
}

/// libdw's own lookups go through a whole table each time, or need one that Clang does not write.
class Module {
 public:
  explicit Module(const std::string& path) {
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    std::vector<Symbols::Range> functions;
    for (int i = 0, count = dwfl_module_getsymtab(module_); i < count; ++i) {
      GElf_Sym symbol{};
      GElf_Addr start = 0;
      const char* const name =
          dwfl_module_getsym_info(module_, i, &symbol, &start, nullptr, nullptr, nullptr);
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        functions.push_back({start, start + symbol.st_size, name});
    }
    functions_ = Symbols(std::move(functions));
    std::vector<Scopes::Range> units;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias_)) != nullptr;)
      add_ranges(*unit, units);
    units_ = Scopes(std::move(units));
  }

  /// `frame` with its names, after those of any inlined functions.
  std::vector<Frame> name(Frame frame) {
    if (module_ == nullptr) return std::vector{frame};
    const Dwarf_Addr address = frame.offset - 1;  // within the call
    std::vector<Frame> frames = locate(frame, address - bias_);
    const char* const* const symbol = functions_.find(address);
    frame.function = symbol == nullptr ? "" : demangled(*symbol);
    frames.push_back(std::move(frame));
    return frames;
  }

 private:
  using Symbols = AddressIndex<const char*>;

  /// The inlined calls that hold an address, the innermost first.
  std::vector<Dwarf_Die> inlined_calls(const Dwarf_Die* scope, Dwarf_Addr address) {
    std::vector<Dwarf_Die> calls;
    while (scope != nullptr) {
      Dwarf_Die own = *scope;
      if (dwarf_tag(&own) == DW_TAG_inlined_subroutine) calls.insert(calls.begin(), own);
      const auto [children, is_new] = children_.try_emplace(own.addr);
      if (is_new) {
        std::vector<Scopes::Range> ranges;
        add_children(own, ranges);
        children->second = Scopes(std::move(ranges));
      }
      scope = children->second.find(address);
    }
    return calls;
  }

  /// Returns the frames of inlined calls, and leaves in `frame` the line of the outermost.
  std::vector<Frame> locate(Frame& frame, Dwarf_Addr address) {
    const Dwarf_Die* const holder = units_.find(address);
    if (holder == nullptr) return {};
    Dwarf_Die unit = *holder;
    Dwarf_Files* files = nullptr;
    if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
    Dwarf_Line* const source = dwarf_getsrc_die(&unit, address);
    if (int line = 0; dwarf_lineno(source, &line) == 0) {
      const char* const file = dwarf_linesrc(source, nullptr, nullptr);
      frame.file = file == nullptr ? "" : file;
      frame.line = static_cast<std::uint64_t>(line);
    }
    std::vector<Frame> frames;
    for (Dwarf_Die& call : inlined_calls(holder, address)) {
      frame.function = demangled(dwarf_diename(&call));
      frames.push_back(frame);
      const char* const file =
          dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr);
      frame.file = file == nullptr ? "" : file;
      frame.line = number_of(call, DW_AT_call_line);
    }
    return frames;
  }

  static constexpr Dwfl_Callbacks kOffline{dwfl_build_id_find_elf, find_debug_file,
                                           dwfl_offline_section_address, nullptr};
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kOffline), dwfl_end};
  Dwfl_Module* module_ = nullptr;
  Dwarf_Addr bias_ = 0;
  Symbols functions_;
  Scopes units_;
  std::map<const void*, Scopes> children_;  ///< of the scopes that were looked into
};

void name_stack(std::vector<Frame>& frames, std::map<std::string, Module>& modules) {
  std::vector<Frame> stack;
  for (const Frame& frame : frames) {
    const std::string& path = frame.module;
    const bool is_named = !frame.function.empty() || frame.line != 0;
    for (Frame& named : is_named ? std::vector{frame}
                                 : modules.try_emplace(path, path).first->second.name(frame)) {
      stack.push_back(std::move(named));
    }
  }
  frames = std::move(stack);
}

}  // namespace

void name_frames(std::vector<SiteSummary>& sites) {
  std::map<std::string, Module> modules;
  for (SiteSummary& site : sites) name_stack(site.stack, modules);
}

void name_frames(Observations& seen) {
  std::map<std::string, Module> modules;
  for_each_stack(seen, [&](std::vector<Frame>& stack) { name_stack(stack, modules); });
}

}  // namespace redscope

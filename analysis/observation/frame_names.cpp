#include "analysis/observation/frame_names.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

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

/// The inlined calls that hold an address, the outermost first.
void find_inlined(Dwarf_Die scope, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (dwarf_haspc(&child, address) != 1 && tag != DW_TAG_namespace && tag != DW_TAG_module)
      continue;
    if (tag == DW_TAG_inlined_subroutine) calls.push_back(child);
    find_inlined(child, address, calls);
  }
}

class Module {
 public:
  explicit Module(const std::string& path) {
    module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
    dwfl_report_end(session_.get(), nullptr, nullptr);
    // libdw's own lookup goes through the whole table each time.
    for (int i = 0, count = dwfl_module_getsymtab(module_); i < count; ++i) {
      GElf_Sym symbol{};
      GElf_Addr start = 0;
      const char* const name =
          dwfl_module_getsym_info(module_, i, &symbol, &start, nullptr, nullptr, nullptr);
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        functions_.push_back({start, symbol.st_size, name});
    }
  }

  /// `frame` with its names, after those of any inlined functions.
  std::vector<Frame> name(Frame frame) const {
    if (module_ == nullptr) return std::vector{frame};
    const Dwarf_Addr address = frame.offset - 1;  // within the call
    std::vector<Frame> frames = locate(frame, address);
    const auto function = std::ranges::find_if(
        functions_, [&](const Function& f) { return address - f.start < f.size; });
    frame.function = function == functions_.end() ? "" : demangled(function->name);
    frames.push_back(std::move(frame));
    return frames;
  }

 private:
  struct Function {
    GElf_Addr start;
    GElf_Xword size;
    const char* name;
  };

  /// libdw's own lookup needs an index of addresses, which Clang does not write.
  Dwarf_Die* unit_holding(Dwarf_Addr address, Dwarf_Addr& bias) const {
    Dwarf_Die* unit = dwfl_module_nextcu(module_, nullptr, &bias);
    while (unit != nullptr && dwarf_haspc(unit, address - bias) != 1)
      unit = dwfl_module_nextcu(module_, unit, &bias);
    return unit;
  }

  /// Returns the frames of inlined calls, and leaves in `frame` the line of the outermost.
  std::vector<Frame> locate(Frame& frame, Dwarf_Addr address) const {
    Dwarf_Addr bias = 0;
    Dwarf_Die* const unit = unit_holding(address, bias);
    Dwarf_Files* files = nullptr;
    if (unit == nullptr || dwarf_getsrcfiles(unit, &files, nullptr) != 0) return {};
    Dwarf_Line* const source = dwarf_getsrc_die(unit, address - bias);
    if (int line = 0; dwarf_lineno(source, &line) == 0) {
      const char* const file = dwarf_linesrc(source, nullptr, nullptr);
      frame.file = file == nullptr ? "" : file;
      frame.line = static_cast<std::uint64_t>(line);
    }
    std::vector<Dwarf_Die> calls;
    find_inlined(*unit, address - bias, calls);
    std::ranges::reverse(calls);
    std::vector<Frame> frames;
    for (Dwarf_Die& call : calls) {
      frame.function = demangled(dwarf_diename(&call));
      frames.push_back(frame);
      const char* const file =
          dwarf_filesrc(files, number_of(call, DW_AT_call_file), nullptr, nullptr);
      frame.file = file == nullptr ? "" : file;
      frame.line = number_of(call, DW_AT_call_line);
    }
    return frames;
  }

  static constexpr Dwfl_Callbacks kOffline{dwfl_build_id_find_elf, dwfl_standard_find_debuginfo,
                                           dwfl_offline_section_address, nullptr};
  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kOffline), dwfl_end};
  Dwfl_Module* module_ = nullptr;
  std::vector<Function> functions_;
};

void name_stack(auto& site, std::map<std::string, Module>& modules) {
  std::vector<Frame> stack;
  for (const Frame& frame : site.stack) {
    const std::string& path = frame.module;
    const bool is_named = !frame.function.empty() || frame.line != 0;
    for (Frame& named : is_named ? std::vector{frame}
                                 : modules.try_emplace(path, path).first->second.name(frame)) {
      stack.push_back(std::move(named));
    }
  }
  site.stack = std::move(stack);
}

}  // namespace

void name_frames(std::vector<SiteSummary>& sites) {
  std::map<std::string, Module> modules;
  for (SiteSummary& site : sites) name_stack(site, modules);
}

void name_frames(Observations& seen) {
  std::map<std::string, Module> modules;
  for (SiteSummary& site : seen.sites) name_stack(site, modules);
  for (ArrivalSite& arrival : seen.arrivals) name_stack(arrival.site, modules);
  for (WrongResult& wrong : seen.wrong_results) name_stack(wrong.site, modules);
  for (InexactCalls& calls : seen.inexact) name_stack(calls, modules);
}

}  // namespace redscope

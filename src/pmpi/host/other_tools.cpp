#include "src/pmpi/host/other_tools.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "src/launch/settings.hpp"
#include "src/pmpi/host/loaded_modules.hpp"
#include "src/pmpi/host/messages.hpp"
#include "src/pmpi/host/module_imports.hpp"
#include "support/user_error.hpp"

namespace redscope::pmpi {
namespace {

bool is_in_library(const void* function) {
  static const std::string library = frame_at(dlsym(RTLD_NEXT, kNameOnlyLibrariesHave)).module;
  return frame_at(function).module == library;
}

void* first_definition(std::string_view symbol) {
  return dlsym(RTLD_DEFAULT, std::string(symbol).c_str());
}

/// Null unless the interposer defines that name.
void* own_wrapper(const LoadedModule& ours, std::string_view symbol) {
  static void* const handle = dlopen(own_path().c_str(), RTLD_LAZY | RTLD_NOLOAD);
  void* const found = dlsym(handle, std::string(symbol).c_str());
  return ours.holds(found) ? found : nullptr;
}

bool is_profiling_name(std::string_view name) {
  return name.starts_with("PMPI") || name.starts_with("pmpi");
}

/// A tool's MPI_Wait ends in a call of PMPI_Wait, which now comes to the interposer's MPI_Wait.
void chain_behind_tool(const LoadedModule& tool, const LoadedModule& ours) {
  const std::vector<Import> imports = tool.imports();
  const auto intercepts = [&](std::string_view name) {
    // A program that takes the address of a function gives it one within itself.
    const auto import = std::ranges::find(imports, name, &Import::name);
    return tool.holds(first_definition(name)) &&
           (import == imports.end() || import->is_defined_here);
  };
  for (const Import& import : imports) {
    if (!is_profiling_name(import.name) || !intercepts(import.name.substr(1))) continue;
    if (void* const wrapper = own_wrapper(ours, import.name.substr(1)))
      tool.rebind(import, wrapper);
  }
  // The interposer imports the PMPI name of each C function that it wraps.
  for (const Import& needed : ours.imports()) {
    if (!is_profiling_name(needed.name) || needed.is_defined_here) continue;
    const std::string_view name = needed.name.substr(1);
    if (!intercepts(name) || own_wrapper(ours, name) == nullptr) continue;
    const auto import = std::ranges::find(imports, needed.name, &Import::name);
    if (import != imports.end() && !import->is_defined_here) continue;
    throw UserError(fmt::format(
        "{} takes {} before redscope does, and may never pass it on. Put "
        "libredscope_pmpi.so before it in LD_PRELOAD, as redscope observe, perturb and fix do",
        frame_at(first_definition(name)).module, name));
  }
}

/// reducers/mpi calls MPI by its plain names, since other programs use it too. This keeps those
/// calls from the tools.
void hide_own_calls(const LoadedModule& ours) {
  for (const Import& import : ours.imports()) {
    if (!import.name.starts_with("MPI_") || is_in_library(first_definition(import.name))) continue;
    void* const function = import.is_defined_here
                               ? own_wrapper(ours, import.name)
                               : first_definition(fmt::format("P{}", import.name));
    if (function != nullptr && function != first_definition(import.name))
      ours.rebind(import, function);
  }
}

}  // namespace

void* next_definition(const char* symbol) {
  void* const found = dlsym(RTLD_NEXT, symbol);
  if (found != nullptr) return found;
  say(fmt::format("no library after the interposer has {}", symbol));
  std::_Exit(2);
}

void* later_wrapper(const char* symbol) {
  void* const found = dlsym(RTLD_NEXT, symbol);
  return found == nullptr || is_in_library(found) ? nullptr : found;
}

bool is_switched_off() {
  const char* const mode = std::getenv("REDSCOPE_MODE");
  return mode != nullptr && mode == name(Mode::off);
}

void join_other_tools() try {
  if (is_switched_off()) return;
  const std::vector<LoadedModule> modules = LoadedModule::all();
  const auto holding = [&](const void* address) {
    return std::ranges::find_if(modules, [&](const auto& module) { return module.holds(address); });
  };
  const auto ours = holding(reinterpret_cast<const void*>(&join_other_tools));
  if (holding(first_definition(kNameOnlyLibrariesHave)) < ours) return;
  for (auto earlier = modules.begin(); earlier != ours; ++earlier)
    chain_behind_tool(*earlier, *ours);
  hide_own_calls(*ours);
} catch (const std::exception& error) {
  say(error.what());
  std::_Exit(2);
}

}  // namespace redscope::pmpi

#include "src/pmpi/host/loaded_modules.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>

namespace redscope::pmpi {
namespace {

std::vector<std::string> module_names() {
  std::vector<std::string> names;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(module->dlpi_name);
        return 0;
      },
      &names);
  return names;
}

bool is_thread_runtime(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libgomp", "libomp", "libiomp", "libnvomp", "libopenblas", "libscipy_openblas",
                 "libblas", "libcblas", "liblapack", "libmkl"},
      [&](const char* start) { return file.starts_with(start); });
}

/// Cached, since resolving a path takes several system calls and most frames are in a few modules.
std::string real_path(const std::string& name) {
  static std::mutex mutex;
  static auto& paths = *new std::map<std::string, std::string>;  // outlives exit handlers
  // A signal handler may have interrupted the holder, and then call MPI_Abort.
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (lock && paths.contains(name)) return paths[name];
  std::error_code error;
  std::string path = std::filesystem::canonical(name, error);
  if (error) return name;
  if (lock) paths[name] = path;
  return path;
}

}  // namespace

// Not by dladdr, which also searches the module's symbols, and takes a thousand times as long.
Frame frame_at(const void* address) {
  Frame frame{"", reinterpret_cast<std::uintptr_t>(address)};
  const auto find_module = [](dl_phdr_info* module, std::size_t, void* state) {
    Frame& sought = *static_cast<Frame*>(state);
    const std::uint64_t offset = sought.offset - module->dlpi_addr;
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
      sought = {*module->dlpi_name == '\0' ? "/proc/self/exe" : module->dlpi_name, offset};
      return 1;
    }
    return 0;
  };
  if (dl_iterate_phdr(find_module, &frame) == 0) return {"?", 0};
  frame.module = real_path(frame.module);
  return frame;
}

std::string own_path() { return frame_at(reinterpret_cast<const void*>(&own_path)).module; }

std::uint64_t modules_ever_loaded() {
  std::uint64_t loads = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* count) {
        *static_cast<std::uint64_t*>(count) = module->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

void* open_if_loaded(std::string_view file) {
  for (const std::string& name : module_names()) {
    if (std::string_view(name).substr(name.rfind('/') + 1).starts_with(file))
      return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  }
  return nullptr;
}

std::vector<void*> other_definitions(const char* symbol, Modules among) {
  std::vector<void*> definitions;
  for (const std::string& name : module_names()) {
    if (name.empty() || (among == Modules::thread_runtimes && !is_thread_runtime(name))) continue;
    void* const module = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (module == nullptr) continue;
    void* const found = dlsym(module, symbol);
    if (found != nullptr && std::ranges::count(definitions, found) == 0 &&
        frame_at(found).module != own_path()) {
      definitions.push_back(found);
    }
    dlclose(module);
  }
  return definitions;
}

}  // namespace redscope::pmpi

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <filesystem>
#include <string>

#include "src/compiler/trace_runtime/process.hpp"

namespace redscope::traced {

void save_stack() {
  std::array<void*, 64> frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  Dl_info own{};
  dladdr(&process, &own);
  std::string lines;
  bool has_met_own = false;  // a sanitizer's wrapper of backtrace comes before our frames
  for (void* const frame : std::span(frames).first(depth)) {
    Dl_info info{};
    link_map* module = nullptr;
    if (dladdr1(frame, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
    const bool is_own = info.dli_fbase == own.dli_fbase;
    has_met_own = has_met_own || is_own;
    if (is_own || !has_met_own) continue;
    std::error_code ignored;
    const std::string file = std::filesystem::canonical(
        module->l_name[0] != '\0' ? module->l_name : "/proc/self/exe", ignored);
    lines += std::to_string(reinterpret_cast<Address>(frame) - module->l_addr) + " " + file + "\n";
  }
  append("stack", lines.data(), lines.size());
}

}  // namespace redscope::traced

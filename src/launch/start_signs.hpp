#pragma once

#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace redscope {

/// Names files, with colons between them. The interposer removes those that its node can reach, to
/// show its launcher that it started.
inline constexpr const char* kStartSignVariable = "REDSCOPE_START_SIGN";

inline std::vector<std::string> start_signs_in(std::string_view list) {
  std::vector<std::string> signs;
  for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
    end = std::min(list.find(':', start), list.size());
    signs.emplace_back(list.substr(start, end - start));
  }
  return signs;
}

/// Returns whether all were still there.
inline bool remove_start_signs(std::string_view list) {
  bool had_all = true;
  for (const std::string& sign : start_signs_in(list)) had_all &= unlink(sign.c_str()) == 0;
  return had_all;
}

}  // namespace redscope

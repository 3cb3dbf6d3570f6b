#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/child_process.hpp"

namespace redscope {

struct Finished {
  std::optional<int> status;  ///< as a shell gives it; empty if the time ran out
  double seconds = 0;
  std::string output;  ///< empty if it is over 64 MB, as is `errors`
  std::string errors;

  /// "exit status 3", "signal 11 (Segmentation fault)" or "no end within the time limit".
  [[nodiscard]] std::string ending() const;
};

/// Commands that may crash or hang, each in a process group of its own and without input.
struct Batch {
  std::vector<std::vector<std::string>> commands = {};
  std::size_t at_once = 1;
  double seconds_each = 0;
  Variables variables = {};

  /// Passes each command's index and result to `take` as it ends. `keep_going` is told the share
  /// that is done. If it says no, the running commands are stopped and the result is false.
  bool run(const std::function<void(std::size_t, const Finished&)>& take,
           const std::function<bool(double)>& keep_going) const;
};

}  // namespace redscope

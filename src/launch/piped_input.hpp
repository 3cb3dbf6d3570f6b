#pragma once

#include <cstdint>
#include <filesystem>

namespace redscope {

/// Saves what is piped into redscope, so that every run can read it from the start. A short input
/// stays in the pipe, since it may be meant for a shell's `while read` around redscope.
class PipedInput {
 public:
  explicit PipedInput(std::filesystem::path file) : file_(std::move(file)) {}

  /// Returns whether more has come. It waits for the rest of an input that has begun, but not for
  /// a silent pipe, which a test runner may never close.
  bool save_more();

  /// Empty if nothing has come.
  [[nodiscard]] std::filesystem::path file() const { return saved_ > 0 ? file_ : ""; }

 private:
  std::filesystem::path file_;
  std::uint64_t saved_ = 0;
  std::uint64_t taken_ = 0;  ///< of those bytes, the ones that have left the pipe
};

}  // namespace redscope

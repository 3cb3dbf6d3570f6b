#pragma once

#include <cfenv>

namespace redscope {

/// A DefaultFloatEnvironment that holds for long double too, at a higher cost.
class WideFloatEnvironment {
 public:
  explicit WideFloatEnvironment(bool is_needed = true) : is_needed_(is_needed) {
    if (!is_needed_) return;
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~WideFloatEnvironment() {
    if (is_needed_) std::fesetenv(&saved_);
  }
  WideFloatEnvironment(const WideFloatEnvironment&) = delete;
  WideFloatEnvironment& operator=(const WideFloatEnvironment&) = delete;

 private:
  bool is_needed_;
  std::fenv_t saved_{};
};

}  // namespace redscope

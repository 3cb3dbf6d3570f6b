#pragma once

#include <cstddef>

namespace redscope::approx {

/// Every protection has this form. `attempt(state)` does the work, and returns whether its check
/// passed. If not, an alarm is counted, the state is restored from the copy in `saved`, and the
/// work is tried again. Around one operation this is re-execution; around many, a checkpoint.
template <class State, class Attempt>
bool try_check_recover(State& state, State& saved, std::size_t& alarms, Attempt attempt) {
  constexpr int kTries = 3;  // a fault strikes once, so an alarm that keeps coming back is no flip
  saved = state;
  for (int tries = 0; tries < kTries; ++tries) {
    if (attempt(state)) return true;
    ++alarms;
    state = saved;
  }
  return false;
}

}  // namespace redscope::approx

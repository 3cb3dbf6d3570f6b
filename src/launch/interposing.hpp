#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/launch/settings.hpp"

namespace redscope {

/// A user's command, made to run under the interposer.
struct InterposedCommand {
  /// `more` are further variables for the interposer.
  InterposedCommand(std::vector<std::string> command, const InterposerSettings& settings,
                    Variables more = {});

  std::vector<std::string> words;
  Variables variables;
};

/// A user's command, made to run under the guard, and under the interposer too if it has
/// `settings`.
struct GuardedCommand {
  /// It is to start in `home`, which lies in the `run_folder`.
  GuardedCommand(std::vector<std::string> command,
                 const std::optional<InterposerSettings>& settings, const std::string& run_folder,
                 const std::string& home, Variables more = {});

  std::vector<std::string> words;
  Variables variables;
};

/// As LD_PRELOAD names it.
std::string guard_library();

/// Why a run may have had nothing to intercept.
inline constexpr const char* kWhyNothingIntercepted =
    "The program must call MPI_Init from a shared MPI library, not from one linked statically";

}  // namespace redscope

#pragma once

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

/// Why a run may have had nothing to intercept.
inline constexpr const char* kWhyNothingIntercepted =
    "The program must call MPI_Init from a shared MPI library, not from one linked statically";

}  // namespace redscope

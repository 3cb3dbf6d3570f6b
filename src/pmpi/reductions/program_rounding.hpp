#pragma once

#include <cfenv>

#include "reducers/mpi/call.hpp"
#include "reducers/trees/reducer.hpp"

namespace redscope::pmpi {

/// A library adds in the rounding mode and with the flush-to-zero setting of the thread that calls
/// it. This has a reducer's trees do the same. `exact` must give the same bits anywhere, and so
/// does not.
class InProgramRounding {
 public:
  /// Not under a DefaultFloatEnvironment, which hides the program's mode.
  InProgramRounding(const Call& given, const Reducer& reducer);
  InProgramRounding(const InProgramRounding&) = delete;
  InProgramRounding& operator=(const InProgramRounding&) = delete;

  Call call;

 private:
  static void apply(const void* context, const std::byte* left, const std::byte* right,
                    std::byte* joined, std::size_t count);

  const Join& plain_;
  Join join_{};
  std::fenv_t environment_{};  // the program's, without its traps
};

}  // namespace redscope::pmpi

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

  [[nodiscard]] const Call& call() const { return rounded_ ? rounded_->call : given_; }

 private:
  static void apply(const void* context, const std::byte* left, const std::byte* right,
                    std::byte* joined, std::size_t count);

  struct Rounded {
    Call call;
    Join join;
    std::fenv_t environment = {};  // the program's, without its traps
  };

  const Call& given_;
  std::optional<Rounded> rounded_;
};

}  // namespace redscope::pmpi

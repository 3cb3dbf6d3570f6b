#pragma once

#include <span>

#include "reducers/sampling/link_machine.hpp"
#include "reducers/sampling/sampler_options.hpp"
#include "reducers/sampling/short_shuffler.hpp"

namespace redscope {

/// Runs FORA, RORA and ROLA for several trials of a short array. It has room for the longest one,
/// but touches only the part that it needs, so leave it uninitialised.
class ShortSampler {
 public:
  using Results = Abreast<PerFamily<TrialResult>>;

  Results run(std::span<const double> operands, const SamplerOptions& options,
              const Abreast<Trial>& trials);

 private:
  StepLanes steps_;
  ShortShuffler shuffler_;
  LinkMachine machine_;
};

}  // namespace redscope

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reducers/sampling/abreast.hpp"
#include "reducers/sampling/queue_machine.hpp"
#include "reducers/sampling/sampler_options.hpp"
#include "reducers/sampling/short_sampler.hpp"
#include "reducers/sampling/shuffler.hpp"
#include "reducers/sampling/stack_machine.hpp"
#include "reducers/trees/family.hpp"

namespace redscope {

/// Reduces one array in the orders of one trial after another. Each thread needs its own.
class Sampler {
 public:
  /// `operands` must not be empty, and must outlive the sampler.
  Sampler(std::span<const double> operands, const SamplerOptions& options)
      : operands_(operands), options_(options), shuffler_(options.shuffle_sizes) {}

  /// A family's result does not depend on which other families are run beside it.
  PerFamily<TrialResult> run(Trial trial);

  /// The same results as from `run`, sooner if the array is short.
  Abreast<PerFamily<TrialResult>> run_abreast(const Abreast<Trial>& trials);

  /// The tree whose result `run` gives.
  Tree tree(Family family, Trial trial);

 private:
  TrialResult run_explicit(Family family, Trial trial);
  void run_shuffled(Trial trial, PerFamily<TrialResult>& results);
  TrialResult run_on_stack(std::span<const double> operands);
  void draw_sequence(Family family, Trial trial);
  [[nodiscard]] bool uses_queue() const { return operands_.size() >= options_.least_on_queue; }

  std::span<const double> operands_;
  SamplerOptions options_;
  StepSequence sequence_;
  StackMachine stack_;
  QueueMachine queue_;
  Shuffler shuffler_;
  std::unique_ptr<ShortSampler> short_;
  std::vector<double> shuffled_;  // for RORA on the stack
};

}  // namespace redscope

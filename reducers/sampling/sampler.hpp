#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "reducers/sampling/abreast.hpp"
#include "reducers/sampling/queue_machine.hpp"
#include "reducers/sampling/shuffler.hpp"
#include "reducers/sampling/stack_machine.hpp"
#include "reducers/trees/family.hpp"

namespace redscope {

/// Both draw each family exactly uniformly, though one trial is a different tree in each.
enum class SamplerKind {
  tuned,  ///< builds no tree, if the arithmetic `is_fixed`
  remy,   ///< the simple version: builds each tree, and evaluates it
};

inline constexpr std::array kSamplerKinds{SamplerKind::tuned, SamplerKind::remy};

constexpr std::string_view name(SamplerKind kind) {
  return kind == SamplerKind::tuned ? "tuned" : "remy";
}

struct SamplerOptions {
  Arithmetic arithmetic;
  PerFamily<bool> families;
  bool heights = false;
  SamplerKind kind = SamplerKind::tuned;
  ShuffleSizes shuffle_sizes = {};
  /// RORA trees with fewer leaves run on the stack, since their levels are too narrow to vectorise.
  /// It decides which tree a seed gives, so only tests change it.
  std::size_t least_on_queue = 2048;

  /// Whether trials run without building their trees.
  [[nodiscard]] bool uses_machines() const {
    return kind == SamplerKind::tuned && arithmetic.is_fixed();
  }

  /// The memory that one sampler needs for each operand.
  [[nodiscard]] double bytes_per_operand() const { return uses_machines() ? 10 : 20; }
};

struct TrialResult {
  double value = 0;
  std::size_t height = 0;  ///< only if asked for
};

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
  std::vector<TrialRow> rows_;
  std::vector<TrialRow> drawn_rows_;
  std::vector<double> shuffled_;  // for RORA on the stack
};

}  // namespace redscope

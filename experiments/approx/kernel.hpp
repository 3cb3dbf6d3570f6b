#pragma once

#include <memory>
#include <redscope/perforate.hpp>
#include <string>
#include <vector>

#include "experiments/approx/results.hpp"
#include "src/program/command_line.hpp"
#include "src/program/job.hpp"

namespace redscope::approx {

/// A computation on one input. All members are collective.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual KernelRun plain() = 0;
  virtual KernelRun approximate(const Knobs& knobs) = 0;

  /// The quality with its sums taken on 8 workers or more, and added in random trees.
  virtual double quality_under_trees(std::uint64_t seed) = 0;
};

struct KernelInput {
  std::string kernel;
  std::string file;
  std::uint64_t seed = 1;
  std::uint64_t size = 0;
  std::uint64_t clusters = 32;

  void declare(CommandLine& options);
};

struct Knob {
  std::string name;
  std::vector<double> tried;  ///< the values that the tuner tries
  RealRange range = {.below = 1, .includes_lower = true};
};

struct KernelKind {
  std::string_view word;
  std::string measure;
  std::vector<Knob> knobs;  ///< the first is classic perforation
  std::vector<Technique> techniques;
  std::unique_ptr<Kernel> (*make)(const Job&, const KernelInput&);

  /// Throws a UserError for a knob that this kernel lacks, or a value out of range.
  [[nodiscard]] Knobs checked(const std::string& text) const;
};

/// Throws a UserError for another word than kmeans, completion or cg.
KernelKind kernel_named(const std::string& word);

std::unique_ptr<Kernel> kmeans_kernel(const Job& job, const KernelInput& input);
std::unique_ptr<Kernel> completion_kernel(const Job& job, const KernelInput& input);
std::unique_ptr<Kernel> cg_kernel(const Job& job, const KernelInput& input);

/// How much worse a quality is than the plain one's, relatively.
inline double loss_of_quality(double quality, double plain) {
  return quality <= plain ? 0 : quality / plain - 1;
}

}  // namespace redscope::approx

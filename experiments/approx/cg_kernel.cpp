#include <algorithm>

#include "experiments/approx/kernel.hpp"
#include "experiments/cg/system.hpp"
#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {
namespace {

using namespace cg;
using cg::Field;

constexpr double kTolerance = 1e-8;  // of the plain solve: about half the digits of a double
constexpr std::size_t kMostCgIterations = 1000;  // a chosen limit: a perforated solve may never end

/// Skips the operator on some batches of elements, which then keep their last result.
struct PerforatedSystem {
  System& system;
  Perforation batches;
  Field last;
  std::size_t phase = 0;

  void update_direction(Field& p, const Field& r, double beta) const {
    system.update_direction(p, r, beta);
  }

  double apply(Field& w, const Field& p) {
    if (!batches.skips_in(++phase) && !batches.skips_in(phase + 1)) return system.apply(w, p);
    const std::size_t size = system.problem().mesh.batch_size();
    batches.selectively(
        p.size() / size, phase,
        [&](std::size_t batch) { system.problem().stiffness.apply(batch * size, p, last); },
        [&](std::size_t batch) { std::copy_n(&last[batch * size], size, &w[batch * size]); });
    return system.assemble(w, p);
  }

  ResidualProducts step(Field& x, Field& r, double alpha, const Field& p, const Field& w) const {
    return system.step(x, r, alpha, p, w);
  }
};

class Cg final : public Kernel {
 public:
  /// The seed picks the mesh.
  Cg(const Job& job, std::uint64_t seed)
      : world_(job.world()),
        system_(job, world_, {.elements = {4, 4 + seed % 2, 3 + seed % 3}, .points = 7}) {}

  KernelRun plain() override { return solve(system_, kTolerance, native()); }

  KernelRun approximate(const Knobs& knobs) override {
    PerforatedSystem perforated{system_, {knobs, "elements"}, Field(system_.problem().load.size())};
    return solve(perforated, std::max(knobs.value("stop"), kTolerance), native());
  }

  double quality_under_trees(std::uint64_t seed) override {
    const RankSum across = rank_sum(world_, Reducer::named("rora"), seed);
    std::uint64_t calls = 0;
    const auto sum = [&](ReadPiece sums) {
      return across(evaluate(random_tree(Family::rora, sums.size(), {seed, calls++}), sums, {}));
    };
    return solve(system_, kTolerance, sum).quality;
  }

 private:
  [[nodiscard]] GlobalSum native() const {
    return global_sum(rank_sum(world_, Reducer::named("native"), 0));
  }

  template <class Steps>
  KernelRun solve(Steps& steps, double tolerance, GlobalSum sum) {
    system_.set_global_sum(std::move(sum));
    Iterate iterate;
    system_.start(iterate);
    const double goal = tolerance * iterate.residual();
    const Stopwatch watch;
    const Ending ending = conjugate_gradients(steps, iterate, [&](const Iterate& v) {
      return v.residual() > goal && v.number < kMostCgIterations;
    });
    const double seconds = watch.seconds();
    return {ending == Ending::stopped ? 1 + system_.error(iterate.x).value_or(HUGE_VAL) : HUGE_VAL,
            seconds};
  }

  Group world_;
  System system_;
};

}  // namespace

std::unique_ptr<Kernel> cg_kernel(const Job& job, const KernelInput& input) {
  if (!input.file.empty() || input.size > 0)
    throw UserError("cg takes no data; --seed picks its mesh");
  return std::make_unique<Cg>(job, input.seed);
}

}  // namespace redscope::approx

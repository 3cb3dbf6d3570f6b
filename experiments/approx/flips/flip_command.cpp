#include "experiments/approx/commands.hpp"
#include "experiments/approx/flips/campaign.hpp"
#include "experiments/cg/options.hpp"
#include "support/names.hpp"
#include "support/progress.hpp"

namespace redscope::approx {
namespace {

void count_flip(const Fault& fault, Effect effect, FlipCounts& all) {
  EffectCounts& counts = all.effects[static_cast<std::size_t>(effect)];
  ++counts.count;
  ++counts.by_bit[fault.bit];
  ++counts.by_target[static_cast<std::size_t>(fault.target)];
}

struct Flip {
  cg::SolveOptions solve{.elements = "4x2x2", .points = 6, .tolerance = 1e-9};
  std::vector<std::string> words;
  std::uint64_t flips = 640;
  std::uint64_t clean_runs = 100;
  std::uint64_t seed = 1;
  Output output;

  /// Each rank takes its share of the trials, and solves them alone.
  bool run_share(const Job& job, Campaign& campaign, std::span<const Protection> protections,
                 std::span<FlipCounts> effects) const {
    Progress progress("flipping", job.is_first());
    const std::uint64_t trials = std::max(flips, clean_runs);
    for (auto k = static_cast<std::uint64_t>(job.rank()); k < trials;
         k += static_cast<std::uint64_t>(job.size())) {
      const Fault fault = campaign.fault(k);
      for (std::size_t i = 0; i < protections.size(); ++i) {
        if (k < flips) count_flip(fault, campaign.effect_of(fault, protections[i]), effects[i]);
        if (k >= clean_runs) continue;
        ++effects[i].clean_runs;
        if (campaign.has_false_alarm(protections[i], k)) ++effects[i].false_alarms;
      }
      if (!progress.keep_going(static_cast<double>(k) / static_cast<double>(trials))) return false;
    }
    return true;
  }

  Status operator()(const Job& job) const {
    std::vector protections{Protection::none};
    for (const std::string& word : words) {
      if (word != "none") protections.push_back(find_named(kProtections, word, "protection"));
    }
    if (words.empty()) protections.assign(kProtections.begin(), kProtections.end());
    check_output(job, output);
    const Group world = job.world();
    cg::System system(job, Group(MPI_COMM_SELF), solve.settings());
    Campaign campaign(system, solve.tolerance, seed);
    std::vector<FlipCounts> effects(protections.size());
    const bool is_interrupted =
        !world.ranks_where(!run_share(job, campaign, protections, effects)).empty();
    check_mpi(
        MPI_Allreduce(MPI_IN_PLACE, effects.data(),
                      static_cast<int>(effects.size() * sizeof(FlipCounts) / sizeof(std::uint64_t)),
                      MPI_UINT64_T, MPI_SUM, world.communicator()));
    if (!job.is_first()) return Status::fine;

    FlipsResult result;
    result.run = job.record(seed);
    result.problem = solve.settings();
    result.problem.most_iterations = kMostSlowdown * campaign.iterations();
    result.iterations = campaign.iterations();
    result.noise = campaign.noise();
    result.is_interrupted = is_interrupted;
    for (std::size_t i = 0; i < protections.size(); ++i) {
      result.protections.push_back(
          {std::string(name(protections[i])), campaign.cost_of(protections[i]), effects[i]});
    }
    return output.deliver(result);
  }
};

}  // namespace

Command flip_command(CommandLine options) {
  const auto flip = std::make_shared<Flip>();
  options.count("--flips N", flip->flips, {1, 100'000'000},
                "Solves with one flip each (default: 640)");
  options.count("--clean N", flip->clean_runs, {1, 100'000'000},
                "Solves without one, for false alarms (default: 100)");
  options.list("--protect P,...", flip->words, list_names(kProtections) + " (default: all)");
  options.count("--seed S", flip->seed, {}, "Picks the flips and the trees (default: 1)");
  options.text("--elements XxYxZ", flip->solve.elements, "(default: 4x2x2)");
  options.count("--points N", flip->solve.points, {3, cg::kMostPoints},
                "On each side of an element (default: 6)");
  options.real("--tolerance T", flip->solve.tolerance, {1e-12, 1e-2, true, true},
               "On the residual (default: 1e-9)");
  flip->output.declare(options);
  options.examples(
      "  mpirun -np 2 redscope-approx flip --flips 2000 --clean 1000 --plot flips.svg");
  return [flip](const Job& job) { return (*flip)(job); };
}

}  // namespace redscope::approx

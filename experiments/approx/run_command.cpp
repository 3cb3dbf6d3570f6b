#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "experiments/approx/commands.hpp"
#include "experiments/approx/kernel.hpp"
#include "support/progress.hpp"

namespace redscope::approx {
namespace {

constexpr std::uint64_t kTreeSeeds = 4;

struct Run {
  KernelInput input{"kmeans", ""};
  std::vector<std::string> settings;
  double budget = 0.05;
  std::uint64_t runs = 3;
  bool is_bare = false;
  Output output;

  /// What the tuner reads.
  [[nodiscard]] Status run_bare(const Job& job, const KernelKind& kind) const {
    const char* const text = std::getenv("REDSCOPE_KNOBS");
    const Knobs knobs = kind.checked(text == nullptr ? "" : text);
    const auto kernel = kind.make(job, input);
    const Result result = knobs.all().empty() ? kernel->plain() : kernel->approximate(knobs);
    if (job.is_first())
      print(fmt::format("quality {}\nseconds {}\n", result.quality, result.seconds));
    return Status::fine;
  }

  /// The plain kernel and the technique take turns, and the median ratio counts.
  Json measured(Kernel& kernel, const Technique& technique, const Knobs& knobs) const {
    std::vector<double> ratios;
    double error = 0;
    for (std::uint64_t run = 0; run < runs; ++run) {
      const Result plain = kernel.plain();
      const Result result = kernel.approximate(knobs);
      ratios.push_back(plain.seconds / result.seconds);
      error = std::max(error, loss_of_quality(result.quality, plain.quality));
    }
    std::ranges::sort(ratios);
    return {{"name", technique.name},
            {"knobs", technique.knobs},
            {"speedup", ratios[runs / 2]},
            {"error", json_number(error)}};
  }

  Status operator()(const Job& job) const {
    const KernelKind kind = kernel_named(input.kernel);
    if (is_bare) return run_bare(job, kind);
    std::vector<Technique> techniques =
        settings.empty() ? kind.techniques : std::vector<Technique>{};
    for (const std::string& knobs : settings) techniques.push_back({knobs, knobs});
    for (const Technique& technique : techniques) static_cast<void>(kind.checked(technique.knobs));
    check_output(job, output, {input.file});
    const auto kernel = kind.make(job, input);

    const Result plain = kernel->plain();
    std::vector<double> under_trees;
    for (std::uint64_t k = 0; k < kTreeSeeds; ++k)
      under_trees.push_back(kernel->under_trees(input.seed + k));
    const auto [least, greatest] = std::ranges::minmax(under_trees);
    Json document = new_document("approx", job.record(input.seed));
    document.update(
        {{"kernel", input.kernel},
         {"measure", kind.measure},
         {"budget", budget},
         {"plain", {{"quality", json_number(plain.quality)}, {"seconds", plain.seconds}}},
         {"order_spread", json_number(loss_of_quality(greatest, least))},
         {"techniques", Json::array()}});
    Progress progress("running", job.is_first());
    std::vector<int> keeps_going{1};
    for (std::size_t i = 0; i < techniques.size() && keeps_going[0] != 0; job.share(keeps_going)) {
      document["techniques"].push_back(
          measured(*kernel, techniques[i], kind.checked(techniques[i].knobs)));
      keeps_going[0] =
          progress.keep_going(static_cast<double>(++i) / static_cast<double>(techniques.size()))
              ? 1
              : 0;
    }
    document["interrupted"] = document["techniques"].size() < techniques.size();
    if (job.is_first()) output.deliver(document);
    return document["interrupted"] == true ? Status::inconclusive : Status::fine;
  }
};

}  // namespace

Command run_command(CommandLine options) {
  const auto run = std::make_shared<Run>();
  options.text("KERNEL", run->input.kernel, "kmeans (default), completion or cg");
  run->input.declare(options);
  options.texts("--set KNOB=X,...", run->settings,
                "Try these knobs; may be repeated (default: each technique)");
  declare_budget(options, run->budget);
  options.count("--runs K", run->runs, {1, 1000}, "Timings of each (default: 3)");
  options.flag("--bare", run->is_bare,
               "One run under REDSCOPE_KNOBS, which prints its quality and seconds");
  run->output.declare(options);
  options.examples(
      "  mpirun -np 2 redscope-approx run kmeans --set sample=0.9,stop=0.01 --set prune=2");
  return [run](const Job& job) { return (*run)(job); };
}

}  // namespace redscope::approx

#include <fmt/core.h>

#include <optional>

#include "analysis/data/generators.hpp"
#include "analysis/sample/order_choice.hpp"
#include "plots/kinds/sample_report.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/sample_data.hpp"
#include "src/program/output.hpp"
#include "src/program/spread_trials.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

class SampleCommand {
 public:
  explicit SampleCommand(CommandLine options) : options_(options) {
    data_.declare(options);
    options.heading("Arithmetic");
    options.text("--accumulator TYPE", accumulator_,
                 "A wider type to compute in (default: --type)");
    options.text("--rounding MODE", rounding_, "nearest (default), stochastic, up, down or zero");
    declare_orders(options);
    options.count("--trials T", given_.trials, {1, std::uint64_t{1} << 53},
                  "Trees from each family (default: 10000, fewer past 1e5 values)");
    options.flag("--exhaustive", given_.is_exhaustive, "Cover every tree of a short array");
    options.count("--replay I", replayed_, {}, "Repeat one trial, with its height and bounds");
    options.count("--seed S", seed_, {}, "Picks the trees and generated data (default: 1)");
    options.flag("--heights", given_.wants_heights, "Report the trees' heights too");
    options.count("--threads K", threads_, {1, kMostThreads}, "For each rank (default: all cores)");
    options.text("--sampler KIND", sampler_, "tuned (default), or remy for explicit trees");
    for (const auto& [option, other] : kExclusiveOptions)
      options.excludes(fmt::format("--{}", option), {fmt::format("--{}", other)});
    output_.declare(options);
    options.count("--min-digits D", min_digits_, {0, 17}, "Exit with 1 if fewer can be trusted");
    options.examples(
        "  redscope sample atoms.csv --column energy --plot energy.svg\n"
        "  redscope sample --dist 'uniform(0,1)' --count 2e6 --trials 1000\n"
        "  redscope sample atoms.csv --column energy --ranks 1,4,16,64 --plot ranks.svg\n"
        "  redscope sample grad.npy --type bf16 --accumulator f32 --serial\n"
        "  echo 0.1 0.2 0.3 | redscope sample - --exhaustive\n\n"
        "Distributions: " +
        distribution_forms());
  }

  Status run(const Job& job) {
    given_.sampler = find_named(kSamplerKinds, sampler_, "sampler");
    given_.rounding = find_named(kRoundings, rounding_, "rounding");
    if (options_.was_given("--accumulator"))
      given_.accumulator = find_named(kAllFloatTypes, accumulator_, "accumulator");
    given_.run.seed = seed_;
    given_.min_digits = static_cast<int>(min_digits_);
    if (options_.was_given("--replay")) given_.replayed_trial = replayed_;
    std::optional<LoadedProblem> loaded;
    job.together([&] {
      for (const std::string& text : rank_counts_)
        choice_.rank_counts.insert(parse_count(text, {1, kMostRanks}, "--ranks"));
      choose_orders(choice_, find_named(kReductions, data_.reduction, "operation"), given_);
      if (!job.is_first()) return;
      std::vector<std::string> inputs = data_.files;
      for (const auto& file : given_.orders.revealed) inputs.push_back(file.path);
      output_.check(inputs);
      require_exhaustible(given_, data_.count);  // before that many values are generated
      loaded = data_.load(seed_);
      given_.run = job.record(seed_);
      given_.source = loaded->source;
      given_.notes = loaded->notes;
      given_.input_rounding = loaded->input_rounding;
    });
    auto result = spread_sample(job, loaded ? &loaded->problem : nullptr, given_, threads_);
    if (!result) return Status::fine;
    const int digits = result->digits;
    const Status status = output_.deliver(std::move(*result));
    if (status == Status::finding) {
      tell(fmt::format("the digits to trust are {}, fewer than --min-digits {}", digits,
                       min_digits_));
    }
    return status;
  }

 private:
  void declare_orders(CommandLine& options) {
    options.heading("Orders");
    options.list("--family LIST", choice_.families,
                 "canon,fora,rora,rola (default), library algorithms, exact or serial orders");
    options.list("--ranks P,...", rank_counts_, "Sum each rank's share first; adds the algorithms");
    options.text("--layout KIND", choice_.layout, "block (default) or cyclic, with --ranks");
    options.texts("--tree FILE", choice_.tree_files, "Add the trees that redscope reveal saved");
    options.flag("--serial", choice_.adds_serial,
                 "Add the sums of serial code: simd, numpy, kahan and more");
  }

  CommandLine options_;
  SampleData data_;
  Output output_;
  OrderChoice choice_;
  std::vector<std::string> rank_counts_;
  SampleOptions given_;
  std::string sampler_ = "tuned";
  std::string accumulator_;
  std::string rounding_ = "nearest";
  std::uint64_t replayed_ = 0;
  std::uint64_t seed_ = 1;
  std::uint64_t threads_ = 0;
  std::uint64_t min_digits_ = 0;
};

}  // namespace

Command sample_command(CommandLine options) {
  return [sample = std::make_shared<SampleCommand>(std::move(options))](const Job& job) {
    return sample->run(job);
  };
}

}  // namespace redscope

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "analysis/data/generators.hpp"
#include "analysis/documents/sample_document.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/sample_data.hpp"
#include "src/cli/sample_orders.hpp"
#include "src/program/output.hpp"
#include "src/program/spread_trials.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// Enough for a smooth histogram, and a few seconds at most sizes.
std::uint64_t usual_trials(std::size_t count) {
  std::uint64_t trials = 10'000;
  while (trials > 100 && trials * count > 1'000'000'000) trials /= 10;
  return trials;
}

/// A copy of the first rank's operands, so that only it needs the input.
struct SharedOperands {
  std::vector<double> values;
  Arithmetic arithmetic;

  SharedOperands(const Job& job, const Problem* problem) {
    std::vector<Arithmetic> how;
    if (problem != nullptr) {
      how = {problem->arithmetic()};
      values.assign(problem->operands().begin(), problem->operands().end());
    }
    job.share(how);
    job.share(values);
    arithmetic = how.front();
  }
};

class Sample {
 public:
  explicit Sample(CommandLine options) : options_(options) {
    data_.declare(options);
    choice_.declare(options);
    options.count("--trials T", trials_, {1, std::uint64_t{1} << 53},
                  "Trees from each family (default: 10000, fewer past 1e5 values)");
    options.flag("--exhaustive", is_exhaustive_, "Cover every tree of a short array");
    options.count("--replay I", replayed_, {}, "Repeat one trial, with its height and bounds");
    options.count("--seed S", seed_, {}, "Picks the trees and generated data (default: 1)");
    options.flag("--heights", wants_heights_, "Report the trees' heights too");
    options.count("--threads K", threads_, {1, kMostThreads}, "For each rank (default: all cores)");
    options.text("--sampler KIND", sampler_, "tuned (default), or remy for explicit trees");
    options.excludes("--exhaustive", {"--trials", "--replay", "--heights", "--sampler"});
    options.excludes("--replay", {"--trials"});
    output_.declare(options);
    options.count("--min-digits D", min_digits_, {0, 17}, "Exit with 1 if fewer can be trusted");
    options.examples(
        "  redscope sample atoms.csv --column energy --plot energy.svg\n"
        "  redscope sample --dist 'uniform(0,1)' --count 2e6 --trials 1000\n"
        "  redscope sample atoms.csv --column energy --ranks 1,4,16,64 --plot ranks.svg\n"
        "  echo 0.1 0.2 0.3 | redscope sample - --exhaustive\n\n"
        "Distributions: " +
        distribution_forms());
  }

  Status run(const Job& job) {
    kind_ = find_named(kSamplerKinds, sampler_, "sampler");
    job.together([&] {
      orders_ = choice_.orders();
      run_.dealings = choice_.dealings(orders_);
      if (!job.is_first()) return;
      std::vector<std::string> inputs = data_.files;
      for (const auto& file : orders_.revealed) inputs.push_back(file.path);
      output_.check(inputs);
      require_exhaustible_count(data_.count);
      loaded_ = data_.load(seed_);
      require_exhaustible_count(loaded_->problem.count());
    });
    const Problem* const problem = loaded_ ? &loaded_->problem : nullptr;
    if (run_.dealings.empty()) try_orders(job, problem, std::nullopt);
    for (const Dealing& dealing : run_.dealings) {
      const auto partial = loaded_ ? std::optional(problem->dealt(dealing)) : std::nullopt;
      try_orders(job, partial ? &*partial : nullptr, dealing);
    }
    if (!job.is_first()) return Status::fine;

    std::ranges::move(orders_.on_one_rank(*problem), std::back_inserter(run_.families));
    if (run_.families.empty()) throw UserError("kahan is a sum, and does not go with --op prod");
    run_.record = job.record(seed_);
    run_.source = loaded_->source;
    run_.notes = loaded_->notes;
    run_.method = is_exhaustive_ ? "exhaustive" : is_replay() ? "replay" : sampler_;
    const Json document = sample_document(*problem, run_);
    output_.deliver(document);
    return judge(document["digits"].get<std::uint64_t>(), run_.interrupted);
  }

 private:
  [[nodiscard]] bool is_replay() const { return options_.was_given("--replay"); }

  void require_exhaustible_count(std::size_t count) const {
    if (!is_exhaustive_) return;
    for (const Family family : orders_.families) {
      require_exhaustible(family, run_.dealings.empty() ? count : run_.dealings.back().ranks);
    }
  }

  [[nodiscard]] SamplerOptions sampler_options(Arithmetic arithmetic) const {
    SamplerOptions options{arithmetic, {}, wants_heights_, kind_};
    for (const Family family : orders_.families) options.families[family] = family != Family::canon;
    return options;
  }

  /// Adds the results of the trees over the operands of `problem`, which only the first rank has.
  void try_orders(const Job& job, const Problem* problem, std::optional<Dealing> dealing) {
    const bool has_random_family = std::ranges::any_of(
        orders_.families, [](Family family) { return family != Family::canon; });
    PerFamily<Tally> tallies;
    if (has_random_family && !is_exhaustive_ && !is_replay()) tallies = sample(job, problem);
    job.together([&] {
      if (problem == nullptr) return;
      const std::size_t before = run_.families.size();
      for (const Family family : orders_.families) {
        run_.families.push_back(results_of(family, *problem, std::move(tallies[family])));
      }
      std::ranges::move(orders_.across_ranks(*problem), std::back_inserter(run_.families));
      for (FamilyResults& added : std::span(run_.families).subspan(before)) added.dealing = dealing;
    });
  }

  FamilyResults results_of(Family family, const Problem& problem, Tally tally) {
    if (family == Family::canon) {
      return one_tree_results(family, problem, random_tree(family, problem.count(), {}));
    }
    if (is_exhaustive_) return exhaustive_results(family, problem);
    if (is_replay()) {
      Sampler sampler(problem.operands(), sampler_options(problem.arithmetic()));
      return one_tree_results(family, problem, sampler.tree(family, {seed_, replayed_}), replayed_);
    }
    FamilyResults results = sampled_results(family, std::move(tally));
    if (std::stoull(results.trees) < trials_for(problem.count())) run_.interrupted = true;
    return results;
  }

  [[nodiscard]] std::uint64_t trials_for(std::size_t count) const {
    return trials_ == 0 ? usual_trials(count) : trials_;
  }

  [[nodiscard]] PerFamily<Tally> sample(const Job& job, const Problem* problem) const {
    std::optional<SharedOperands> shared;
    if (job.size() > 1) shared.emplace(job, problem);
    const auto operands = shared ? shared->values : problem->operands();
    const Arithmetic arithmetic = shared ? shared->arithmetic : problem->arithmetic();
    return spread_trials(job, operands, sampler_options(arithmetic), seed_,
                         trials_for(operands.size()), threads_);
  }

  [[nodiscard]] Status judge(std::uint64_t digits, bool was_interrupted) const {
    if (digits >= min_digits_) return was_interrupted ? Status::inconclusive : Status::fine;
    tell(
        fmt::format("the digits to trust are {}, fewer than --min-digits {}", digits, min_digits_));
    return Status::finding;
  }

  CommandLine options_;
  SampleData data_;
  Output output_;
  SampleOrders choice_;
  std::string sampler_ = "tuned";
  std::uint64_t trials_ = 0;
  std::uint64_t replayed_ = 0;
  std::uint64_t seed_ = 1;
  std::uint64_t threads_ = 0;
  std::uint64_t min_digits_ = 0;
  bool is_exhaustive_ = false;
  bool wants_heights_ = false;

  Orders orders_;
  SamplerKind kind_ = SamplerKind::tuned;
  std::optional<LoadedProblem> loaded_;
  SampleRun run_;
};

}  // namespace

Command sample_command(CommandLine options) {
  return [sample = std::make_shared<Sample>(std::move(options))](const Job& job) {
    return sample->run(job);
  };
}

}  // namespace redscope

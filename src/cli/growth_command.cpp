#include <fmt/core.h>

#include <set>

#include "analysis/data/generators.hpp"
#include "analysis/growth/growth.hpp"
#include "analysis/sample/sampling_memory.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "plots/kinds/growth_report.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/sample_data.hpp"
#include "src/program/cores.hpp"
#include "src/program/output.hpp"
#include "support/progress.hpp"

namespace redscope {
namespace {

/// About eight, up to where no digit of the type is left.
std::vector<double> usual_conditions(FloatType type) {
  const int precision = traits(type).precision;
  const double step = precision > 24 ? 100 : precision > 11 ? 10 : 2;
  std::vector<double> conditions{std::max(step, 4.0)};
  while (conditions.size() < 3 || conditions.back() * step * unit_roundoff(type) <= 2)
    conditions.push_back(conditions.back() * step);
  return conditions;
}

class GrowthCommand {
 public:
  explicit GrowthCommand(CommandLine options) : options_(options) {
    given_.datasets = 10;
    given_.sampling.trials = 20;
    given_.conditioned_count = 100;
    given_.distribution = "uniform(0,1)";
    options.text("--against WHAT", against_, "n, condition or both (default)");
    options.text("--type TYPE", type_, list_names(kAllFloatTypes) + " (default: f64)");
    options.text("--accumulator TYPE", accumulator_, "The type of the additions (default: --type)");
    options.text("--rounding MODE", rounding_, list_names(kRoundings) + " (default: nearest)");
    options.list("--family LIST", words_, "As in sample (default: canon,rora,rola,pairwise,kahan)");
    options.count("--datasets D", given_.datasets, {1, 10'000}, "At each point (default: 10)");
    options.count("--trials T", given_.sampling.trials, {1, 1'000'000'000},
                  "Trees of a random family on each (default: 20)");
    options.count("--seed S", seed_, {}, "Picks the data and the trees (default: 1)");
    options.count("--threads K", threads_, {1, kMostThreads}, "(default: all cores)");
    options.heading("Against n");
    options.text("--dist FORM", given_.distribution, "As in sample (default: 'uniform(0,1)')");
    options.list("--counts N,...", counts_, "(default: 10,30,100, ... 1e5)");
    options.heading("Against the condition number");
    options.list("--conditions C,...", conditions_, "(default: up to where no digit is left)");
    options.count("--count N", given_.conditioned_count, {2, kMostLeaves},
                  "Values in each sum (default: 100)");
    output_.declare(options);
    options.examples(
        "  redscope growth --type f32 --plot growth.svg\n"
        "  redscope growth --against n --dist 'normal(0,1)' --counts 1e2,1e3,1e4,1e5,1e6\n\n"
        "Distributions: " +
        distribution_forms());
  }

  Status run(const Job& job) {
    given_.type = find_named(kAllFloatTypes, type_, "type");
    given_.sampling.accumulator =
        find_named(kAllFloatTypes, accumulator_.empty() ? type_ : accumulator_, "type");
    given_.sampling.rounding = find_named(kRoundings, rounding_, "rounding");
    if (words_.empty()) words_ = {"canon", "rora", "rola", "pairwise", "kahan"};
    given_.sampling.orders = {};
    for (const std::string& word : words_) {
      if (names_a_file(word))
        throw UserError("a revealed file has one number of ranks, so it cannot grow");
      given_.sampling.orders.add(word);
    }
    choose_points();
    const unsigned cores = share_of_cores(job);
    if (!job.is_first()) return Status::fine;
    output_.check();
    const std::uint64_t most =
        std::max(given_.counts.empty() ? 0 : given_.counts.back(), given_.conditioned_count);
    constexpr std::size_t kArrays = 4;  // the data, and its copies while it is drawn and rounded
    given_.sampling.threads = SamplingMemory::of(given_.sampling, given_.type, most, kArrays)
                                  .choose_threads(static_cast<unsigned>(threads_), cores);
    given_.sampling.run = job.record(seed_);
    return output_.deliver(measure());
  }

 private:
  /// Whether the sweep against `what` is wanted. If not, its options are refused.
  bool sweeps(const std::string& what, std::initializer_list<const char*> own) const {
    if (against_ == what || against_ == "both") return true;
    for (const char* option : own) {
      if (options_.was_given(option))
        throw UserError(fmt::format("{} goes with --against {} or both", option, what));
    }
    return false;
  }

  void choose_points() {
    if (against_ != "n" && against_ != "condition" && against_ != "both")
      throw UserError("--against is n, condition or both");
    if (sweeps("n", {"--dist", "--counts"})) {
      if (given_.distribution.empty())
        throw UserError("--dist needs one of " + distribution_forms());
      std::set<std::uint64_t> counts;
      for (const std::string& text : counts_)
        counts.insert(parse_count(text, {2, kMostLeaves}, "--counts"));
      if (counts.empty()) counts = {10, 30, 100, 300, 1000, 3000, 10'000, 30'000, 100'000};
      given_.counts.assign(counts.begin(), counts.end());
    } else {
      given_.distribution.clear();
    }
    if (sweeps("condition", {"--conditions", "--count"})) {
      std::set<double> conditions;
      for (const std::string& text : conditions_)
        conditions.insert(parse_in_range(text, {1, 1e100, true, true}, "--conditions"));
      given_.conditions = conditions.empty()
                              ? usual_conditions(given_.sampling.accumulator.value_or(given_.type))
                              : std::vector(conditions.begin(), conditions.end());
    }
  }

  [[nodiscard]] GrowthResult measure() const {
    Progress progress("measuring", true);
    GrowthOptions options = given_;
    options.sampling.keep_going = [&](double share) { return progress.keep_going(share); };
    options.draw = [this](const std::string& form, std::uint64_t count, std::uint64_t seed) {
      SampleData data;
      data.distribution = form;
      data.count = count;
      data.type = type_;
      return data.load(seed).problem;
    };
    return growth(options);
  }

  CommandLine options_;
  GrowthOptions given_;
  Output output_;
  std::string against_ = "both";
  std::string type_ = "f64";
  std::string accumulator_;
  std::string rounding_ = "nearest";
  std::vector<std::string> words_;
  std::vector<std::string> counts_;
  std::vector<std::string> conditions_;
  std::uint64_t seed_ = 1;
  std::uint64_t threads_ = 0;
};

}  // namespace

Command growth_command(CommandLine options) {
  return [command = std::make_shared<GrowthCommand>(std::move(options))](const Job& job) {
    return command->run(job);
  };
}

}  // namespace redscope

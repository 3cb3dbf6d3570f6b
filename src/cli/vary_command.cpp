#include <fmt/core.h>

#include "analysis/compare/baseline.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/live_runs.hpp"
#include "src/launch/reruns.hpp"

namespace redscope {
namespace {

class Vary {
 public:
  explicit Vary(CommandLine options) : declared_(options) {
    options_.declare_orders(options);
    options.count("--controls C", controls_, {1, 10'000},
                  "Orders to run twice, to tell noise (default: all)");
    options.count("--min-digits D", min_digits_, {0, 17},
                  "Let a number vary if it keeps this many digits");
    options.flag("--rounding", tries_rounding_,
                 "Also round up, down and toward zero, which reaches the sums within ranks");
    options_.declare(options);
    output_.declare(options);
    options.examples(
        "  redscope vary -- mpirun -np 4 ./app ARGS\n"
        "  redscope vary --file 'out/*.h5' --min-digits 10 -- mpirun -np 4 ./app ARGS\n"
        "  redscope vary --test 'grep -q CONVERGED' -- mpirun -np 4 ./app ARGS");
  }

  Status run(const Job& job) {
    options_.settle(declared_);
    options_.needs_many_orders = !tries_rounding_;
    options_.check_output(output_);
    VaryResult result;
    result.run = job.record(options_.seed);
    result.is_by_test = !options_.selection.test.empty();
    if (declared_.was_given("--min-digits")) result.min_digits = min_digits_;
    measure(result);
    if (!result.obstacle.empty()) output_.pictures.clear();
    const std::optional<std::uint64_t> digits = result.digits();
    const Status status = output_.deliver(std::move(result));
    if (digits && *digits < min_digits_)
      tell(fmt::format("a number keeps {} digits, fewer than --min-digits {}", *digits,
                       min_digits_));
    return status;
  }

 private:
  void measure(VaryResult& result) const {
    LiveRuns runs(options_);
    runs.expect(2 + options_.runs + std::min(controls_, options_.runs));
    Reruns reruns(options_, runs, {options_.ordinary()});
    result.orders = {{"native", std::nullopt, reruns.first_ending()}};
    if (!reruns.obstacle().empty()) return reruns.describe(result);
    Variation variation(reruns.reference());
    try {
      try_orders(reruns, variation, result.orders);
      std::vector<const Reading*> same_ticks;
      for (std::size_t order = 1; order < variation.orders(); ++order) {
        if (result.orders[order].ending.empty()) same_ticks.push_back(&variation.reading(order));
      }
      reruns.learn_clock_effects(variation, same_ticks);
      const auto run_again = [&](std::size_t order) {
        return reruns.run(order == 0 ? options_.ordinary() : options_.perturbing(order - 1))
            .reading;
      };
      variation.settle_doubts(run_again,
                              declared_.was_given("--controls") ? 0 : kMostExtraControls);
      if (tries_rounding_) try_rounding(reruns, variation, result);
    } catch (const Interrupted&) {
      if (variation.orders() == 1) throw;
      result.is_interrupted = true;
    }
    result.found = baseline_of(variation);
    reruns.complete(result.found, output_.json);
    reruns.describe(result);
    const Behaviour ending = variation.behaviour({Spot::Kind::ending});
    result.is_ending_moved = ending.is_moved;
    result.is_ending_noise = ending.is_noise;
    result.is_blind = variation.is_blind();
    result.has_moved = std::ranges::any_of(
        variation.differing(), [&](Spot spot) { return variation.behaviour(spot).is_moved; });
  }

  void try_orders(Reruns& reruns, Variation& variation, std::vector<TriedOrder>& orders) const {
    std::vector<InterposerSettings> runs;
    for (std::uint64_t order = 0; order < options_.runs; ++order)
      runs.insert(runs.end(), order < controls_ ? 2 : 1, options_.perturbing(order));
    reruns.run(runs, [&](std::size_t i, FinishedRun run) {
      if (i > 0 && runs[i].seed == runs[i - 1].seed)
        return variation.add_repeat(variation.orders() - 1, run.reading);
      const std::string ending(reruns.reference().text_in(run.reading, {Spot::Kind::ending}));
      orders.push_back({runs[i].reducer, runs[i].seed, ending, runs[i].keeps_one_tree});
      variation.add_order(std::move(run.reading));
    });
  }

  void try_rounding(Reruns& reruns, Variation& variation, VaryResult& result) const {
    for (const RoundingMode mode : {RoundingMode::up, RoundingMode::down, RoundingMode::zero}) {
      InterposerSettings settings = options_.ordinary();
      settings.rounding = mode;
      const FinishedRun run = reruns.run(settings);
      result.has_own_rounding =
          result.has_own_rounding || (run.seen.conditions && run.seen.conditions->has_own_rounding);
      result.orders.push_back(
          {"native", std::nullopt,
           std::string(reruns.reference().text_in(run.reading, {Spot::Kind::ending})), false,
           mode});
      variation.add_order(reruns.reference().without_printing(run.reading));
    }
  }

  CommandLine declared_;
  RerunOptions options_{"vary"};
  Output output_;
  std::uint64_t controls_ = UINT64_MAX;
  std::uint64_t min_digits_ = 0;
  bool tries_rounding_ = false;
};

}  // namespace

Command vary_command(CommandLine options) {
  return [vary = std::make_shared<Vary>(std::move(options))](const Job& job) {
    return vary->run(job);
  };
}

}  // namespace redscope

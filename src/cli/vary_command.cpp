#include <fmt/core.h>

#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/reruns.hpp"
#include "src/program/output.hpp"

namespace redscope {
namespace {

class Vary {
 public:
  explicit Vary(CommandLine options) : declared_(options) {
    options.count("--controls C", controls_, {1, 10'000},
                  "Orders to run twice, to tell noise (default: all)");
    options_.declare(options);
    output_.declare(options);
    options.count("--min-digits D", min_digits_, {0, 17},
                  "Exit with 1 only if order leaves a number fewer");
    options.examples(
        "  redscope vary -- mpirun -np 4 ./app ARGS\n"
        "  redscope vary --file out.dat --min-digits 10 -- mpirun -np 4 ./app ARGS\n"
        "  redscope vary --test 'grep -q CONVERGED' -- mpirun -np 4 ./app ARGS");
  }

  Status run(const Job& job) {
    output_.check(options_.files);
    const Focus focus = options_.focus();
    VaryResult result;
    result.run = job.record(options_.seed);
    Reruns reruns(options_);
    InterposerSettings native = options_.perturbing(0);
    native.reducer = "native";
    const RunOutcome first = reruns.run(native, 0);
    result.orders = {{"native", std::nullopt, first.ending}};
    result.obstacle = reruns.obstacle(first);
    if (!result.obstacle.empty()) {
      reruns.describe(result);
      return Output{output_.json, {}}.deliver(result);
    }

    Variation variation(first, focus);
    try {
      variation.add_repeat_of_reference(reruns.run(native, share_done(reruns)));
      try_orders(reruns, variation, result.orders);
      const auto run_again = [&](std::size_t order) {
        return reruns.run(order == Variation::kReferenceOrder ? native : options_.perturbing(order),
                          0);
      };
      variation.settle_doubts(run_again,
                              declared_.was_given("--controls") ? 0 : kMostExtraControls);
    } catch (const Interrupted&) {
      if (result.orders.size() == 1) throw;
      result.is_interrupted = true;
    }
    result.is_by_test = focus.is_ending_only;
    if (declared_.was_given("--min-digits")) result.min_digits = min_digits_;
    reruns.describe(result);
    result.add(variation);
    const Status status = output_.deliver(result);
    if (result.digits && result.digits < result.min_digits) {
      tell(fmt::format("order leaves a number {} digits, fewer than --min-digits {}",
                       *result.digits, min_digits_));
    }
    return status;
  }

 private:
  [[nodiscard]] double share_done(const Reruns& reruns) const {
    return static_cast<double>(reruns.count()) /
           static_cast<double>(2 + options_.runs + std::min(controls_, options_.runs));
  }

  void try_orders(Reruns& reruns, Variation& variation, std::vector<TriedOrder>& orders) const {
    for (std::uint64_t order = 0; order < options_.runs; ++order) {
      const InterposerSettings settings = options_.perturbing(order);
      const RunOutcome outcome = reruns.run(settings, share_done(reruns));
      std::optional<Reading> repeat;
      if (order < controls_) repeat = variation.read(reruns.run(settings, share_done(reruns)));
      variation.add_order(variation.read(outcome), repeat);
      orders.push_back({settings.reducer, settings.seed, outcome.ending});
    }
  }

  CommandLine declared_;
  RerunOptions options_;
  Output output_;
  std::uint64_t controls_ = UINT64_MAX;
  std::uint64_t min_digits_ = 0;
};

}  // namespace

Command vary_command(CommandLine options) {
  return [vary = std::make_shared<Vary>(std::move(options))](const Job& job) {
    return vary->run(job);
  };
}

}  // namespace redscope

#include "experiments/cg/sweep.hpp"

#include <nlohmann/json.hpp>

#include "analysis/trees/reducer_file.hpp"
#include "experiments/cg/checked_sum.hpp"
#include "support/progress.hpp"

namespace redscope::cg {
namespace {

/// The ranks agree on Ctrl-C by a message, so they do not look at every iteration.
constexpr std::size_t kIterationsBetweenLooks = 25;

struct Order {
  std::optional<Reducer> reducer;  ///< none for exact dot products
  std::optional<std::uint64_t> seed;
};

std::vector<Order> orders_of(const SweepOptions& sweep) {
  std::vector<Order> orders;
  if (sweep.is_reproducible) orders.emplace_back();
  std::vector<std::string> words = sweep.reducers;
  if (words.empty() && sweep.seeds > 1) words = {"rora"};
  if (words.empty() && orders.empty()) words = {"native"};
  for (const std::string& word : words) {
    const Reducer reducer = reducer_from(word);
    if (!reducer.is_random()) orders.push_back({reducer, std::nullopt});
    for (std::uint64_t i = 0; reducer.is_random() && i < sweep.seeds; ++i) {
      orders.push_back({reducer, sweep.seed + i});
    }
  }
  return orders;
}

const char* name(Ending ending) {
  constexpr std::array kNames{"iterations", "solved", "indefinite", "not_finite"};
  return kNames[static_cast<std::size_t>(ending)];
}

/// One entry of the document's `runs`. `keep_going` is told the share of the iterations done.
Json solve_once(System& system, const SolveOptions& options,
                const std::function<bool(double)>& keep_going) {
  std::vector<double> residuals;
  Json run;
  Iterate iterate;
  double started = MPI_Wtime();
  const auto monitor = [&](const Iterate& v) {
    residuals.push_back(v.residual());
    if (v.number == 0) started = MPI_Wtime();
    const auto most = options.most_iterations();
    if (options.tolerance > 0 && v.residual() <= options.tolerance * residuals[0]) {
      run["ending"] = "tolerance";
    } else if (v.number < most && (v.number + 1) % kIterationsBetweenLooks == 0 &&
               !keep_going(static_cast<double>(v.number) / static_cast<double>(most))) {
      run["ending"] = "interrupted";
    }
    return v.number < most && run.empty();
  };
  try {
    system.start(iterate);
    const Ending ending = conjugate_gradients(system, iterate, monitor);
    const double seconds = MPI_Wtime() - started;
    if (run.empty()) run["ending"] = name(ending);
    run["seconds_per_iteration"] = seconds / std::max(1.0, static_cast<double>(iterate.number));
    if (ending == Ending::stopped || ending == Ending::solved) {
      if (const auto error = system.error(iterate.x)) run["solution_error"] = json_number(*error);
    }
  } catch (const WrongSum& wrong) {
    run = {{"ending", "wrong_sum"}, {"cause", wrong.what()}, {"seconds_per_iteration", 0}};
  }
  run["residuals"] = residuals;
  return run;
}

}  // namespace

void SweepOptions::declare(CommandLine& options) {
  options.heading("Orders");
  options.list("--reducer R,...", reducers, "Solve once under each (default: native)");
  options.count("--seeds K", seeds, {1, 10'000}, "Solves under each random family (default: 1)");
  options.count("--seed S", seed, {}, "The first of them (default: 1)");
  options.flag("--reproducible", is_reproducible, "The same bits on every rank count");
  options.flag("--check-sums", checks_sums, "Check each sum across ranks against the exact one");
}

Json run_sweep(const Job& job, const SolveOptions& solve, const SweepOptions& sweep) {
  std::vector<Order> orders;
  job.together([&] { orders = orders_of(sweep); });
  const Group world = job.world();
  System system(job, world, solve.system());
  Progress progress("solving", job.is_first());

  Json runs = Json::array();
  bool is_going = true;
  const auto keep_going = [&](double share) {
    is_going = progress.keep_going((static_cast<double>(runs.size()) + share) /
                                   static_cast<double>(orders.size()));
    world.broadcast(is_going, 0);
    return is_going;
  };
  for (const auto& [reducer, seed] : orders) {
    if (!runs.empty() && !(is_going && keep_going(0))) break;
    const RankSum sum = reducer ? rank_sum(world, *reducer, seed.value_or(0)) : nullptr;
    system.set_global_sum(sum ? global_sum(sweep.checks_sums ? checked(sum, world) : sum)
                              : nullptr);
    Json run{{"reducer", reducer ? reducer->word() : "reproducible"}};
    if (seed) run["seed"] = json_count(*seed);
    run.update(solve_once(system, solve, keep_going));
    if (is_going || runs.empty()) runs.push_back(std::move(run));
  }

  Json document = new_document("cg", job.record(sweep.seed));
  document["problem"] = solve.json();
  document["sums_checked"] = sweep.checks_sums;
  document["interrupted"] = !is_going;
  document["residuals"] = runs[0]["residuals"];
  document["seconds_per_iteration"] = runs[0]["seconds_per_iteration"];
  document["runs"] = std::move(runs);
  return document;
}

Status status_of_sweep(const Json& document) {
  Status status = document["interrupted"] == true ? Status::inconclusive : Status::fine;
  for (const Json& run : document["runs"]) {
    const Json& ending = run["ending"];
    if (ending == "wrong_sum" || ending == "indefinite" || ending == "not_finite") {
      return Status::finding;
    }
    if (ending == "iterations" && document["problem"].contains("tolerance")) {
      status = Status::inconclusive;
    }
  }
  return status;
}

}  // namespace redscope::cg

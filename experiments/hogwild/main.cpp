#include <fmt/core.h>

#include "analysis/trees/reducer_file.hpp"
#include "experiments/hogwild/hogwild_result.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "experiments/learning/comparison.hpp"
#include "experiments/learning/task_options.hpp"
#include "src/program/cores.hpp"
#include "support/names.hpp"

namespace redscope::learning {
namespace {

/// Fixed, so that the yardsticks are the same on every machine.
constexpr std::size_t kYardstickWorkers = 8;
constexpr std::uint64_t kMostWorkers = 1024;  // a chosen limit

bool spans_ranks(Scheme scheme) { return scheme >= Scheme::sync; }
bool is_simulated(Scheme scheme) {
  return scheme == Scheme::simulated || scheme == Scheme::simulated_atomic;
}

class HogwildCommand {
 public:
  explicit HogwildCommand(const Job& job) : job_(job) {
    options_.text("PROBLEM", data_.problem, "svm (default), completion, cuts or softmax");
    data_.declare(options_);
    options_.list("--terminals A,B,...", data_.terminals,
                  "Of an edge list (default: s and t, or the least and greatest)");
    options_.heading("Schemes");
    options_.list("--scheme S,...", scheme_words_,
                  list_names(kSchemes) + " (default: hogwild; average on several ranks)");
    options_.count("--threads K", threads_, {1, kMostWorkers},
                   "For each rank (default: its share of the cores)");
    options_.count("--runs K", runs_, {1, 1000},
                   "Of each; more than 1 adds the yardsticks (default: 3 for several schemes)");
    options_.count("--seed S", seed_, {},
                   "Picks the start and the order of the examples (default: 1)");
    options_.text("--reducer R", reducer_, "Across ranks (default: native)");
    options_.count("--batch B", batch_, {1, 1'000'000},
                   "A worker's examples in a synchronous step (default: by problem)");
    options_.count("--first M", winners_, {1, static_cast<std::uint64_t>(job.size())},
                   "backup: the gradients that count (default: all but one)");
    options_.list("--workers W,...", workers_, "simulated: up to 1024 (default: 64)");
    options_.count("--delay D", delay_, {0, kMostWorkers - 1},
                   "simulated: the mean staleness (default: workers - 1)");
    output_.declare(options_);
    options_.examples(
        "  redscope-hogwild svm train.libsvm --test test.libsvm --scheme serial,lock,hogwild "
        "--plot svm.svg\n"
        "  redscope-hogwild softmax --scheme simulated --workers 1,16,256,1024 --runs 3\n"
        "  mpirun -np 4 redscope-hogwild completion ratings.csv --scheme sync --reducer exact");
  }

  Status run() {
    if (!parse_or_answer(options_, job_)) return Status::fine;
    check_output(job_, output_, {data_.train, data_.test, reducer_});
    std::vector<Contender> contenders = chosen_contenders();
    task_ = data_.load(job_);
    schedule_ = data_.schedule_for(task_->default_schedule);
    // Each synchronous step adds up the whole model, so a larger model gets a larger batch.
    if (batch_ == 0)
      batch_ = std::max<std::size_t>(
          16, task_->blocks * task_->width / 256 / (1 + task_->support(0).size() * task_->width));
    if (runs_ == 0) runs_ = contenders.size() > 1 ? 3 : 1;
    if (runs_ > 1) add_yardsticks(contenders);

    HogwildResult result;
    result.run = job_.record(seed_);
    result.problem = {data_.problem, data_.source(), task_->description, schedule_};
    result.judged_by = task_->judged_by;
    result.sparsity = sparsity_of(*task_);
    result.threads = threads_;
    result.batch = batch_;
    result.minimum_cut = task_->best_quality;
    compare(job_, contenders, runs_, result);
    return job_.is_first() ? output_.deliver(result) : Status::fine;
  }

 private:
  std::vector<Contender> chosen_contenders() {
    if (scheme_words_.empty() && data_.problem.empty() && job_.size() == 1)
      scheme_words_ = {"hogwild", "serial", "lock", "round-robin", "aig"};
    if (scheme_words_.empty()) scheme_words_ = {job_.size() > 1 ? "average" : "hogwild"};
    if (data_.problem.empty()) data_.problem = "svm";
    if (threads_ == 0) threads_ = share_of_cores(job_);
    warn_of_crowding(job_, static_cast<unsigned>(threads_));
    if (winners_ == 0) winners_ = static_cast<std::uint64_t>(std::max(job_.size() - 1, 1));
    if (workers_.empty())
      workers_ = {std::to_string(options_.was_given("--delay") ? delay_ + 1 : 64)};
    job_.together([&] { reducer_from(reducer_); });

    std::vector<Contender> contenders;
    for (const std::string& word : scheme_words_) {
      const Scheme scheme = find_named(kSchemes, word, "scheme");
      if (!is_simulated(scheme)) {
        contenders.push_back({word, trainer(spans_ranks(scheme), [=, this](std::uint64_t k) {
                                return runner(scheme, k);
                              })});
        continue;
      }
      for (const std::string& text : workers_) {
        const std::uint64_t workers = parse_count(text, {1, kMostWorkers}, "--workers");
        const std::uint64_t delay = options_.was_given("--delay") ? delay_ : workers - 1;
        if (delay >= workers)
          throw UserError(
              fmt::format("{} workers have a --delay of at most {}", workers, workers - 1));
        const auto simulate = [=, this](std::uint64_t k) {
          return simulation(delay, scheme == Scheme::simulated, seed_ + k);
        };
        contenders.push_back(
            {fmt::format("{} {}", word, workers), trainer(false, simulate), Role::simulated});
      }
    }
    return contenders;
  }

  [[nodiscard]] EpochRunner runner(Scheme scheme, std::uint64_t repetition) const {
    if (!spans_ranks(scheme)) {
      return [=, threads = threads_](const Epoch& epoch) {
        return run_on_threads(epoch, scheme, threads);
      };
    }
    const Group world = job_.world();
    const SyncSettings settings{reducer_from(reducer_), seed_ + repetition, batch_};
    if (scheme == Scheme::average) return averaging(world, settings, threads_);
    return synchronous(*task_, world, settings, scheme == Scheme::backup ? winners_ : world.size());
  }

  /// All repetitions take the examples in the same order, unless `varies_seed`.
  [[nodiscard]] std::function<Outcome(std::uint64_t)> trainer(
      bool on_all_ranks, const std::function<EpochRunner(std::uint64_t)>& make_runner,
      bool varies_seed = false) const {
    return [=, this](std::uint64_t k) {
      if (!on_all_ranks && !job_.is_first()) return Outcome{};
      return train(*task_, schedule_, {seed_, seed_ + (varies_seed ? k : 0)}, make_runner(k));
    };
  }

  void add_yardsticks(std::vector<Contender>& contenders) const {
    const auto under = [this](const char* reducer) {
      return [=, this](std::uint64_t k) {
        return synchronous_in_one_process(*task_, kYardstickWorkers,
                                          {Reducer::named(reducer), seed_ + k, batch_});
      };
    };
    contenders.push_back({"sync, random trees", trainer(false, under("rora")), Role::trees});
    contenders.push_back({"sync, other seeds", trainer(false, under("canon"), true), Role::seeds});
  }

  const Job& job_;
  CommandLine options_{"redscope-hogwild",
                       "Trains with and without locks, beside the noise of reduction order."};
  TaskOptions data_;
  Output output_;
  std::vector<std::string> scheme_words_;
  std::vector<std::string> workers_;
  std::string reducer_ = "native";
  std::uint64_t threads_ = 0;
  std::uint64_t runs_ = 0;
  std::uint64_t seed_ = 1;
  std::uint64_t batch_ = 0;
  std::uint64_t winners_ = 0;
  std::uint64_t delay_ = 0;

  std::unique_ptr<Task> task_;
  Schedule schedule_;
};

}  // namespace
}  // namespace redscope::learning

int main(int argc, char** argv) {
  return redscope::run_program(argc, argv, [](const redscope::Job& job) {
    return redscope::learning::HogwildCommand(job).run();
  });
}

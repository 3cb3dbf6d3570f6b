#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "analysis/trees/reducer_file.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "experiments/hogwild/sparsity.hpp"
#include "experiments/learning/comparison.hpp"
#include "experiments/learning/task_options.hpp"
#include "src/program/cores.hpp"
#include "support/names.hpp"

namespace redscope::learning {
namespace {

constexpr std::size_t kYardstickWorkers = 8;
constexpr std::uint64_t kMostWorkers = 1024;

bool spans_ranks(Scheme scheme) { return scheme >= Scheme::sync; }
bool is_simulated(Scheme scheme) {
  return scheme == Scheme::simulated || scheme == Scheme::simulated_atomic;
}

class Hogwild {
 public:
  explicit Hogwild(const Job& job) : job_(job) {
    options_.text("PROBLEM", data_.problem, "svm (default), completion, cuts or softmax");
    data_.declare(options_);
    options_.list("--terminals A,B,...", data_.terminals,
                  "Of an edge list (default: s and t, or the least and greatest)");
    options_.heading("Schemes");
    options_.list("--scheme S,...", words_,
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
    options_.count("--first M", first_, {1, static_cast<std::uint64_t>(job.size())},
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
    schedule_ = data_.schedule_for(task_->usual);
    if (batch_ == 0)
      batch_ = std::max<std::size_t>(
          16, task_->blocks * task_->width / 256 / (1 + task_->support(0).size() * task_->width));
    if (runs_ == 0) runs_ = contenders.size() > 1 ? 3 : 1;
    if (runs_ > 1) add_yardsticks(contenders);

    Json document = new_document("hogwild", job_.record(seed_));
    const Sparsity sparsity = sparsity_of(*task_);
    document["problem"] = {{"name", data_.problem},
                           {"source", data_.source()},
                           {"description", task_->description},
                           {"epochs", schedule_.epochs},
                           {"step", schedule_.step},
                           {"decay", schedule_.decay}};
    document["sparsity"] = {
        {"omega", sparsity.omega}, {"delta", sparsity.delta}, {"rho_at_least", sparsity.rho}};
    document["threads"] = threads_;
    document["batch"] = batch_;
    if (task_->best_quality) document["minimum_cut"] = *task_->best_quality;
    compare(job_, contenders, runs_, task_->quality_key, document);
    if (!job_.is_first()) return Status::fine;
    output_.deliver(document);
    return status_of_comparison(document);
  }

 private:
  std::vector<Contender> chosen_contenders() {
    if (words_.empty() && data_.problem.empty() && job_.size() == 1)
      words_ = {"hogwild", "serial", "lock", "round-robin", "aig"};
    if (words_.empty()) words_ = {job_.size() > 1 ? "average" : "hogwild"};
    if (data_.problem.empty()) data_.problem = "svm";
    if (threads_ == 0) threads_ = share_of_cores(job_);
    warn_of_crowding(job_, static_cast<unsigned>(threads_));
    if (first_ == 0) first_ = static_cast<std::uint64_t>(std::max(job_.size() - 1, 1));
    if (workers_.empty())
      workers_ = {std::to_string(options_.was_given("--delay") ? delay_ + 1 : 64)};
    job_.together([&] { reducer_from(reducer_); });

    std::vector<Contender> contenders;
    for (const std::string& word : words_) {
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
            {fmt::format("{} {}", word, workers), trainer(false, simulate), "simulated"});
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
    return synchronous(*task_, world, settings, scheme == Scheme::backup ? first_ : world.size());
  }

  /// Repetitions share their order of the examples, unless it is what `varies_seed`.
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
        return synchronous_alone(*task_, kYardstickWorkers,
                                 {Reducer::named(reducer), seed_ + k, batch_});
      };
    };
    contenders.push_back({"sync, random trees", trainer(false, under("rora")), "trees"});
    contenders.push_back({"sync, other seeds", trainer(false, under("canon"), true), "seeds"});
  }

  const Job& job_;
  CommandLine options_{"redscope-hogwild",
                       "Trains with and without locks, beside the noise of reduction order."};
  TaskOptions data_;
  Output output_;
  std::vector<std::string> words_;
  std::vector<std::string> workers_;
  std::string reducer_ = "native";
  std::uint64_t threads_ = 0;
  std::uint64_t runs_ = 0;
  std::uint64_t seed_ = 1;
  std::uint64_t batch_ = 0;
  std::uint64_t first_ = 0;
  std::uint64_t delay_ = 0;

  std::unique_ptr<Task> task_;
  Schedule schedule_;
};

}  // namespace
}  // namespace redscope::learning

int main(int argc, char** argv) {
  return redscope::run_program(
      argc, argv, [](const redscope::Job& job) { return redscope::learning::Hogwild(job).run(); });
}

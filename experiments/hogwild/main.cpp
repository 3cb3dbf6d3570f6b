#include <fmt/core.h>

#include <set>

#include "analysis/trees/reducer_file.hpp"
#include "experiments/hogwild/hogwild_result.hpp"
#include "experiments/hogwild/schemes.hpp"
#include "experiments/learning/comparison.hpp"
#include "experiments/learning/task_options.hpp"
#include "src/program/cores.hpp"
#include "support/memory_limit.hpp"
#include "support/names.hpp"

namespace redscope::learning {
namespace {

constexpr std::uint64_t kMostWorkers = 1024;  // a chosen limit
constexpr double kDefaultPause = 0.005;
constexpr std::uint64_t kLeastYardstickSteps = 8;  // in an epoch; a chosen number

bool is_simulated(Scheme scheme) {
  return scheme == Scheme::simulated || scheme == Scheme::simulated_atomic;
}

class HogwildCommand {
 public:
  explicit HogwildCommand(const Job& job) : job_(job) {
    options_.text("PROBLEM", data_.problem, "svm (default), completion, cuts, softmax or mlp");
    data_.declare(options_);
    options_.list("--terminals A,B,...", data_.terminals,
                  "Of an edge list (default: s and t, or the least and greatest)");
    options_.count("--hidden H", data_.hidden, {1, kMostHiddenUnits},
                   "mlp: hidden units (default: 32)");
    options_.heading("Schemes");
    options_.list("--scheme S,...", scheme_words_,
                  list_names(kSchemes) + " (default: hogwild; average on several ranks)");
    options_.list(
        "--threads K,...", thread_words_,
        "For each rank; several give time against threads (default: its share of the cores)");
    repetition_.declare(options_, "for several schemes");
    options_.text("--reducer R", reducer_, "Across ranks (default: native)");
    options_.count("--batch B", batch_, {1, 1'000'000},
                   "A worker's examples in a synchronous step (default: by problem)");
    options_.count("--first M", winners_, {1, static_cast<std::uint64_t>(job.size())},
                   "backup: the gradients that count (default: all but one)");
    options_.list("--workers W,...", workers_, "simulated: up to 1024 (default: 64)");
    options_.count("--delay D", delay_, {0, kMostWorkers - 1},
                   "simulated: the mean staleness (default: workers - 1)");
    options_.text(
        "--stragglers KIND", stragglers_,
        "sync and backup: the ranks that pause in a step: " + list_names(all_values<LateRanks>()));
    options_.real("--pause SECONDS", stalling_.seconds, {.below = 3600},
                  "Of a straggler (default: 0.005)");
    options_.needs("--stragglers", {"--pause"});
    output_.declare(options_);
    options_.examples(
        "  redscope-hogwild svm train.libsvm --test test.libsvm --scheme serial,lock,hogwild "
        "--plot svm.svg\n"
        "  redscope-hogwild softmax --scheme simulated --workers 1,16,256,1024 --runs 3\n"
        "  redscope-hogwild svm --threads 1,2,4,8 --repeats 5 --plot threads.svg\n"
        "  mpirun -np 4 redscope-hogwild mlp --stragglers random --repeats 5\n"
        "  mpirun -np 4 redscope-hogwild completion ratings.csv --scheme sync --reducer exact");
  }

  Status run() {
    if (!parse_or_answer(options_, job_)) return Status::fine;
    check_output(job_, output_, {data_.train, data_.test, reducer_});
    choose_contenders();
    task_ = data_.load(job_);
    schedule_ = data_.schedule_for(task_->default_schedule);
    // Each synchronous step adds up the whole model, so a larger model gets a larger batch.
    if (batch_ == 0)
      batch_ = std::max<std::size_t>(
          16, task_->blocks * task_->width / 256 / (1 + task_->support(0).size() * task_->width));
    if (repetition_.runs == 0) repetition_.runs = contenders_.size() > 1 ? 3 : 1;

    HogwildResult result;
    if (repetition_.runs > 1) {
      result.yardstick_workers = most_workers_;
      result.yardstick_batch = yardstick_batch();
      add_yardsticks();
    }
    result.run = job_.record(repetition_.seed);
    result.problem = {data_.problem, data_.source(), task_->description, schedule_};
    result.judged_by = task_->judged_by;
    result.sparsity = sparsity_of(*task_);
    result.threads = *threads_.rbegin();
    result.cores = share_of_cores(job_);
    result.stalling = stalling_;
    result.batch = batch_;
    result.minimum_cut = task_->best_quality;
    compare(job_, contenders_, repetition_, result);
    return job_.is_first() ? output_.deliver(result) : Status::fine;
  }

 private:
  /// Makes the runner of one run, given the seed of its trees, delays and stragglers.
  using MakeRunner = std::function<EpochRunner(std::uint64_t)>;

  void choose_contenders() {
    for (const std::string& word : thread_words_)
      threads_.insert(parse_count(word, {1, kMostWorkers}, "--threads"));
    if (threads_.empty()) threads_ = {share_of_cores(job_)};
    warn_of_crowding(job_, static_cast<unsigned>(*threads_.rbegin()));
    stalling_.who = find_named(all_values<LateRanks>(), stragglers_, "kind of stragglers");
    const bool has_stragglers = stalling_.who != LateRanks::none;
    if (has_stragglers && job_.size() == 1) throw UserError("--stragglers needs two ranks or more");
    if (stalling_.seconds == 0 && has_stragglers) stalling_.seconds = kDefaultPause;
    if (scheme_words_.empty()) scheme_words_ = default_schemes();
    if (data_.problem.empty()) data_.problem = "svm";
    if (winners_ == 0) winners_ = static_cast<std::uint64_t>(std::max(job_.size() - 1, 1));
    if (workers_.empty())
      workers_ = {std::to_string(options_.was_given("--delay") ? delay_ + 1 : 64)};
    job_.together([&] { reducer_from(reducer_); });

    for (const std::string& word : scheme_words_) {
      const Scheme scheme = find_named(kSchemes, word, "scheme");
      if (scheme == Scheme::sync || scheme == Scheme::backup) {
        add_synchronous(word, scheme, stalling_);
      } else if (has_stragglers) {
        throw UserError("--stragglers is for the schemes sync and backup, not for " + word);
      } else if (is_simulated(scheme)) {
        add_simulated(word, scheme);
      } else {
        add_threaded(word, scheme);
      }
    }
    if (has_stragglers) add_synchronous("sync, no stragglers", Scheme::sync, {});
    if (threads_.size() > 1 &&
        std::ranges::none_of(contenders_, [](const Contender& c) { return c.trainer.threads > 0; }))
      throw UserError("several counts of --threads need a scheme that runs on threads");
  }

  [[nodiscard]] std::vector<std::string> default_schemes() const {
    if (stalling_.who != LateRanks::none) return {"sync", "backup"};
    if (job_.size() > 1) return {"average"};
    if (threads_.size() > 1)
      return {"hogwild", "serial", "lock", "round-robin", "aig", "hogwild-atomic"};
    if (data_.problem.empty()) return {"hogwild", "serial", "lock", "round-robin", "aig"};
    return {"hogwild"};
  }

  void add_threaded(const std::string& word, Scheme scheme) {
    const bool is_averaged = scheme == Scheme::average;
    for (const std::uint64_t threads :
         scheme == Scheme::serial ? std::set<std::uint64_t>{0} : threads_) {
      const std::string name =
          threads > 0 && threads_.size() > 1 ? fmt::format("{} {}", word, threads) : word;
      const auto ranks = static_cast<std::uint64_t>(is_averaged ? job_.size() : 1);
      add({name, Role::contender, word, threads}, threads * ranks, is_averaged,
          [=, this](std::uint64_t seed) -> EpochRunner {
            if (is_averaged)
              return averaging(job_.world(), {reducer_from(reducer_), seed, batch_}, threads);
            return [=](const Epoch& epoch) { return run_on_threads(epoch, scheme, threads); };
          });
    }
  }

  void add_simulated(const std::string& word, Scheme scheme) {
    for (const std::string& text : workers_) {
      const std::uint64_t workers = parse_count(text, {1, kMostWorkers}, "--workers");
      const std::uint64_t delay = options_.was_given("--delay") ? delay_ : workers - 1;
      if (delay >= workers)
        throw UserError(
            fmt::format("{} workers have a --delay of at most {}", workers, workers - 1));
      add({fmt::format("{} {}", word, workers), Role::simulated, word}, workers, false,
          [=](std::uint64_t seed) { return simulation(delay, scheme == Scheme::simulated, seed); });
    }
  }

  void add_synchronous(const std::string& label, Scheme scheme, const Stalling& stalling) {
    const auto ranks = static_cast<std::uint64_t>(job_.size());
    add({label, Role::contender, std::string(name(scheme))}, ranks, true,
        [=, this](std::uint64_t seed) {
          return synchronous(*task_, job_.world(), {reducer_from(reducer_), seed, batch_},
                             scheme == Scheme::backup ? winners_ : ranks, stalling);
        });
    if (stalling.who == LateRanks::none) return;
    contenders_.back().run = [=, run = contenders_.back().run](std::uint64_t seed,
                                                               std::uint64_t k) {
      Outcome outcome = run(seed, k);
      outcome.delay = stalling.seconds;
      return outcome;
    };
  }

  /// More workers than ranks share out smaller batches: were an epoch one step, the order of the
  /// examples would not matter.
  [[nodiscard]] std::uint64_t yardstick_batch() const {
    if (options_.was_given("--batch") || most_workers_ <= static_cast<std::uint64_t>(job_.size()))
      return batch_;
    return std::clamp<std::uint64_t>(task_->examples / kLeastYardstickSteps / most_workers_, 1,
                                     batch_);
  }

  void add_yardsticks() {
    job_.together([&] {
      require_memory(
          static_cast<double>(most_workers_ * task_->blocks * task_->width * sizeof(float)),
          fmt::format("the yardsticks' {} workers, which --runs 1 leaves out,", most_workers_));
    });
    const auto under = [this](const char* reducer) {
      return [=, this](std::uint64_t seed) {
        return synchronous_in_one_process(*task_, most_workers_,
                                          {Reducer::named(reducer), seed, yardstick_batch()});
      };
    };
    add({"sync, random trees", Role::trees}, most_workers_, false, under("rora"));
    add({"sync, other seeds", Role::seeds}, most_workers_, false, under("canon"));
  }

  /// The runs of one seed take the examples in the same order, but for the yardstick of seeds.
  void add(const Trainer& trainer, std::uint64_t workers, bool on_all_ranks,
           const MakeRunner& make_runner) {
    most_workers_ = std::max(most_workers_, workers);
    const bool varies_seed = trainer.role == Role::seeds;
    contenders_.push_back({trainer, [=, this](std::uint64_t seed, std::uint64_t k) {
                             if (!on_all_ranks && !job_.is_first()) return Outcome{};
                             return train(*task_, schedule_, {seed, seed + (varies_seed ? k : 0)},
                                          make_runner(seed + k));
                           }});
  }

  const Job& job_;
  CommandLine options_{"redscope-hogwild",
                       "Trains with and without locks, beside the noise of reduction order."};
  TaskOptions data_;
  Output output_;
  std::vector<std::string> scheme_words_;
  std::vector<std::string> workers_;
  std::string reducer_ = "native";
  std::vector<std::string> thread_words_;
  std::string stragglers_ = "none";
  Stalling stalling_;
  Repetition repetition_;
  std::uint64_t batch_ = 0;
  std::uint64_t winners_ = 0;
  std::uint64_t delay_ = 0;

  std::set<std::uint64_t> threads_;
  std::vector<Contender> contenders_;
  std::uint64_t most_workers_ = 1;  // that any contender has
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

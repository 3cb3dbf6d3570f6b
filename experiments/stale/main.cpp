#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "analysis/trees/reducer_file.hpp"
#include "experiments/learning/comparison.hpp"
#include "experiments/learning/planted.hpp"
#include "experiments/learning/task_options.hpp"
#include "experiments/stale/stale_result.hpp"
#include "experiments/stale/worker.hpp"
#include "plots/wording.hpp"
#include "support/memory_limit.hpp"
#include "support/names.hpp"

namespace redscope::learning {
namespace {

constexpr std::size_t kTopWords = 10;  // chosen to fit a line
constexpr double kMostCells = 1e9;     // keeps a message's length within MPI's int
constexpr double kMostClocks = 1e6;    // a chosen limit: the result saves a score for each

/// Each topic's commonest words.
std::vector<std::vector<std::string>> top_words(const Model& table, std::size_t topics,
                                                const std::vector<std::string>& vocabulary) {
  std::vector<std::size_t> words(table.size() / topics - 1);
  std::vector<std::vector<std::string>> all(topics);
  for (std::size_t topic = 0; topic < topics; ++topic) {
    std::iota(words.begin(), words.end(), 0);
    std::ranges::stable_sort(words, std::greater{},
                             [&](std::size_t word) { return table[word * topics + topic]; });
    for (const std::size_t word : std::span(words).first(std::min(kTopWords, words.size()))) {
      if (table[word * topics + topic] > 0)
        all[topic].push_back(vocabulary.empty() ? std::to_string(word + 1) : vocabulary[word]);
    }
  }
  return all;
}

class StaleCommand {
 public:
  explicit StaleCommand(const Job& job) : job_(job) {
    data_.problem = "lda";
    options_.text("PROBLEM", data_.problem, "lda (default) or completion");
    data_.declare(options_);
    options_.count("--topics K", lda_.topics, {2, 10'000},
                   "lda (default: 20; 10 for generated data)");
    options_.text("--vocab FILE", vocabulary_path_, "lda: a word on each line");
    options_.heading("Clocks");
    options_.count("--slack S", clocking_.slack, {0, 1000},
                   "The clocks that a read may lack (default: 0)");
    options_.real("--wpc W", clocking_.wpc, {}, "Work per clock, in passes (default: 1)");
    options_.text("--stragglers KIND", stragglers_, list_names(all_values<Stragglers>()));
    options_.real("--delay SECONDS", clocking_.delay, {.below = 3600},
                  "A straggler's sleep or slot (default: two passes)");
    options_.text("--experiment NAME", experiment_word_, list_names(all_values<Experiment>()));
    repetition_.declare(options_, "in an experiment");
    options_.text("--reducer R", reducer_, "Merges the updates at slack 0 (default: native)");
    options_.needs("--stragglers", {"--delay"});
    output_.declare(options_);
    options_.examples(
        "  mpirun -np 4 redscope-stale lda ap.docword.gz --vocab ap.vocab --slack 2\n"
        "  mpirun -np 4 redscope-stale lda --experiment stragglers --plot stragglers.svg");
  }

  Status run() {
    if (!parse_or_answer(options_, job_)) return Status::fine;
    check_output(job_, output_, {data_.train, data_.test, vocabulary_path_, reducer_});
    clocking_.stragglers = find_named(all_values<Stragglers>(), stragglers_, "kind of stragglers");
    if (!experiment_word_.empty())
      experiment_ = find_named(all_values<Experiment>(), experiment_word_, "experiment");
    if (repetition_.runs == 0) repetition_.runs = experiment_ ? 3 : 1;
    load();

    StaleResult result;
    result.run = job_.record(repetition_.seed);
    result.problem = {data_.problem, data_.source(), description_, {schedule_.epochs}};
    result.judged_by = task_ ? task_->judged_by : Quality::final_log_likelihood;
    result.experiment = experiment_;
    if (repetition_.runs > 1) result.yardstick_workers = static_cast<std::uint64_t>(job_.size());
    const Model first_model = compare(job_, contenders(), repetition_, result);
    if (!job_.is_first()) return Status::fine;
    result.stragglers = clocking_.stragglers;  // which an experiment may have chosen
    result.max_staleness = static_cast<std::uint64_t>(result.first_run().max_staleness.value_or(0));
    result.bytes_sent = static_cast<std::uint64_t>(result.first_run().bytes_sent.value_or(0));
    if (!task_) result.top_words = top_words(first_model, lda_.topics, vocabulary_);
    return output_.deliver(result);
  }

 private:
  void load() {
    if (data_.problem != "lda" && data_.problem != "completion") {
      throw UserError(
          fmt::format("there is no problem \"{}\"; choose from lda, completion", data_.problem));
    }
    data_.require_files(job_);
    if (data_.problem == "completion") task_ = data_.load(job_);
    job_.together([&] {
      reducer_from(reducer_);
      if (!task_) load_corpus();
      const double cells = static_cast<double>(task_ ? task_->blocks * task_->width
                                                     : (corpus_.words + 1) * lda_.topics);
      if (cells > kMostCells)
        throw UserError("the table would have more than the limit of 1e9 values");
      // An allowance of 8 copies of the table, and an unconfirmed batch for each slack.
      require_memory(4 * cells * static_cast<double>(8 + clocking_.slack) * job_.ranks_on_node(),
                     "the table");
    });
    if (task_) description_ = task_->description;
    schedule_ =
        data_.schedule_for(task_ ? Schedule{60, 0.03, 0.97} : Schedule{experiment_ ? 40U : 200U});
    if (static_cast<double>(schedule_.epochs) / clocking_.wpc > kMostClocks) {
      throw UserError("--epochs over --wpc is more than the limit of a million clocks");
    }
  }

  void load_corpus() {
    if (!data_.test.empty()) throw UserError("lda takes no --test");
    if (data_.size > kMostTokens / kPlantedLength)
      throw UserError(
          fmt::format("lda generates at most {} documents", kMostTokens / kPlantedLength));
    if (lda_.topics == 0) lda_.topics = data_.train.empty() ? kPlantedTopics : 20;
    const auto require_room = [&](std::size_t documents, std::size_t tokens) {
      // Every rank holds all words. A token's topic and a document's counts are on only one rank.
      const double whole = 4 * static_cast<double>(tokens) + 40 * static_cast<double>(documents);
      const auto dealt = static_cast<double>(2 * tokens + (4 * lda_.topics + 96) * documents);
      require_memory((whole + dealt / job_.size()) * job_.ranks_on_node(), "the corpus");
    };
    if (data_.train.empty()) {
      const std::size_t documents = data_.size > 0 ? data_.size : 2000;
      require_room(documents, documents * kPlantedLength);
      corpus_ = planted_corpus(documents);
    } else {
      corpus_ = read_corpus(data_.train, require_room);
    }
    if (!vocabulary_path_.empty()) vocabulary_ = read_vocabulary(vocabulary_path_, corpus_.words);
    std::size_t tokens = 0;
    for (const auto& document : corpus_.documents) tokens += document.size();
    description_ = fmt::format(
        "{} with {} of {}; {}", counted(corpus_.documents.size(), "document"),
        counted(tokens, "token"), counted(corpus_.words, "word"), counted(lda_.topics, "topic"));
  }

  [[nodiscard]] Outcome train(const Clocking& clocking, std::uint64_t passes,
                              const std::string& reducer, Seeds seeds,
                              std::uint64_t tree_seed) const {
    const Group world = job_.world();
    const auto run = [&](const auto& worker) {
      return run_clocks(world, *worker, clocking, passes, reducer_from(reducer), tree_seed);
    };
    Outcome outcome = task_ ? run(sgd_worker(*task_, schedule_, world, seeds))
                            : run(lda_worker(corpus_, lda_, world, seeds.sampling));
    const double score = outcome.progress.score.back();
    outcome.quality = task_ ? task_->quality(outcome.model) : score;
    // SGD has diverged if its loss has tripled: a chosen threshold.
    outcome.has_diverged =
        !std::isfinite(outcome.quality) || (task_ && !(score < 3 * outcome.progress.score[0]));
    return outcome;
  }

  std::vector<Contender> contenders() {
    const bool has_delays =
        clocking_.stragglers != Stragglers::none || experiment_ == Experiment::stragglers;
    const Seeds first{repetition_.seed, repetition_.seed};
    const double pass_seconds = has_delays ? train({}, 4, "native", first, 0).seconds() / 4 : 0;
    if (clocking_.stragglers == Stragglers::none) clocking_.delay = 0;
    if (clocking_.stragglers != Stragglers::none && clocking_.delay == 0)
      clocking_.delay = 2 * pass_seconds;
    const std::vector<Clocking> clockings =
        experiment_ ? clockings_of(*experiment_, clocking_, pass_seconds)
                    : beside_baselines(clocking_, repetition_.repeats > 1);
    clocking_.stragglers = clockings[0].stragglers;

    const std::uint64_t passes = schedule_.epochs;
    std::vector<Contender> all;
    for (const Clocking& clocking : clockings) {
      all.push_back({{describe(clocking)}, [=, this](std::uint64_t seed, std::uint64_t k) {
                       return train(clocking, passes, reducer_, {seed, seed}, seed + k);
                     }});
    }
    if (repetition_.runs == 1) return all;
    const Clocking bulk{0, clockings[0].wpc};  // as many reductions as the run has clocks
    all.push_back({{describe(bulk) + ", random trees", Role::trees},
                   [=, this](std::uint64_t seed, std::uint64_t k) {
                     return train(bulk, passes, "rora", {seed, seed}, seed + k);
                   }});
    all.push_back({{describe(bulk) + ", other seeds", Role::seeds},
                   [=, this](std::uint64_t seed, std::uint64_t k) {
                     return train(bulk, passes, "exact", {seed, seed + k}, seed);
                   }});
    return all;
  }

  const Job& job_;
  CommandLine options_{"redscope-stale",
                       "Trains on a parameter table with bounded staleness: BSP, A-BSP and SSP."};
  TaskOptions data_;
  LdaSettings lda_;
  Clocking clocking_;
  Output output_;
  std::string vocabulary_path_;
  std::string stragglers_ = "none";
  std::string experiment_word_;
  std::string reducer_ = "native";
  Repetition repetition_;

  std::optional<Experiment> experiment_;
  std::unique_ptr<Task> task_;  // null for LDA
  Corpus corpus_;
  std::vector<std::string> vocabulary_;
  std::string description_;
  Schedule schedule_;
};

}  // namespace
}  // namespace redscope::learning

int main(int argc, char** argv) {
  return redscope::run_program(argc, argv, [](const redscope::Job& job) {
    return redscope::learning::StaleCommand(job).run();
  });
}

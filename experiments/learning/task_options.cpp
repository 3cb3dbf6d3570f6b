#include "experiments/learning/task_options.hpp"

#include <fmt/core.h>

#include "experiments/learning/planted.hpp"
#include "support/memory_limit.hpp"
#include "support/user_error.hpp"

namespace redscope::learning {
namespace {

bool is_held_out(std::size_t example) { return example % 10 == 9; }

void require_enough(std::size_t count) {
  if (count < 10) throw UserError("fewer than 10 examples leave none to test; give --test FILE");
}

Split<Examples> held_out(const Examples& all) {
  require_enough(all.labels.size());
  Split<Examples> split;
  for (std::size_t example = 0; example < all.labels.size(); ++example) {
    Examples& part = is_held_out(example) ? split.test : split.train;
    for (std::size_t i = all.starts[example]; i < all.starts[example + 1]; ++i)
      part.add(all.features[i], all.values[i]);
    part.finish_example(all.labels[example]);
  }
  return split;
}

Split<std::vector<Rating>> held_out(const std::vector<Rating>& all) {
  require_enough(all.size());
  Split<std::vector<Rating>> split;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::vector<Rating>& part = is_held_out(i) ? split.test : split.train;
    part.push_back(all[i]);
  }
  return split;
}

template <class Generate, class Read>
auto split_of(const TaskOptions& given, std::size_t default_size, Generate generate, Read read) {
  if (given.train.empty()) return held_out(generate(given.size > 0 ? given.size : default_size));
  auto train = read(given.train);
  if (given.test.empty()) return held_out(train);
  return Split<decltype(train)>{std::move(train), read(given.test)};
}

std::unique_ptr<Task> task_of(const TaskOptions& given) {
  const auto regulariser = [&](double fallback) {
    return given.regulariser < 0 ? fallback : given.regulariser;
  };
  if (given.problem == "svm") {
    return svm_task(split_of(given, 20'000, planted_words, read_examples), regulariser(0.5));
  }
  if (given.problem == "softmax")
    return softmax_task(split_of(given, 10'000, planted_images, read_examples));
  if (given.problem == "mlp") {
    return network_task(split_of(given, 10'000, planted_mirror_images, read_examples),
                        given.hidden);
  }
  if (given.problem == "cuts") {
    if (!given.test.empty()) throw UserError("cuts takes no --test");
    return cuts_task(given.train.empty()
                         ? graph_of(planted_disc(given.size > 0 ? given.size : 2500))
                         : read_graph(given.train, given.terminals));
  }
  if (given.problem != "completion") {
    throw UserError(
        fmt::format("there is no problem \"{}\"; choose from svm, completion, cuts, softmax, mlp",
                    given.problem));
  }
  const auto generate = [&](std::size_t count) { return planted_ratings(count, given.data_seed); };
  Names rows;
  Names columns;
  const auto read = [&](const std::string& path) { return read_ratings(path, rows, columns); };
  return completion_task(split_of(given, 50'000, generate, read), given.rank,
                         regulariser(given.train.empty() ? 3 : 10));
}

}  // namespace

void TaskOptions::declare(CommandLine& options) {
  options.text("TRAIN", train, "The data (default: generated, with a planted answer)");
  options.text("--test FILE", test, "The test data (default: every tenth example is held out)");
  options.count("--generate N", size, {100, 100'000'000},
                "Examples, pixels or documents to generate");
  options.count("--rank K", rank, {1, 1000}, "Of the completed matrix (default: 15)");
  options.real("--regulariser L", regulariser, {.includes_lower = true},
               "(default: 0.5 for svm, 10 for completion)");
  options.count("--epochs E", schedule.epochs, {1, 100'000},
                "Passes over the data (default: by problem)");
  options.real("--step S", schedule.step, {}, "The first step size (default: by problem and data)");
  options.real("--decay D", schedule.decay, {.below = 1, .includes_upper = true},
               "Of the step, in each epoch");
  options.excludes("--generate", {"TRAIN"});
  options.needs("TRAIN", {"--test"});
}

void TaskOptions::require_files(const Job& job) const {
  if (job.size() > 1 && (train == "-" || test == "-")) {
    throw UserError("every rank reads the data, so it cannot be standard input");
  }
}

std::unique_ptr<Task> TaskOptions::load(const Job& job) const {
  require_files(job);
  std::unique_ptr<Task> task;
  job.together([&] {
    // Rough sizes of a generated rating, and of an example with some dozens of features.
    const double bytes_each = problem == "completion" ? 64 : 1200;
    require_memory(static_cast<double>(size) * bytes_each * job.ranks_on_node(),
                   "the generated problem");
    task = task_of(*this);
  });
  return task;
}

Schedule TaskOptions::schedule_for(const Schedule& defaults) const {
  return {schedule.epochs > 0 ? schedule.epochs : defaults.epochs,
          schedule.step > 0 ? schedule.step : defaults.step,
          schedule.decay > 0 ? schedule.decay : defaults.decay};
}

}  // namespace redscope::learning

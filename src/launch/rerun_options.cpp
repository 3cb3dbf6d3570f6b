#include "src/launch/rerun_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/trees/reducer_file.hpp"
#include "src/input/fields/raw_arrays.hpp"
#include "src/launch/kept_runs.hpp"
#include "src/launch/named_files.hpp"
#include "src/program/raw_options.hpp"
#include "support/characters.hpp"
#include "support/patterns.hpp"

namespace redscope {

void RerunOptions::declare_orders(CommandLine& options) {
  options.count("--runs K", runs, {2, 10'000}, "Orders to try (default: 8)");
  options.text("--reducer R", reducer, "Where the orders come from (default: rora)");
  options.count("--seed S", seed, {0, kDigestMask}, "The first order's seed (default: 1)");
  options.count("--jobs N", jobs, {1, 1000}, "Runs at a time");
}

void RerunOptions::declare_folders(CommandLine& options) {
  options.heading("Where it runs (each time in a copy of this folder)");
  options.text("--run-in DIR", run_in, "Make the copies here (default: beside this folder)");
  options.texts("--write-through PATH", written_through,
                "Let the runs change this file or folder itself; it is not compared");
}

void RerunOptions::declare_launch(CommandLine& options) {
  options.rest("COMMAND", command, "The whole launch line, after --");
  options.count("--timeout SECONDS", timeout, {1, 10'000'000},
                "For a run (default: 10 times the first of its setting, plus 10)");
  declare_folders(options);
}

std::vector<std::string> RerunOptions::launch_options() const {
  std::vector<std::string> words;
  if (timeout > 0) words.insert(words.end(), {"--timeout", std::to_string(timeout)});
  if (!run_in.empty()) words.insert(words.end(), {"--run-in", run_in});
  for (const std::string& path : written_through)
    words.insert(words.end(), {"--write-through", path});
  return words;
}

void RerunOptions::declare_keep(CommandLine& options) {
  options.text("--keep DIR", keep, "Keep what each run wrote, in this new folder");
}

void RerunOptions::declare(CommandLine& options) {
  declare_launch(options);
  declare_keep(options);
  options.heading("What to compare (default: both streams, and every file that it writes)");
  options.texts("--file FILE", selection.files, "Only this file, glob or folder; may be repeated");
  options.flag("--stdout", selection.has_stdout, "Only standard output, and any --file");
  options.flag("--stderr", selection.has_stderr, "Standard error too, beside those");
  options.texts("--ignore PATTERN", selection.ignored,
                "Not the lines, variables and files that hold this, as in grep -E");
  options.text("--match TEXT", selection.match, "Only the lines and variables that hold this text");
  options.text("--number LINE:K", selection.number, "Only the K-th number of a line");
  options.real("--abs-tol X", selection.abs_tol, {.includes_lower = true},
               "Take numbers that are within X for the same");
  options.text("--decimal MARK", selection.decimal, "point or comma (default: told from the text)");
  declare_raw_format(options, selection.raw);
  options.text("--test COMMAND", selection.test,
               "Only the exit status of this, run by sh after each run");
  options.excludes("--test", {"--match", "--number", "--ignore", "--stderr", "--abs-tol"});
  options.excludes("--match", {"--number"});
}

void RerunOptions::settle(const CommandLine& options) {
  if (command.empty()) throw UserError("give the command to run after --");
  selection.has_all_files = selection.files.empty() && !options.was_given("--stdout");
  selection.has_stdout = selection.files.empty() || options.was_given("--stdout");
  selection.has_stderr = selection.has_stderr || selection.has_all_files;
  const Patterns checked(selection.ignored);
  check_raw_format(selection.raw);
  if (!selection.decimal.empty() && selection.decimal != "point" && selection.decimal != "comma")
    throw UserError(fmt::format("--decimal is point or comma, not \"{}\"", selection.decimal));
  if (reducer_from(reducer).kind() != Reducer::Kind::tree)
    throw UserError(fmt::format("--reducer {} tries no order; give rora, rola or fora", reducer));
}

void RerunOptions::check_output(const Output& output, std::vector<std::string> inputs) {
  std::ranges::copy(named_paths(), std::back_inserter(inputs));
  std::ranges::copy(selection.files, std::back_inserter(inputs));
  inputs.push_back(reducer);
  output.check(inputs);
  output.check_beside_program({});
  if (!keep.empty()) require_room_to_keep(keep);
  for (const std::string& file : output.files()) {
    if (std::filesystem::is_regular_file(file)) results.push_back(file);
  }
}

std::vector<std::string> RerunOptions::command_for(std::size_t setting) const {
  std::vector<std::string> words = command;
  if (over.empty()) return words;
  for (std::string& word : words) replace_all(word, kSettingMark, over[setting]);
  return words;
}

std::vector<std::string> RerunOptions::named_paths() const {
  std::vector<std::string> words{selection.test};
  for (std::size_t setting = 0; setting < settings(); ++setting)
    std::ranges::copy(command_for(setting), std::back_inserter(words));
  return paths_named_in(words);
}

InterposerSettings RerunOptions::perturbing(std::uint64_t order) const {
  InterposerSettings settings = ordinary();
  settings.reducer = reducer;
  settings.seed = seed + order;
  // A library keeps its tree from call to call, so errors that new trees would average out add up.
  // Every other four orders do the same.
  settings.keeps_one_tree = order / 4 % 2 == 1;
  return settings;
}

InterposerSettings RerunOptions::ordinary() const {
  InterposerSettings settings;
  settings.mode = Mode::perturb;
  settings.reducer = "native";
  settings.depth = depth;
  settings.clock_tick = kClockTick;
  return settings;
}

}  // namespace redscope

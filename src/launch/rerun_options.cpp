#include "src/launch/rerun_options.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "analysis/trees/reducer_file.hpp"
#include "support/patterns.hpp"

namespace redscope {

void RerunOptions::declare_orders(CommandLine& options) {
  options.count("--runs K", runs, {2, 10'000}, "Orders to try (default: 8)");
  options.text("--reducer R", reducer, "Where the orders come from (default: rora)");
  options.count("--seed S", seed, {0, kDigestMask}, "The first order's seed (default: 1)");
  options.count("--jobs N", jobs, {1, 1000}, "Runs at a time, each in a copy of this folder");
}

void RerunOptions::declare(CommandLine& options) {
  options.rest("COMMAND", command, "The whole launch line, after --");
  options.count("--timeout SECONDS", timeout, {1, 10'000'000},
                "For a run (default: 10 times the first, plus 10)");
  options.heading("What to compare (default: all of standard output)");
  options.texts("--file FILE", selection.files,
                "A file, a glob or a folder that each run writes; may be repeated");
  options.flag("--stdout", selection.has_stdout, "Standard output too, beside --file");
  options.flag("--stderr", selection.has_stderr, "Standard error too");
  options.texts("--ignore PATTERN", selection.ignored,
                "Not the lines, variables and files that hold this, as in grep -E");
  options.text("--match TEXT", selection.match, "Only the lines and variables that hold this text");
  options.text("--number LINE:K", selection.number, "Only the K-th number of a line");
  options.real("--abs-tol X", selection.abs_tol, {.includes_lower = true},
               "Take numbers that are within X for the same");
  options.text("--decimal MARK", selection.decimal, "point or comma (default: told from the text)");
  options.text("--test COMMAND", selection.test,
               "Only the exit status of this, run by sh after each run");
  options.excludes("--test", {"--match", "--number", "--ignore", "--stderr", "--abs-tol"});
  options.excludes("--match", {"--number"});
}

void RerunOptions::settle(const CommandLine& options) {
  if (command.empty()) throw UserError("give the command to run after --");
  selection.has_stdout = selection.files.empty() || options.was_given("--stdout");
  const Patterns checked(selection.ignored);
  if (!selection.decimal.empty() && selection.decimal != "point" && selection.decimal != "comma")
    throw UserError(fmt::format("--decimal is point or comma, not \"{}\"", selection.decimal));
  if (reducer_from(reducer).kind() != Reducer::Kind::tree)
    throw UserError(fmt::format("--reducer {} tries no order; give rora, rola or fora", reducer));
  for (const std::filesystem::path file : selection.files) {
    if (jobs == 1 || (file.is_relative() && !file.lexically_normal().string().starts_with("..")))
      continue;
    throw UserError(
        fmt::format("with --jobs, all runs would write {} at once; give a path within this folder",
                    file.string()));
  }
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
  return settings;
}

}  // namespace redscope

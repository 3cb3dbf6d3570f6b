#include "src/cli/reruns.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <chrono>

#include "analysis/observation/interposed_run.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "plots/wording.hpp"
#include "src/cli/interposing.hpp"
#include "support/child_process.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMostOutputBytes = 1 << 24;

void require_comparable(const fs::path& path, const std::string& name) {
  std::error_code error;
  if (fs::file_size(path, error) > kMostOutputBytes && !error) {
    throw UserError(fmt::format(
        "{} is over 16 MB; have the command write less, as through grep or tail", name));
  }
}

fs::file_time_type written_at(const std::string& path) {
  std::error_code ignored;
  return fs::last_write_time(path, ignored);
}

}  // namespace

void RerunOptions::declare(CommandLine& options) {
  options.rest("COMMAND", command, "The whole launch line, after --");
  options.count("--runs K", runs, {2, 10'000}, "Orders to try (default: 8)");
  options.text("--reducer R", reducer, "Where the orders come from (default: rora)");
  options.count("--seed S", seed, {0, kDigestMask}, "The first order's seed (default: 1)");
  options.count("--timeout SECONDS", timeout, {1, 10'000'000},
                "For a run (default: 10 times the first, plus 10)");
  options.heading("What to compare (default: all of standard output)");
  options.texts("--file FILE", files, "A text file that each run writes; may be repeated");
  options.text("--match TEXT", match, "Only the lines that hold this text");
  options.text("--number LINE:K", number, "Only the K-th number of a line");
  options.text("--test COMMAND", test, "Only the exit status of this, run by sh after each run");
  options.excludes("--test", {"--match", "--number"});
  options.excludes("--match", {"--number"});
}

Focus RerunOptions::focus() const {
  if (number.empty()) return {match, std::nullopt, !test.empty()};
  const std::size_t colon = number.find(':');
  const auto from_zero = [](const std::string& text) {
    return parse_count(text, {1, kMostOutputBytes}, "--number") - 1;
  };
  return {"", Spot{Spot::Kind::number, from_zero(number.substr(0, colon)),
                   colon == std::string::npos ? 0 : from_zero(number.substr(colon + 1))}};
}

InterposerSettings RerunOptions::perturbing(std::uint64_t order) const {
  InterposerSettings settings;
  settings.mode = Mode::perturb;
  settings.reducer = reducer;
  settings.seed = seed + order;
  settings.depth = depth;
  return settings;
}

Reruns::Reruns(const RerunOptions& options)
    : options_(options),
      time_limit_(options.timeout == 0 ? HUGE_VAL : static_cast<double>(options.timeout)) {
  if (reducer_from(options.reducer).kind() != Reducer::Kind::tree) {
    throw UserError(
        fmt::format("--reducer {} tries no order; give rora, rola or fora", options.reducer));
  }
}

std::string Reruns::execute(const std::vector<std::string>& command, const Variables& variables,
                            const std::string& input, const std::string& output,
                            double share_done) {
  const Descriptor in(input, O_RDONLY);
  const Descriptor out(output, O_WRONLY | O_CREAT | O_TRUNC);
  const Descriptor errors(folder_.path / "errors", O_WRONLY | O_CREAT | O_TRUNC);
  ChildProcess child(command, {variables, {in.number, out.number, errors.number}, true});
  for (double waited = 0; waited < time_limit_; waited += 0.05) {
    const std::optional<int> status = child.wait_for(0.05);
    if (!progress_.keep_going(share_done)) throw Interrupted{};
    if (options_.files.empty() && options_.test.empty()) require_comparable(output, "the output");
    if (status) return *status == 0 ? "" : fmt::format("exit status {}", *status);
  }
  return "no end within the time limit";
}

void Reruns::collect_reports() {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_.path)) {
    if (entry.path().extension() != ".json") continue;
    seen_.merge(Document::read(entry.path()).as<PerturbResult>().seen);
    fs::remove(entry.path());
    has_report_ = true;
  }
}

RunOutcome Reruns::run(InterposerSettings settings, double share_done) {
  settings.json = folder_.path;
  settings.is_quiet = true;
  const InterposedCommand interposed(options_.command, settings);
  std::vector<fs::file_time_type> before;
  std::ranges::transform(options_.files, std::back_inserter(before), written_at);

  // Opening it anew gives every run a redirected input from its start.
  const std::string input =
      fs::is_regular_file("/proc/self/fd/0") ? "/proc/self/fd/0" : "/dev/null";
  const std::string output = folder_.path / "output";
  const auto start = std::chrono::steady_clock::now();
  RunOutcome outcome{"",
                     execute(interposed.words, interposed.variables, input, output, share_done)};
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (++count_ == 1 && options_.timeout == 0) time_limit_ = 10 * time.count() + 10;
  collect_reports();

  if (!options_.test.empty()) {
    if (!outcome.ending.empty()) return outcome;
    const std::string verdict =
        execute({"sh", "-c", options_.test}, {}, output, "/dev/null", share_done);
    return {"", verdict.empty() ? "" : "a failed test (" + verdict + ")"};
  }
  if (options_.files.empty()) outcome.output = contents_of(output);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::string& file = options_.files[i];
    if (written_at(file) == before[i]) {  // an earlier run's file must not pass for this one's
      if (count_ == 1 && outcome.ending.empty())
        throw UserError(fmt::format("the command did not write {}", file));
      if (outcome.ending.empty()) outcome.ending = "no new " + file;
      continue;
    }
    require_comparable(file, file);
    outcome.output += (before.size() > 1 ? "\n==> " + file + " <==\n" : "") + contents_of(file);
  }
  return outcome;
}

std::string Reruns::obstacle(const RunOutcome& first) const {
  if (seen_.has_many_orders()) {
    if (!options_.test.empty() || first.output.find('\0') == std::string::npos) return "";
    return "the output is binary, and only text is compared; --test can run cmp on it";
  }
  if (!seen_.sites.empty())
    return "no sum ran on more than two ranks, which have only one order; use three or more";
  if (has_report_ && first.ending.empty())
    return "the program made no floating-point reduction that is covered";
  if (first.ending.empty())
    return fmt::format("nothing was intercepted. {}", kWhyNothingIntercepted);
  const std::string errors = contents_of(folder_.path / "errors");
  return fmt::format(
      "the first run ended with {} before any reduction was reported{}{}", first.ending,
      errors.empty() ? "" : ". It said: ", replaced(errors.substr(0, 1000), "\n", " "));
}

void Reruns::describe(RerunResult& result) const {
  result.command = options_.command;
  result.reducer = options_.reducer;
  result.launches = count_;
  result.covered_sites = seen_.sites.size();
  result.covered_calls = seen_.covered_calls();
  result.uncovered = seen_.uncovered;
}

}  // namespace redscope

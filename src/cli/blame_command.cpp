#include "analysis/observation/frame_names.hpp"
#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/cli/culprit_search.hpp"
#include "src/program/output.hpp"

namespace redscope {
namespace {

struct BlameOptions {
  RerunOptions reruns;
  Output output;
};

/// The strongest first, with their names and the most calls that any run made.
std::vector<Culprit> ranked(std::vector<Culprit> culprits, const Observations& seen) {
  std::ranges::stable_sort(culprits, std::greater{},
                           [](const Culprit& c) { return std::pair(c.effect, c.moved_runs); });
  std::vector<SiteSummary> sites;
  for (const Culprit& culprit : culprits) {
    sites.push_back(*std::ranges::find(seen.sites, culprit.site.id, &SiteSummary::id));
    sites.back().changed_calls.reset();
  }
  name_frames(sites);
  for (std::size_t i = 0; i < sites.size(); ++i) culprits[i].site = sites[i];
  return culprits;
}

std::vector<std::string> cure_for(const std::vector<Culprit>& culprits, const RerunOptions& given) {
  InterposerSettings cure;
  cure.mode = Mode::fix;
  cure.depth = given.depth;
  for (const Culprit& culprit : culprits) cure.sites.push_back(culprit.site.id);
  std::vector<std::string> words = cure.options();
  words.insert(words.begin(), "redscope");
  words.emplace_back("--");
  words.insert(words.end(), given.command.begin(), given.command.end());
  return words;
}

Status run(const Job& job, const BlameOptions& given) {
  given.output.check(given.reruns.files);
  const Focus focus = given.reruns.focus();
  BlameResult result;
  result.run = job.record(given.reruns.seed);
  Reruns reruns(given.reruns);
  const RunOutcome first = reruns.run(CulpritSearch::baseline(given.reruns, {}), 0);
  result.obstacle = reruns.obstacle(first);
  if (!result.obstacle.empty()) {
    reruns.describe(result);
    return Output{given.output.json, {}}.deliver(result);
  }

  CulpritSearch search(given.reruns, reruns, Variation(first, focus));
  try {
    result.outcome = search.run();
  } catch (const Interrupted&) {  // the culprits so far are still reported
  }
  result.confirming_orders = search.confirming_orders();
  result.culprits = ranked(search.culprits(), reruns.seen());
  if (!result.culprits.empty()) result.cure = cure_for(result.culprits, given.reruns);
  reruns.describe(result);
  return given.output.deliver(result);
}

}  // namespace

Command blame_command(CommandLine options) {
  const auto given = std::make_shared<BlameOptions>();
  options.count("--depth N", given->reruns.depth, {1, kMostFrames},
                "Frames that tell sites apart (default: 32)");
  given->reruns.declare(options);
  given->output.declare(options);
  options.examples(
      "  redscope blame -- mpirun -np 4 ./app ARGS\n"
      "  redscope blame --match 'total energy' -- mpirun -np 4 ./app ARGS");
  return [given](const Job& job) { return run(job, *given); };
}

}  // namespace redscope

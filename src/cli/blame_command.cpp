#include "plots/kinds/program_reports.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/culprit_search.hpp"
#include "src/launch/live_runs.hpp"

namespace redscope {
namespace {

struct BlameOptions {
  RerunOptions reruns{"blame"};
  Output output;
};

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

void search(const RerunOptions& given, std::uint64_t orders_alone, BlameResult& result) {
  InterposerSettings ordinary = given.ordinary();
  ordinary.lists_sites = true;
  LiveRuns runs(given);
  runs.expect(2 * given.runs + 3);
  Reruns reruns(given, runs, {ordinary});
  if (reruns.obstacle().empty()) {
    reruns.keep_journal(place_for_runs(std::filesystem::current_path(), given.run_in));
    CulpritSearch(given, reruns, orders_alone).run(result);
  }
  reruns.describe(result);
  if (!result.culprits.empty()) result.cure = cure_for(result.culprits, given);
}

}  // namespace

Command blame_command(CommandLine options) {
  const auto given = std::make_shared<BlameOptions>();
  options.count("--depth N", given->reruns.depth, {1, kMostFrames},
                "Frames that tell sites apart (default: 32)");
  given->reruns.declare_orders(options);
  given->reruns.declare(options);
  given->output.declare(options);
  options.examples(
      "  redscope blame -- mpirun -np 4 ./app ARGS\n"
      "  redscope blame --match 'total energy' -- mpirun -np 4 ./app ARGS");
  return [given, options](const Job& job) {
    given->reruns.settle(options);
    given->reruns.check_output(given->output);
    BlameResult result;
    result.run = job.record(given->reruns.seed);
    // Two orders are enough for a rough ranking, which is all that most searches need.
    search(given->reruns, options.was_given("--runs") ? given->reruns.runs : 2, result);
    if (!result.obstacle.empty()) given->output.pictures.clear();
    return given->output.deliver(std::move(result));
  };
}

}  // namespace redscope

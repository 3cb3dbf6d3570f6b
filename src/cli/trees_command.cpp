#include <fmt/core.h>

#include <algorithm>

#include "plots/kinds/trees_report.hpp"
#include "src/cli/commands.hpp"
#include "src/program/output.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// The families that --family names, each once; all four if it names none.
std::vector<Family> chosen_families(const std::vector<std::string>& words) {
  if (words.empty()) return {kFamilies.begin(), kFamilies.end()};
  std::vector<Family> families;
  for (const std::string& word : words) {
    const Family family = find_named(kFamilies, word, "family");
    if (std::ranges::count(families, family) == 0) families.push_back(family);
  }
  return families;
}

}  // namespace

Command trees_command(CommandLine options) {
  struct Settings {
    std::uint64_t count = 0;
    std::vector<std::string> families;
    std::uint64_t samples = 1;
    std::uint64_t seed = 1;
    Output output;
  };
  const auto given = std::make_shared<Settings>();
  options.count("--count N", given->count, {1, 1'000'000'000'000}, "The number of values");
  options.required("--count");
  options.list("--family LIST", given->families, "Any of canon,fora,rora,rola (default: all)");
  options.count(
      "--samples K", given->samples, {0, 8},
      fmt::format("Trees to draw from each, up to {} values (default: 1)", kMostLeavesDrawn));
  options.count("--seed S", given->seed, {}, "Picks the trees (default: 1)");
  given->output.declare(options);

  return [given](const Job& job) {
    if (!job.is_first()) return Status::fine;
    given->output.check();
    return given->output.deliver(count_trees(given->count, chosen_families(given->families),
                                             given->samples, job.record(given->seed)));
  };
}

}  // namespace redscope

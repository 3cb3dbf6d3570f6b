#include "experiments/approx/tuning/loop_profile.hpp"

#include "src/compiler/loop_runtime/schedule.hpp"
#include "support/files.hpp"

namespace redscope::approx {
namespace {

/// A loop with less time cannot show a gain above the noise of a timing.
constexpr double kLeastHotShare = 0.02;
/// A loop with twice that share is then missed in one profile of 200, and a hotter one hardly ever.
constexpr double kLeastTicks = 500;
/// Each takes some 20 runs of the program.
constexpr std::size_t kMostTriedLoops = 12;

/// Sums over all processes.
struct Tally {
  double ticks = 0;
  std::map<std::string, ProfiledLoop> loops;
  std::set<std::string> repeating;
  std::map<std::pair<std::string, std::string>, ProfiledLoop::Context> contexts;
  struct Part {
    std::string what;
    double changes = 0;
    double sizes = 0;
  };
  std::map<std::pair<std::string, std::string>, Part> parts;

  void add(const std::vector<std::string>& fields) {
    const auto number = [&](std::size_t index) {
      return std::strtod(fields[index].c_str(), nullptr);
    };
    if (fields[0] == "ticks" && fields.size() == 2) {
      ticks += number(1);
    } else if (fields[0] == "loop" && fields.size() == 9) {
      if (fields[8] == "1") repeating.insert(fields[1]);
      ProfiledLoop& loop = loops[fields[1]];
      loop = {fields[1],
              fields[2],
              fields[3],
              fields[4],
              fields[5],
              fields[6] == "1",
              loop.share + number(7)};
    } else if (fields[0] == "context" && fields.size() == 5) {
      ProfiledLoop::Context& context = contexts[{fields[1], fields[2]}];
      context = {fields[2], context.share + number(4),
                 std::max(context.runs, static_cast<std::uint64_t>(number(3)))};
    } else if (fields[0] == "part" && fields.size() == 6) {
      Part& part = parts[{fields[1], fields[2]}];
      part = {fields[3], part.changes + number(4), part.sizes + number(5)};
    }
  }
};

Tally tally_of(const std::filesystem::path& folder) {
  Tally tally;
  for (const auto& file : std::filesystem::directory_iterator(folder))
    for (const std::string& line : loops::fields_of(contents_of(file), '\n'))
      tally.add(loops::fields_of(line));
  return tally;
}

}  // namespace

bool has_enough_samples(const std::filesystem::path& folder) {
  return tally_of(folder).ticks >= kLeastTicks;
}

std::vector<ProfiledLoop> hot_loops_in(const std::filesystem::path& folder) {
  Tally tally = tally_of(folder);
  const double ticks = std::max(tally.ticks, 1.0);
  for (const auto& [key, context] : tally.contexts)
    tally.loops[key.first].contexts.push_back({context.name, context.share / ticks, context.runs});
  for (const auto& [key, part] : tally.parts) {
    tally.loops[key.first].parts.push_back(
        {key.second, part.what,
         part.sizes > 0 ? std::optional(part.changes / part.sizes) : std::nullopt});
  }
  std::vector<ProfiledLoop> hot;
  for (auto& [name, loop] : tally.loops) {
    loop.share /= ticks;
    if (loop.obstacle.empty() && !tally.repeating.contains(name))
      loop.obstacle = "it has one iteration";
    if (loop.share >= kLeastHotShare) hot.push_back(std::move(loop));
  }
  std::ranges::stable_sort(hot, std::greater(), &ProfiledLoop::share);
  std::size_t tried = 0;
  for (ProfiledLoop& loop : hot) {
    if (loop.obstacle.empty() && ++tried > kMostTriedLoops) loop.obstacle = kNotAmongHottest;
  }
  return hot;
}

}  // namespace redscope::approx

#include "experiments/approx/kernel.hpp"

#include <fmt/core.h>

#include "support/names.hpp"

namespace redscope::approx {

static std::string_view name(const KernelKind& kind) { return kind.word; }
static std::string_view name(const Knob& knob) { return knob.name; }

namespace {

constexpr RealRange kSwitch{0, 1, true, true};
constexpr RealRange kCount{0, 1000, true, true};

std::vector<Knob> with_perforation(const std::string& loop, std::vector<Knob> others) {
  others.insert(others.begin(), {{loop, {0.25, 0.5, 0.75, 0.875, 0.9375, 0.96875}},
                                 {loop + ".rotate", {1}, kSwitch},
                                 {loop + ".from", {2}, kCount},
                                 {loop + ".until", {10}, kCount}});
  return others;
}

}  // namespace

KernelKind kernel_named(const std::string& word) {
  const std::vector<KernelKind> kinds{
      {"kmeans",
       "the sum of squared distances from each point to its nearest centre",
       with_perforation("points", {{"points.selective", {1}, kSwitch},
                                   {"sample", {0.75, 0.9, 0.97}},
                                   {"stages", {2}, {0, 10, true, true}},
                                   {"prune", {1, 3}, kCount},
                                   {"stop", {0.01, 0.05, 0.2}},
                                   {"relax", {4}, kCount},
                                   {"drop", {0.5}},
                                   {"sync", {}, kCount}}),
       {{"classic perforation", "points=0.75"},
        {"selective, rotating", "points=0.75,points.selective=1,points.rotate=1"},
        {"dynamic rate", "points=0.75,points.until=15"},
        {"sampling", "sample=0.9"},
        {"staged", "stages=2"},
        {"pruning", "prune=3"},
        {"early termination", "stop=0.02"},
        {"relaxed dependencies", "relax=4"},
        {"dropped tasks", "drop=0.5"},
        {"skipped synchronisation", "sync=3"}},
       kmeans_kernel},
      {"completion",
       "the RMSE of held-out ratings",
       with_perforation("ratings", {{"epochs", {0.25, 0.5}}, {"epochs.from", {5, 10}, kCount}}),
       {{"classic perforation", "ratings=0.5"},
        {"dynamic rate", "ratings=0.75,ratings.from=10"},
        {"skipped epochs", "epochs=0.5"}},
       completion_kernel},
      {"cg",
       "1 plus the solution's largest error, over its size",
       with_perforation("elements", {{"stop", {1e-6, 1e-4, 1e-2, 0.1}}}),
       {{"classic perforation", "elements=0.25"},
        {"rotating", "elements=0.25,elements.rotate=1"},
        {"dynamic rate", "elements=0.5,elements.rotate=1,elements.from=150"},
        {"early termination", "stop=1e-3"}},
       cg_kernel}};
  return find_named(kinds, word, "kernel");
}

Knobs KernelKind::checked(const std::string& text) const {
  try {
    Knobs given(text);
    for (const auto& [knob, value] : given.all()) {
      parse_in_range(fmt::format("{}", value), find_named(knobs, knob, "knob").range,
                     "the knob " + knob);
    }
    return given;
  } catch (const std::invalid_argument& error) {
    throw UserError(error.what());
  }
}

void KernelInput::declare(CommandLine& options) {
  options.text("FILE", file, "Points or ratings (default: generated)");
  options.count("--generate N", size, {1000, 100'000'000}, "Points or ratings to generate");
  options.count("--clusters K", clusters, {2, 10'000}, "kmeans (default: 32)");
  options.count("--seed S", seed, {}, "Picks the input and the start (default: 1)");
  options.excludes("--generate", {"FILE"});
}

}  // namespace redscope::approx

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "experiments/learning/minimum_cut.hpp"
#include "experiments/learning/task.hpp"
#include "plots/wording.hpp"
#include "support/user_error.hpp"

namespace redscope::learning {
namespace {

// A chosen limit, since each node has a value for each terminal.
constexpr std::size_t kMostTerminals = 64;

/// Moves a point to the nearest one of the simplex (Michelot 1986).
void project(std::span<float> point) {
  float shift = -HUGE_VALF;
  for (std::size_t round = 0; round < point.size(); ++round) {
    float sum = 0;
    float kept = 0;
    for (const float x : point) {
      sum += x > shift ? x : 0;
      kept += x > shift ? 1.0F : 0;
    }
    shift = (sum - 1) / kept;
  }
  for (float& x : point) x = std::max(x - shift, 0.0F);
}

class Cuts final : public Task {
 public:
  explicit Cuts(Graph graph) : graph_(std::move(graph)) {
    blocks = graph_.nodes;
    width = graph_.terminals.size();
    if (width > kMostTerminals)
      throw UserError(fmt::format("a cut takes at most {} terminals", kMostTerminals));
    const auto corner_of = [&](std::uint32_t node) {
      return static_cast<std::uint32_t>(std::ranges::find(graph_.terminals, node) -
                                        graph_.terminals.begin());
    };
    double total = 0;
    for (auto [ends, weight] : graph_.edges) {
      if (std::pair(corner_of(ends[1]), ends[0]) > std::pair(corner_of(ends[0]), ends[1]))
        std::swap(ends[0], ends[1]);
      if (ends[0] == ends[1] || weight == 0 || corner_of(ends[0]) < width) continue;
      terms_.push_back({ends, weight, corner_of(ends[1])});
      total += weight;
    }
    if (terms_.empty()) throw UserError("no edge of the graph has a weight and a free node");
    examples = terms_.size();
    default_schedule = {300, 0.2 * static_cast<double>(examples) / total, 0.985};
    judged_by = Quality::cut;
    description = fmt::format("{} and {}; terminals: {}", counted(blocks, "node"),
                              counted(graph_.edges.size(), "edge"), graph_.about_terminals);
    if (width == 2) best_quality = minimum_cut(graph_);
  }

  /// A terminal is pinned, so no update touches it.
  [[nodiscard]] std::span<const std::uint32_t> support(std::size_t example) const override {
    const Term& term = terms_[example];
    return {term.ends.data(), term.corner < width ? 1U : 2U};
  }

  /// A proximal step: the ends move towards each other, but never past.
  float step(std::size_t example, float rate, const float* values, float* changes) const override {
    const Term& term = terms_[example];
    const std::size_t n = width;
    const bool is_pinned = term.corner < n;
    const float reach = rate * term.weight;
    float distance = 0;
    for (std::size_t k = 0; k < n; ++k) {
      const float gap = (is_pinned ? (k == term.corner ? 1.0F : 0) : values[n + k]) - values[k];
      const float move = std::clamp(is_pinned ? gap : gap / 2, -reach, reach);
      changes[k] = values[k] + move;
      if (!is_pinned) changes[n + k] = values[n + k] - move;
      distance += std::abs(gap);
    }
    for (std::size_t at = 0; at < (is_pinned ? n : 2 * n); at += n) {
      project({changes + at, n});
      for (std::size_t k = at; k < at + n; ++k) changes[k] -= values[k];
    }
    return term.weight * distance / 2;
  }

  [[nodiscard]] Model start(std::uint64_t) const override {
    Model model(blocks * width, 1 / static_cast<float>(width));
    for (std::size_t corner = 0; corner < width; ++corner) {
      for (std::size_t k = 0; k < width; ++k)
        model[graph_.terminals[corner] * width + k] = k == corner ? 1 : 0;
    }
    return model;
  }

  /// The weight of the cut that the model rounds to: at the best threshold for two terminals, and
  /// else with each node at its nearest terminal.
  [[nodiscard]] double quality(const Model& model) const override {
    return cut_weight(model, width == 2 ? best_threshold(model) : 0);
  }

 private:
  struct Term {
    std::array<std::uint32_t, 2> ends;  ///< a terminal comes last
    float weight;
    std::uint32_t corner;  ///< of that terminal; `width` if there is none
  };

  [[nodiscard]] static float level(const Model& model, std::size_t node) {
    return std::clamp(model[2 * node], 0.0F, 1.0F);
  }

  [[nodiscard]] float best_threshold(const Model& model) const {
    std::vector<std::pair<float, double>> events{{0, 0}};
    for (const auto& [ends, weight] : graph_.edges) {
      const auto [low, high] = std::minmax({level(model, ends[0]), level(model, ends[1])});
      if (low < high) events.insert(events.end(), {{low, weight}, {high, -weight}});
    }
    std::ranges::sort(events);
    std::pair<double, float> best{HUGE_VAL, 0};
    double weight = 0;
    for (std::size_t i = 0; i + 1 < events.size() && events[i].first < 1; ++i) {
      weight += events[i].second;
      if (events[i + 1].first > events[i].first) best = std::min(best, {weight, events[i].first});
    }
    return best.second;
  }

  [[nodiscard]] double cut_weight(const Model& model, float threshold) const {
    const auto side = [&](std::size_t node) -> std::ptrdiff_t {
      if (width == 2) return level(model, node) > threshold ? 0 : 1;
      const std::span point(&model[node * width], width);
      return std::ranges::max_element(point) - point.begin();
    };
    double total = 0;
    for (const auto& [ends, weight] : graph_.edges)
      total += side(ends[0]) != side(ends[1]) ? weight : 0;
    return total;
  }

  Graph graph_;
  std::vector<Term> terms_;
};

}  // namespace

std::unique_ptr<Task> cuts_task(Graph graph) { return std::make_unique<Cuts>(std::move(graph)); }

}  // namespace redscope::learning

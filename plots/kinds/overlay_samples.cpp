#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "plots/kinds/overlay.hpp"
#include "plots/kinds/sample_view.hpp"
#include "plots/wording.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

constexpr Wide kLeastStep = 0.002L;  // of the trees; a finer one cannot be seen

/// The share of an order's trees up to each x. One tree is a mark, at this `height`.
Curve cumulative(const SampleView::Order& order, double height,
                 const std::function<Wide(double)>& x_of) {
  std::vector<std::pair<double, Wide>> steps;
  Wide total = 0;
  for (const auto& [value, count] : order.outcomes) {
    total += BigCount{count}.rounded();
    if (std::isfinite(value)) steps.emplace_back(x_of(value), BigCount{count}.rounded());
  }
  std::ranges::sort(steps);
  if (steps.size() == 1 && (order.coverage == Coverage::one || order.family() == Family::canon))
    return {order.style.name, 0, Curve::Style::points, {{steps[0].first, height}}};
  Curve curve{order.style.name, 0, Curve::Style::line};
  Wide drawn = 0;
  Wide passed = 0;
  for (const auto& step : steps) {
    passed += step.second / total;
    if (drawn > 0 && passed - drawn < kLeastStep && &step != &steps.back()) continue;
    curve.points.push_back({step.first, static_cast<double>(100 * std::exchange(drawn, passed))});
    curve.points.push_back({step.first, static_cast<double>(100 * passed)});
  }
  return curve;
}

Chart by_rank_count(const SampleResult& result, const SampleView& sample, Wide size) {
  Chart::Panel panel{"", {"ranks", true}, {size == 0 ? "RMS error" : "RMS relative error", true}};
  for (const auto* orders : {&sample.families, &sample.singles}) {
    for (const SampleView::Order& order : *orders) {
      Curve curve{order.style.name};
      for (const SampleResult::RankCount& count : result.by_ranks) {
        const FamilyResults* found = find_family(count.families, order.name);
        if (found == nullptr || !found->error || !found->error->rms) continue;
        const ErrorSize& rms = *found->error->rms;
        curve.points.push_back(
            {static_cast<double>(count.ranks), rms.relative.value_or(rms.absolute)});
      }
      if (!curve.points.empty()) panel.curves.push_back(std::move(curve));
    }
  }
  return {"", {panel}};
}

}  // namespace

Chart comparable_chart(const SampleResult& result) {
  const SampleView sample(result);
  if (!sample.has_reference) throw UserError("has no finite exact result to measure errors from");
  if (std::ranges::count(result.families, Coverage::extremes, &FamilyResults::coverage) > 0)
    throw UserError("holds only the extremes of a family, and no distribution");
  const Wide size = std::abs(sample.axis.value(0));
  if (result.by_ranks.size() > 1) return by_rank_count(result, sample, size);

  const auto error = [&](double value) { return sample.axis.position(value); };
  const std::string caption =
      "A line is a family of trees; a mark is a single order, at no particular height";
  const Axis share{"trees up to this error (%)"};
  Chart::Panel sizes{
      caption, {size == 0 ? "size of the error" : "size of the relative error", true}, share};
  // The label holds the ulp, so that only results with the same one share this panel.
  Chart::Panel signs{
      caption,
      {sample.in_ulps() ? fmt::format("error in ulps (1 ulp = {})", brief(sample.axis.unit))
                        : "error"},
      share};
  for (const auto* orders : {&sample.families, &sample.singles}) {
    for (const SampleView::Order& order : *orders) {
      const double height = 100 * static_cast<double>(signs.curves.size() + 1) /
                            static_cast<double>(result.families.size() + 1);
      signs.curves.push_back(cumulative(order, height, error));
      sizes.curves.push_back(cumulative(order, height, [&](double value) {
        return std::abs(error(value)) * sample.axis.unit / (size == 0 ? 1 : size);
      }));
    }
  }
  return {"", {signs, sizes}};
}

}  // namespace redscope

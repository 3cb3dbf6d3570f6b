#include "analysis/compare/baseline.hpp"

#include <algorithm>

#include <span>

#include "analysis/compare/printed_number.hpp"
#include "analysis/errors/statistics.hpp"

namespace redscope {
namespace {

/// Past this many, steady numbers are not listed, nor the values of those that vary, to keep the
/// document small.
constexpr std::size_t kMostListedInFull = 20'000;

/// Fewer runs than this give a number no spread to speak of.
constexpr std::size_t kFewestSamples = 3;

/// With fewer digits left, an error is no small sum of many, and has spikes, as a residual has.
constexpr std::uint32_t kFewestDigitsIfNormal = 3;

Steadiness steadiness_of(const Behaviour& found) {
  return {found.is_moved, found.is_noise, found.is_timing};
}

std::map<std::string_view, std::uint64_t> counts_of(const std::vector<std::string_view>& texts) {
  std::map<std::string_view, std::uint64_t> counts;
  for (const std::string_view text : texts) ++counts[text];
  return counts;
}

VariedNumber varied_number(const Variation& variation, Spot spot) {
  const Printout& text = variation.reference().text();
  const Printout::Number place = text.numbers()[spot.key];
  const Printout::Line& line = text.lines()[place.line];
  std::vector<std::string_view> texts = variation.texts_at(spot);
  std::ranges::sort(texts);
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  return {steadiness_of(variation.behaviour(spot)),
          place.line + 1,
          static_cast<std::uint32_t>(spot.key - line.first_number + 1),
          place.start - line.start,
          static_cast<std::uint32_t>(texts.size()),
          static_cast<std::uint32_t>(common_digits(texts)),
          std::string(text.number(spot.key)),
          spread_of(texts),
          std::nullopt,
          {}};
}

void add_numbers(const Variation& variation, const std::vector<Spot>& differing, Baseline& found) {
  const ReferenceRun& reference = variation.reference();
  std::vector<std::pair<std::size_t, Spot>> varying;  // with their places in the list
  for (std::size_t id = 0; id < reference.text().numbers().size(); ++id) {
    const Spot spot{Spot::Kind::number, id};
    if (!reference.selects_number(id)) continue;
    const auto differs = [&](Spot at) { return std::ranges::binary_search(differing, at); };
    const bool may_be_rare =
        differs({Spot::Kind::missing_line, reference.text().numbers()[id].line});
    const bool is_listed = found.numbers.size() < kMostListedInFull || differs(spot) ||
                           (may_be_rare && variation.texts_at(spot, false).size() < kFewestSamples);
    if (!is_listed) continue;
    if (found.numbers.emplace_back(varied_number(variation, spot)).varies())
      varying.emplace_back(found.numbers.size() - 1, spot);
  }
  std::size_t quantities = varying.size();
  for (const VariedData& data : found.data) quantities += data.gap.absolute.size();
  std::vector<double> margins;  // by the number of runs
  for (std::size_t runs = 0; runs <= variation.orders(); ++runs)
    margins.push_back(
        runs < std::min(kFewestSamples, variation.orders()) ? NAN : margin_for(runs, quantities));
  found.margin = margin_for(variation.orders(), quantities);

  for (VariedNumber& number : found.numbers) {
    const std::uint64_t id =
        reference.text().lines()[number.line - 1].first_number + number.index - 1;
    const double margin = margins[variation.texts_at({Spot::Kind::number, id}, false).size()];
    const bool is_erratic = number.digits < kFewestDigitsIfNormal && !std::isnan(margin);
    if (number.varies() || std::isnan(margin))
      number.tolerance = (is_erratic ? kWidestMargin : margin) * number.spread;
  }
  std::ranges::stable_sort(varying, {},
                           [&](const auto& one) { return found.numbers[one.first].digits; });
  varying.resize(std::min(varying.size(), kMostListedInFull));
  for (const auto& [place, spot] : varying) {
    for (const auto& [text, count] : counts_of(variation.texts_at(spot)))
      found.numbers[place].values.push_back({std::string(text), printed_value(text), count});
  }
}

void add_data(const Variation& variation, const std::vector<Spot>& differing, Baseline& found) {
  const ReferenceRun& reference = variation.reference();
  for (std::size_t key = 0; key < reference.items().size(); ++key) {
    const Spot spot{Spot::Kind::data, key};
    const DataItem& item = reference.items()[key];
    const DataFile& file = reference.outputs().data[item.file];
    VariedData data{steadiness_of(variation.behaviour(spot)),
                    file.name,
                    item.variable ? item.variable->name : "",
                    item.variable ? item.variable->shape : Shape64(),
                    file.digest,
                    "",
                    variation.field_gap(key)};
    if (data.varies() && data.gap.differing == 0)
      data.change = item.variable ? "different as stored" : "different in its bytes";
    for (const std::string_view text : variation.texts_at(spot)) {
      if (!text.empty() && !is_whole_number(text))
        data.change = std::string(text) + " in some runs";
    }
    found.data.push_back(std::move(data));
  }
  for (const Spot spot : differing) {
    if (spot.kind != Spot::Kind::extra_data) continue;
    found.data.push_back({steadiness_of(variation.behaviour(spot)),
                          variation.extra(spot).text,
                          "",
                          {},
                          "",
                          "there in only some runs",
                          {}});
  }
}

void add_changing_lines(const Variation& variation, const std::vector<Spot>& differing,
                        Baseline& found) {
  const Printout& text = variation.reference().text();
  std::map<std::uint64_t, ExtraOutput> examples;  // by skeleton
  for (const Spot spot : differing) {
    const bool is_swapped = spot.kind == Spot::Kind::swapped_lines;
    const bool is_extra = spot.kind == Spot::Kind::extra_line;
    if (!is_swapped && !is_extra && spot.kind != Spot::Kind::missing_line) continue;
    const Behaviour behaviour = variation.behaviour(spot);
    if (!behaviour.is_moved && !behaviour.is_noise) continue;
    const ExtraOutput line = is_extra ? variation.extra(spot)
                                      : ExtraOutput{source_of(text.sources(), spot.key).name,
                                                    std::string(text.line(spot.key))};
    if (!behaviour.is_timing) {
      found.changing_lines.push_back({is_extra ? std::nullopt : std::optional(spot.key + 1),
                                      line.text, behaviour.is_noise, is_swapped});
    }
    if (!is_swapped) examples.emplace(is_extra ? spot.key : text.lines()[spot.key].skeleton, line);
  }
  const auto counts = variation.line_counts();
  for (const auto& [skeleton, line] : examples) {
    if (const auto range = counts.find(skeleton); range != counts.end())
      found.line_counts.push_back(
          {line.source, line.text, range->second.first, range->second.second});
  }
}

}  // namespace

double margin_for(std::size_t runs, std::size_t numbers) {
  // For normal errors. Real tails are heavier, which leaves a factor of 100 to the promised 1 in
  // 100.
  constexpr double kFalseAlarms = 1e-4;
  if (runs < kFewestSamples) return kWidestMargin;
  const auto n = static_cast<double>(runs);
  const double tail = kFalseAlarms / 2 / static_cast<double>(std::max<std::size_t>(numbers, 1));
  const double reach = student_quantile(n - 1, 1 - tail) / 2 * std::sqrt((n + 1) / (n - 1));
  return std::min(std::ceil(1 + reach), kWidestMargin);
}

bool has_evident_result(const Baseline& baseline) {
  constexpr std::size_t kDigitsOfResult = 6;  // as %g prints; a version has fewer
  const auto is_result = [](const VariedNumber& number) {
    const std::vector<std::size_t> places = significant_places(number.text);
    const bool is_long =
        !is_whole_number(number.text) && places.size() >= kDigitsOfResult &&
        std::ranges::any_of(std::span(places).subspan(kDigitsOfResult - 1),
                            [&](std::size_t at) { return number.text[at] != '0'; });
    return !number.is_timing && (number.is_moved || is_long);
  };
  return std::ranges::any_of(baseline.numbers, is_result) ||
         !std::ranges::all_of(baseline.data, &VariedData::is_timing) ||
         !std::ranges::all_of(baseline.changing_lines, &ChangingLine::is_noise);
}

Baseline baseline_of(const Variation& variation) {
  const Printout& text = variation.reference().text();
  const std::vector<Spot> differing = variation.differing();
  Baseline found;
  found.sources = text.sources();
  found.output.reserve(text.text(0, std::string_view::npos).size());
  for (std::size_t line = 0; line < text.lines().size(); ++line)
    found.output.push_back(text.line(line));
  add_data(variation, differing, found);
  add_numbers(variation, differing, found);
  add_changing_lines(variation, differing, found);
  return found;
}

}  // namespace redscope

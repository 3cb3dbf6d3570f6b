#include "analysis/verdict/field_values.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/verdict/yardstick.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

class FieldValues {
 public:
  FieldValues(const Experiments& experiments, const ClockEffects& clock, Values& values)
      : experiments_(experiments), clock_(clock), values_(values) {}

  void add_data() {
    for (std::size_t key = 0; key < reference_.items().size(); ++key) {
      const Spot spot{Spot::Kind::data, key};
      const std::size_t before = values_.size();
      const bool is_timing = clock_.covers(reference_, spot);
      for (const JudgedRun* run : is_timing ? std::vector<const JudgedRun*>() : distinct_at(spot)) {
        const auto gap = run->reading.fields.find(key);
        if (gap != run->reading.fields.end() && gap->second.differing > 0) {
          add_elements(key, gap->second, *run);
        } else {
          values_.push_back(presence_at(spot, *run, experiments_));
        }
      }
      if (values_.size() > before) continue;
      Value& whole = values_.emplace_back();
      whole.kind = Value::Kind::element;
      whole.place = key;
      whole.spot = spot;
      whole.follows_clock = is_timing;
      const std::optional<FieldVariable>& variable = reference_.items()[key].variable;
      whole.is_exact = !variable || variable->content != FieldVariable::Content::real;
    }
  }

 private:
  /// One ordinary run for each way in which they differ from the first there.
  [[nodiscard]] std::vector<const JudgedRun*> distinct_at(Spot spot) const {
    std::vector<const JudgedRun*> runs;
    std::set<std::string_view> seen;
    for (const JudgedRun* run : ordinary_) {
      const std::optional<std::string_view> text = run->reading.at(spot);
      if (text && seen.insert(*text).second) runs.push_back(run);
    }
    return runs;
  }

  /// A field has only the largest change in each tile, and only from the first setting's directed
  /// runs.
  void add_elements(std::size_t key, const FieldGap& gap, const JudgedRun& run) {
    const RoundedRuns& rounded = experiments_.settings[0].rounded;
    const auto moved_in = [&](const JudgedRun* directed) -> const FieldGap* {
      if (directed == nullptr) return nullptr;
      const auto found = directed->reading.fields.find(key);
      // One of another shape did other work.
      const bool is_compared =
          found != directed->reading.fields.end() && found->second.elements > 0;
      return is_compared ? &found->second : nullptr;
    };
    const FieldGap* const up = moved_in(rounded.up);
    const FieldGap* const down = moved_in(rounded.down);
    // Rounding reaches most of a field. A gap in a few elements has a cause of its own.
    constexpr std::uint64_t kFew = 8;
    const bool is_sparse = up != nullptr && kFew * gap.differing < up->differing;
    // In a field of both signs, any small element may be what is left of larger ones.
    const auto [least, most] = std::ranges::minmax(gap.widest_in_tile, {}, &ElementGap::reference);
    const bool can_cancel = least.reference < 0 && most.reference > 0;
    const std::size_t start = values_.size();
    for (std::size_t tile = 0; tile < gap.widest_in_tile.size(); ++tile) {
      for (const ElementGap* element : {&gap.widest_in_tile[tile], &gap.worst_in_tile[tile]}) {
        const bool is_again =
            element == &gap.worst_in_tile[tile] && element->index == gap.widest_in_tile[tile].index;
        if (element->absolute() == 0 || is_again) continue;
        const auto distance_in = [&](const FieldGap* moved) -> std::optional<double> {
          if (moved == nullptr) return std::nullopt;
          if (moved->differing == 0) return 0;
          // An element that has no digit in common may be what is left where larger ones cancel.
          if (element->relative() > 0.1 || can_cancel) return moved->widest.absolute();
          // A small element beside large ones is held to the tile's relative drift. But a rounding
          // that tips here and there may have spared this tile.
          const double size = std::abs(element->reference);
          return std::max(std::min(moved->absolute[tile], moved->relative[tile] * size),
                          moved->widest.absolute() * size / gap.largest);
        };
        Value& value = add_element(key, *element, gap.largest, run);
        take_distances(value, distance_in(up), distance_in(down));
        if (element->relative() > 0.1 && up != nullptr) allow_for_cancellation(value, *up);
        if (is_sparse && value.widest) {
          constexpr double kDriftsAllowed = 2;
          value.floor *= 4 / kYardsticksAllowed;
          value.widest->scatter = kDriftsAllowed * value.drift / kYardsticksAllowed;
        }
      }
    }
    double allowed = 0;
    for (const Value& value : std::span(values_).subspan(start))
      allowed = std::max(allowed, kYardsticksAllowed * std::max(value.drift, value.floor));
    if (joins_ranks(reference_.name_of(reference_.items()[key])) &&
        std::abs(gap.net) <= allowed * static_cast<double>(gap.differing)) {
      for (Value& value : std::span(values_).subspan(start)) value.may_be_layout = true;
    }
  }

  /// An anomaly, such as a total less its background, is 0 in one run and an ulp of those in
  /// another.
  void allow_for_cancellation(Value& value, const FieldGap& moved) const {
    constexpr double kUlpsOfBackground = 4000;
    const bool is_all_noise = moved.widest.absolute() >= value.size / 10;
    const FloatType type = reference_.items()[value.place].variable->type;
    if (!value.is_exact && type == FloatType::f64)
      value.slack =
          std::max(value.slack, kUlpsOfBackground * ulp(is_all_noise ? 1 : value.size, type));
  }

  Value& add_element(std::size_t key, const ElementGap& element, double largest,
                     const JudgedRun& run) {
    const FieldVariable& variable = *reference_.items()[key].variable;
    Value& value = values_.emplace_back();
    value.kind = Value::Kind::element;
    value.place = key;
    value.spot = {Spot::Kind::data, key};
    value.index = element.index;
    value.column =
        Digest().add(key, values_.size()).value();  // a tile lends no yardstick to the next
    value.reference = element.reference;
    value.other = element.value;
    value.farthest = &run;
    value.noise = is_noisy_at(value.spot, experiments_) ? element.absolute() : 0;
    value.size = std::isfinite(element.reference) && element.relative() <= 0.1
                     ? std::abs(element.reference)
                     : largest;
    value.is_exact = variable.content != FieldVariable::Content::real;
    value.floor = !value.is_exact && std::isfinite(element.reference)
                      ? ulp(element.reference, variable.type)
                      : 0;
    // The least rounding can tip the last digit that was printed.
    const double unit = variable.printed.unit_of(element.reference, element.value);
    if (unit > 0 && std::abs(element.absolute() - unit) <= unit / 1000 + 2 * value.floor)
      value.slack = 1.5 * unit;
    return value;
  }

  const Experiments& experiments_;
  const ClockEffects& clock_;
  Values& values_;
  const ReferenceRun& reference_ = *experiments_.reference;
  const std::vector<const JudgedRun*> ordinary_ = experiments_.ordinary_runs();
};

}  // namespace

void add_field_values(const Experiments& experiments, const ClockEffects& clock, Values& values) {
  FieldValues(experiments, clock, values).add_data();
}

}  // namespace redscope

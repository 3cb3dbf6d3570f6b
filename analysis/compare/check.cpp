#include "analysis/compare/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/compare/baseline.hpp"
#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

constexpr std::size_t kMostFailuresListed = 200;  // more than anyone reads

using Deviation = CheckResult::Deviation;

std::string element_text(double value, FloatType type) {
  if (is_fill(value)) return "the fill value";
  return type == FloatType::f64 ? fmt::format("{}", value)
                                : fmt::format("{}", static_cast<float>(value));
}

class Checker {
 public:
  Checker(const Baseline& baseline, const ReferenceRun& reference, CheckResult& result)
      : baseline_(baseline), reference_(reference), text_(reference.text()), result_(result) {
    for (const VariedNumber& number : baseline.numbers) {
      if (number.line > text_.lines().size()) continue;
      const Printout::Line& line = text_.lines()[number.line - 1];
      if (number.index - 1 >= line.numbers) continue;  // it is now left out, or part of a date
      listed_[line.first_number + number.index - 1] = &number;
      if (number.varies()) varying_columns_.emplace(line.skeleton, number.index);
    }
    std::map<std::string, const VariedData*> by_name;
    for (const VariedData& data : baseline.data) by_name[data.name()] = &data;
    for (const DataItem& item : reference.items()) {
      const auto found = by_name.find(reference.name_of(item));
      if (found == by_name.end() || (item.variable && item.variable->shape != found->second->shape))
        throw UserError("the baseline does not describe " + reference.name_of(item));
      data_.push_back(found->second);
    }
    result.margin = baseline.margin.value_or(kWidestMargin);
  }

  void check(const Outputs& outputs) {
    const Reading reading =
        reference_.read(outputs, [this](std::size_t key, const ElementGap& gap) {
          return gap.absolute() <= tolerance_of(key, gap) && std::isfinite(gap.absolute());
        });
    for (std::size_t id = 0; id < text_.numbers().size(); ++id) {
      const bool is_there = !reading.at({Spot::Kind::missing_line, text_.numbers()[id].line});
      if (is_there && reference_.selects_number(id))
        check_number(id, reading.at({Spot::Kind::number, id}));
    }
    for (std::size_t key = 0; key < data_.size(); ++key) check_data(key, reading);
    check_lines(reading);
    std::ranges::stable_sort(result_.failures, std::greater(), &Deviation::share);
    result_.failed = result_.failures.size();
    result_.failures.resize(std::min(result_.failures.size(), kMostFailuresListed));
  }

 private:
  /// A number that no run changed may still lie next to a boundary of its last digit. That is
  /// allowed for where the digit is a small part of it, or where its like on other lines varies.
  [[nodiscard]] double steady_tolerance(std::size_t id, std::string_view got) const {
    constexpr std::size_t kFineDigits = 5;
    const std::string_view text = text_.number(id);
    const Printout::Line& line = text_.lines()[text_.numbers()[id].line];
    const bool is_whole = is_whole_number(text) && is_whole_number(got);
    const bool is_fine = !is_whole && std::max(significant_places(text).size(),
                                               significant_places(got).size()) >= kFineDigits;
    const double value = printed_value(text);
    if (!std::isfinite(value) ||
        (!is_fine && !varying_columns_.contains({line.skeleton, id - line.first_number + 1}))) {
      return 0;
    }
    return std::min(last_place(text), last_place(got)) +
           result_.margin * ulp(value, FloatType::f64);
  }

  void check_number(std::size_t id, std::optional<std::string_view> got) {
    const auto listed = listed_.find(id);
    const VariedNumber* const known = listed == listed_.end() ? nullptr : listed->second;
    // A stored baseline may have taken a number for a timing that no run was seen to change.
    if (known != nullptr && known->is_timing && known->is_noise) {
      ++result_.timings;
      return;
    }
    if (known != nullptr && std::isnan(known->tolerance.value_or(0))) {
      ++result_.rare_numbers;
      return;
    }
    ++result_.numbers;
    if (!got) return;
    const double tolerance = known != nullptr && known->tolerance  ? *known->tolerance
                             : known != nullptr && known->varies() ? result_.margin * known->spread
                                                                   : steady_tolerance(id, *got);
    const Deviation found{reference_.place_of({Spot::Kind::number, id}),
                          std::string(text_.number(id)), std::string(*got),
                          spread_of({text_.number(id), *got}),
                          std::max(tolerance, reference_.selection().abs_tol)};
    if (std::isinf(tolerance)) {
      result_.without_tolerance.push_back(found.place);
    } else if (found.share() > 1) {
      result_.failures.push_back(found);
    } else if (!result_.closest || found.share() > result_.closest->share()) {
      result_.closest = found;
    }
  }

  /// An element may be off by what its tile's are, both absolutely and relatively. The baseline has
  /// their distances from the first run, which may be only half their spread.
  [[nodiscard]] double tolerance_of(std::size_t key, const ElementGap& element) const {
    const FieldVariable& variable = *reference_.items()[key].variable;
    const bool is_real = variable.content == FieldVariable::Content::real;
    const double steady = is_real && std::isfinite(element.reference)
                              ? result_.margin * ulp(element.reference, variable.type)
                              : 0;
    const FieldGap& seen = data_[key]->gap;
    if (seen.differing == 0 || std::isinf(seen.widest.absolute())) return steady;
    const std::size_t tile = Tiling(variable.shape).tile_of(element.index);
    const double size = std::max(std::abs(element.reference), std::abs(element.value));
    const double spread = std::min(seen.absolute[tile], seen.relative[tile] * size);
    return std::max(steady, std::min(2 * result_.margin, kWidestMargin) * spread);
  }

  void check_data(std::size_t key, const Reading& reading) {
    const VariedData& known = *data_[key];
    if (known.is_timing && known.is_noise) {
      ++result_.timings;
      return;
    }
    const auto compared = reading.fields.find(key);
    const FieldGap gap = compared == reading.fields.end() ? FieldGap() : compared->second;
    known.variable.empty() ? ++result_.binary_files : result_.numbers += gap.elements;
    const auto change = reading.at({Spot::Kind::data, key});
    const bool has_no_tolerance = !known.change.empty() || std::isinf(known.gap.widest.absolute());
    if (change && has_no_tolerance) return result_.without_tolerance.push_back(known.name());
    if (gap.differing > 0) {
      const FloatType type = reference_.items()[key].variable->type;
      const std::string others = fmt::format(" and {} more", gap.differing - 1);
      result_.failures.push_back(
          {known.name() + index_text(gap.worst.index) + (gap.differing > 1 ? others : ""),
           element_text(gap.worst.reference, type), element_text(gap.worst.value, type),
           gap.worst.absolute(), tolerance_of(key, gap.worst)});
    } else if (change) {
      result_.failures.push_back({known.name(), "as in the baseline",
                                  is_whole_number(*change) ? "other bytes" : std::string(*change)});
    }
  }

  /// How often lines of each skeleton may come, where the baseline's runs differ in that.
  [[nodiscard]] std::map<std::uint64_t, std::pair<double, double>> allowed_counts() const {
    std::map<std::uint64_t, std::pair<double, double>> allowed;
    for (const LineCount& count : baseline_.line_counts) {
      const auto source = std::ranges::find(baseline_.sources, count.source, &TextSource::name);
      Printout example;
      example.add(source == baseline_.sources.end() ? TextSource{count.source} : *source,
                  count.text + '\n');
      const auto [least, greatest] = std::pair<double, double>(count.least, count.greatest);
      const double slack = result_.margin * std::max(greatest - least, 1.0);
      allowed[example.lines()[0].skeleton] = {std::max(least - slack, std::min(least, 1.0)),
                                              greatest + slack};
    }
    return allowed;
  }

  void check_lines(const Reading& reading) {
    const auto allowed = allowed_counts();
    const auto counts = reference_.changed_line_counts(reading);
    const bool may_swap = std::ranges::any_of(baseline_.changing_lines, &ChangingLine::is_swapped);
    for (const Spot spot : reading.spots()) {
      const auto is_allowed = [&](std::uint64_t skeleton) {
        const auto range = allowed.find(skeleton);
        const auto count = static_cast<double>(counts.at(skeleton));
        return range != allowed.end() && count >= range->second.first &&
               count <= range->second.second;
      };
      const auto fail_at_line = [&](const char* got) {
        result_.failures.push_back(
            {reference_.place_of(spot), std::string(text_.line(spot.key)), got});
      };
      const auto fail_as_extra = [&] {
        const ExtraOutput& extra = reading.extras.at(spot.key);
        result_.failures.push_back({extra.source, "nothing of the kind", extra.text});
      };
      if (spot.kind == Spot::Kind::missing_line && !is_allowed(text_.lines()[spot.key].skeleton))
        fail_at_line("no such line");
      if (spot.kind == Spot::Kind::swapped_lines && !may_swap) fail_at_line("it in another place");
      if (spot.kind == Spot::Kind::extra_line && !is_allowed(spot.key)) fail_as_extra();
      if (spot.kind == Spot::Kind::extra_data &&
          std::ranges::count(baseline_.data, reading.extras.at(spot.key).text, &VariedData::file) ==
              0) {
        fail_as_extra();
      }
    }
  }

  const Baseline& baseline_;
  const ReferenceRun& reference_;
  const Printout& text_;
  CheckResult& result_;
  std::map<std::size_t, const VariedNumber*> listed_;                // by id
  std::set<std::pair<std::uint64_t, std::size_t>> varying_columns_;  // skeletons and indices
  std::vector<const VariedData*> data_;                              // by key
};

}  // namespace

double CheckResult::Deviation::share() const {
  return gap && tolerance > 0 ? *gap / tolerance : HUGE_VAL;
}

void map_value(Mapping& json, CheckResult::Deviation& deviation) {
  json("place", deviation.place);
  json("expected", deviation.expected);
  json("got", deviation.got);
  json("gap", deviation.gap);
  if (deviation.gap) json("tolerance", deviation.tolerance);
}

void map_value(Mapping& json, CheckResult& result) {
  map_header(json, result);
  json("baseline", result.baseline);
  map_command(json, "command", result.command);
  json("ending", result.ending);
  json.unless_empty("errors", result.errors);
  json("output_names", result.output_names);
  json.unless_empty("not_compared", result.not_compared);
  json.unless_empty("remarks", result.remarks);
  json("margin", result.margin);
  json("numbers", result.numbers);
  json("binary_files", result.binary_files);
  json("timings", result.timings);
  json("rare_numbers", result.rare_numbers);
  json("failed", result.failed);
  json("failures", result.failures);
  json("closest", result.closest);
  json("without_tolerance", result.without_tolerance);
}

Outputs outputs_in(const Baseline& baseline, Printout text, std::vector<DataFile> kept) {
  Outputs outputs{"", std::move(text), std::move(kept)};
  for (const VariedData& data : baseline.data) {
    if (!data.digest.empty()) outputs.data.push_back({data.file, {}, nullptr, data.digest});
  }
  return outputs;
}

void check_outputs(const Baseline& baseline, const ReferenceRun& reference, const Outputs& outputs,
                   CheckResult& result) {
  Checker(baseline, reference, result).check(outputs);
}

}  // namespace redscope

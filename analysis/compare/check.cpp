#include "analysis/compare/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/compare/baseline.hpp"
#include "analysis/compare/noise_level.hpp"
#include "analysis/compare/printed_number.hpp"

namespace redscope {
namespace {

constexpr std::size_t kMostFailuresListed = 200;  // more than anyone reads

using Deviation = CheckResult::Deviation;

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
    measure_fields();
  }

  void check(const Outputs& outputs) {
    const Reading reading =
        reference_.read(outputs, [this](std::size_t key, const ElementGap& gap) {
          const double tolerance = tolerance_of(key, gap);
          if (!(gap.absolute() <= tolerance && std::isfinite(gap.absolute()))) return false;
          if (gap.absolute() / tolerance > closest_[key].first)
            closest_[key] = {gap.absolute() / tolerance, gap};
          return true;
        });
    measure_columns(reading);
    auto next_listed = listed_.begin();
    for (std::size_t id = 0; id < text_.numbers().size(); ++id) {
      const bool is_listed = next_listed != listed_.end() && next_listed->first == id;
      const VariedNumber* const known = is_listed ? (next_listed++)->second : nullptr;
      const bool is_there = !reading.at({Spot::Kind::missing_line, text_.numbers()[id].line});
      if (is_there && reference_.selects_number(id))
        check_number(id, known, reading.at({Spot::Kind::number, id}));
    }
    for (std::size_t key = 0; key < data_.size(); ++key) check_data(key, reading);
    check_lines(reading);
    std::ranges::stable_sort(result_.failures, std::greater(), &Deviation::share);
    keep_closest();
    result_.failed = result_.failures.size();
    result_.failures.resize(std::min(result_.failures.size(), kMostFailuresListed));
  }

 private:
  using Column = std::pair<std::uint64_t, std::size_t>;  // a skeleton, and an index from 1

  [[nodiscard]] Column column_of(std::size_t id) const {
    const Printout::Line line = text_.lines()[text_.numbers()[id].line];
    return {line.skeleton, id - line.first_number + 1};
  }

  void measure_fields() {
    std::unique_ptr<FieldFile> fields;
    std::vector<double> values;
    closest_.resize(data_.size());
    for (std::size_t key = 0, open = SIZE_MAX; key < data_.size(); ++key) {
      const DataItem& item = reference_.items()[key];
      NoiseLevel& noise =
          field_noise_.emplace_back(item.variable ? item.variable->type : FloatType::f64);
      if (!item.variable || item.variable->content != FieldVariable::Content::real) continue;
      if (std::exchange(open, item.file) != item.file) {
        const DataFile& file = reference_.outputs().data[item.file];
        fields = file.open(file.paths);
      }
      for (const FieldBox& box : fields->boxes(item.index)) {
        values.resize(elements_in(box));
        fields->read(item.index, box, values);
        for (const double value : values) noise.add_element(value);
      }
      for (const ElementGap* moved : {&data_[key]->gap.worst, &data_[key]->gap.widest})
        noise.add_movement(std::max(std::abs(moved->reference), std::abs(moved->value)),
                           moved->absolute());
    }
  }

  /// A column of printed numbers is a field too. Only those in which this run differs are measured.
  void measure_columns(const Reading& reading) {
    for (const Spot spot : reading.spots()) {
      if (spot.kind == Spot::Kind::number) column_noise_.try_emplace(column_of(spot.key));
    }
    for (std::size_t id = 0; id < text_.numbers().size() && !column_noise_.empty(); ++id) {
      const auto noise = column_noise_.find(column_of(id));
      if (noise != column_noise_.end() && !is_whole_number(text_.number(id)))
        noise->second.add_element(printed_value(text_.number(id)));
    }
    for (const auto& [id, number] : listed_) {
      const auto noise = column_noise_.find(column_of(id));
      if (noise != column_noise_.end() && number->varies())
        noise->second.add_movement(std::abs(printed_value(number->text)), number->spread);
    }
  }

  void add_passed(Deviation passed) {
    result_.passed.push_back(passed.share());
    if (result_.passed.size() > 2 * kMostFailuresListed) keep_closest();
    if (!result_.closest || passed.share() > result_.closest->share())
      result_.closest = std::move(passed);
  }

  void keep_closest() {
    std::ranges::sort(result_.passed, std::greater());
    result_.passed.resize(std::min(result_.passed.size(), kMostFailuresListed));
  }

  /// A number that no run changed may still lie next to a boundary of its last digit. That is
  /// allowed for where the digit is a small part of it, or where its like on other lines varies.
  [[nodiscard]] double steady_tolerance(std::size_t id, std::string_view got) const {
    constexpr std::size_t kFineDigits = 5;
    const std::string_view text = text_.number(id);
    const bool is_whole = is_whole_number(text) && is_whole_number(got);
    const bool is_fine =
        !is_whole && std::max(significant_digits(text), significant_digits(got)) >= kFineDigits;
    const double value = printed_value(text);
    if (!std::isfinite(value)) return 0;
    const double noise = is_whole ? 0 : result_.margin * column_noise_.at(column_of(id)).of(value);
    if (value == 0 || (!is_fine && !varying_columns_.contains(column_of(id)))) return noise;
    return std::max(noise, std::min(last_place(text), last_place(got)) +
                               result_.margin * ulp(value, FloatType::f64));
  }

  /// `known` is null unless the baseline lists the number.
  void check_number(std::size_t id, const VariedNumber* known,
                    std::optional<std::string_view> got) {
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
    } else {
      add_passed(found);
    }
  }

  /// An element may be off by what its tile's are, both absolutely and relatively. The baseline has
  /// their distances from the first run, which may be only half their spread.
  [[nodiscard]] double tolerance_of(std::size_t key, const ElementGap& element) const {
    const FieldVariable& variable = *reference_.items()[key].variable;
    const bool is_real = variable.content == FieldVariable::Content::real;
    const bool has_ulp = std::isfinite(element.reference) && element.reference != 0;
    const double own = has_ulp ? ulp(element.reference, variable.type) : 0;
    const double steady =
        is_real ? result_.margin * std::max(own, field_noise_[key].of(element.reference)) : 0;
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
    const auto deviation_of = [&](const ElementGap& element) {
      const FloatType type = reference_.items()[key].variable->type;
      return Deviation{known.name() + index_text(element.index),
                       element_text(element.reference, type), element_text(element.value, type),
                       element.absolute(), tolerance_of(key, element)};
    };
    if (gap.differing > 0) {
      Deviation& failure = result_.failures.emplace_back(deviation_of(gap.worst));
      if (gap.differing > 1) failure.place += fmt::format(" and {} more", gap.differing - 1);
    } else if (change) {
      result_.failures.push_back({known.name(), "as in the baseline",
                                  is_whole_number(*change) ? "other bytes" : std::string(*change)});
    } else if (closest_[key].first > 0) {
      add_passed(deviation_of(closest_[key].second));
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
  std::map<std::size_t, const VariedNumber*> listed_;  // by id
  std::set<Column> varying_columns_;
  std::map<Column, NoiseLevel> column_noise_;
  std::vector<NoiseLevel> field_noise_;                 // by key
  std::vector<std::pair<double, ElementGap>> closest_;  // to its tolerance, with its share; by key
  std::vector<const VariedData*> data_;                 // by key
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
  json.unless_empty("passed_shares", result.passed);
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

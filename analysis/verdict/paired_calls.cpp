#include "analysis/verdict/paired_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/compare/clock_effects.hpp"
#include "analysis/verdict/yardstick.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

double size_of(const TraceRow& row, std::size_t part, double value) {
  const double size = part < row.sizes_by_part.size() ? row.sizes_by_part[part] : std::abs(value);
  // A product may be far larger than its operands.
  const double larger = row.is_float_sum ? size : std::max(size, std::abs(value));
  return std::isfinite(larger) ? larger : 0;
}

/// Such as a count of bytes in megabytes, whose last bits are all zero.
bool is_short(double number) {
  constexpr int kFewestZeroBits = 12;
  return number == 0 ||
         (std::isfinite(number) && std::countr_zero(bits(number)) >= kFewestZeroBits);
}

std::string text_of(const SiteSummary& site) {
  std::string text = site.id + " " + site.call;
  for (const Frame& frame : site.stack)
    text += fmt::format(" {} {}:{}", frame.function, frame.file, frame.line);
  return text;
}

}  // namespace

bool is_count(double number, double error, const Experiments& experiments) {
  const auto fits = [&](std::uint64_t workers) {
    const auto times = static_cast<double>(workers);
    constexpr double kMostChance = 0.25;  // with a larger error, most numbers would pass
    return times * error < kMostChance &&
           std::abs(number * times - std::round(number * times)) <= 1.01 * times * error;
  };
  return std::ranges::any_of(experiments.settings, [&](const SettingRuns& setting) {
    const auto ranks = static_cast<std::uint64_t>(std::max(setting.first->observed.run.ranks, 1));
    return fits(1) || fits(ranks) || fits(ranks * setting.first->conditions().threads);
  });
}

PairedCalls::PairedCalls(const Experiments& experiments, const std::vector<std::string>& ignored)
    : experiments_(experiments), ignored_(ignored), sequence_(calls_of(experiments.first())) {}

CallSequence PairedCalls::calls_of(const JudgedRun& run) const {
  const bool has_one_rank_count =
      std::ranges::all_of(experiments_.settings, [&](const SettingRuns& one) {
        return one.first->observed.run.ranks == experiments_.first().observed.run.ranks;
      });
  CallSequence sequence(run.observed, !has_one_rank_count);
  sequence.add_groups(run.observed);
  std::set<const SiteSummary*> left_out;
  for (const SiteSummary& site : run.observed.seen.sites) {
    // Raw bytes may be a struct's padding.
    if ((site.checks && site.checks->has_raw_bytes) || ignored_.is_any_in(text_of(site)))
      left_out.insert(&site);
  }
  std::erase_if(sequence.calls,
                [&](const SequencedCall& call) { return left_out.contains(call.site); });
  return sequence;
}

const PairedCalls::Paired& PairedCalls::paired(const JudgedRun& run) const {
  auto found = paired_.find(&run);
  if (found == paired_.end()) {
    found = paired_.emplace(&run, Paired{calls_of(run), std::nullopt}).first;
    found->second.partners.emplace(sequence_, found->second.sequence, run.reading.restart);
  }
  return found->second;
}

const CallPartners& PairedCalls::partners_in(const JudgedRun& run) const {
  return *paired(run).partners;
}

const CallSequence& PairedCalls::sequence_of(const JudgedRun& run) const {
  return paired(run).sequence;
}

std::optional<double> PairedCalls::value_in(const JudgedRun& run, std::size_t call,
                                            std::size_t part) const {
  const SequencedCall* const partner = partners_in(run).of[call];
  if (partner == nullptr) return std::nullopt;
  const TraceRow& row = *partner->row;
  if (row.totals_by_part.empty()) return row.result;
  const bool have_results =
      row.results_by_part.size() == row.totals_by_part.size() &&
      sequence_.calls[call].row->results_by_part.size() == row.totals_by_part.size();
  return (have_results ? row.results_by_part : row.totals_by_part)[part];
}

std::optional<std::size_t> PairedCalls::branch() const {
  std::optional<std::size_t> first;
  for (const SettingRuns& setting : experiments_.settings) {
    for (const JudgedRun* run : setting.ordinary()) {
      if (const auto own = partners_in(*run).branch) first = std::min(*own, first.value_or(*own));
    }
  }
  return first;
}

bool PairedCalls::starts_with_order(const JudgedRun& run, const Values& values) const {
  for (const Value& value : values) {
    if (value.kind != Value::Kind::call || !value.is_computed()) continue;
    const SequencedCall* const partner = partners_in(run).of[value.place];
    if (partner == nullptr) continue;
    const TraceRow& ours = *sequence_.calls[value.place].row;
    if (totals_of(*partner->row)[value.part] != totals_of(ours)[value.part]) return false;
    if (value_in(run, value.place, value.part) != value.reference) return true;
  }
  return false;
}

bool PairedCalls::is_timed(std::size_t call, std::size_t part) const {
  const auto values_in = [&](const std::vector<const JudgedRun*>& runs) {
    std::vector<double> values;
    for (const JudgedRun* run : runs) {
      if (const auto value = run == nullptr ? std::nullopt : value_in(*run, call, part))
        values.push_back(*value);
    }
    return values;
  };
  return std::ranges::any_of(experiments_.settings, [&](const SettingRuns& setting) {
    const std::optional<double> first = value_in(*setting.first, call, part);
    return first && follows_clock({*first, values_in(setting.retimed),
                                   values_in({setting.rounded.up, setting.rounded.down}),
                                   setting.real == nullptr || is_short(*first)
                                       ? std::nullopt
                                       : value_in(*setting.real, call, part)});
  });
}

void PairedCalls::add_values(Values& values) const {
  const std::size_t first_branch = branch().value_or(SIZE_MAX);
  const std::vector<const JudgedRun*> runs = experiments_.ordinary_runs();
  for (std::size_t place = 0; place < sequence_.calls.size(); ++place) {
    const SequencedCall& call = sequence_.calls[place];
    const auto has_partner = [&](const JudgedRun* run) {
      return run != &experiments_.first() && partners_in(*run).of[place] != nullptr;
    };
    if (std::ranges::none_of(runs, has_partner)) continue;
    const std::vector<double> own = values_of(*call.row);
    for (std::size_t part = 0; part < own.size(); ++part) {
      Value& value = values.emplace_back();
      value.place = place;
      value.part = part;
      value.column = Digest().add_text(call.site->id).add(part).value();
      value.reference = own[part];
      value.size = size_of(*call.row, part, own[part]);
      value.floor =
          2 * unit_roundoff(call.row->is_single ? FloatType::f32 : FloatType::f64) * value.size;
      const ValueIn in_run = [&](const JudgedRun& run) { return value_in(run, place, part); };
      measure_gap(value, experiments_, in_run);
      value.follows_clock = value.noise > 0 && is_timed(place, part);
      measure_movement(value, experiments_, place >= first_branch, in_run);
      const auto is_exact = [&](double number) {
        const bool is_single = call.row->is_single;
        return (value.drift == 0 && value.widest &&
                (is_single ? std::trunc(number) == number : is_short(number))) ||
               ((value.drift <= 4 * value.floor || value.gap() > 1e-6 * value.size) &&
                is_count(number, 4 * value.floor, experiments_));
      };
      value.is_exact = call.site->kind == JoinKind::integer ||
                       (is_exact(value.reference) && is_exact(value.other));
      // Other ranks may make other groups, and an op need not add.
      value.may_be_layout = call.groups > 0 || (call.site->can_round() && !call.row->is_float_sum);
    }
  }
}

}  // namespace redscope

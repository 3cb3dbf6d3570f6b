#include "experiments/approx/tuning/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "plots/wording.hpp"

namespace redscope::approx {
namespace {

/// The rates to fall back on if skipping every second iteration errs too much.
constexpr std::array kLowRates{0.25, 0.125};
/// Each search is also made within this share of the budget and twice that, lest one loop spend all
/// of it.
constexpr double kFrugalShare = 0.25;
/// Neither a lower rate nor a few whole runs bring an error back from more than this many budgets.
constexpr double kMendableShare = 16;
/// A knob that leaves the error as it was must gain this much to be taken for working.
constexpr double kClearGain = 1.25;
/// The fastest few are timed again, since the fastest of many single timings is mostly the
/// luckiest.
constexpr std::size_t kFinalists = 3;
constexpr std::size_t kFinalTimings = 3;

KnobValues with(KnobValues values, const KnobValues& more) {
  for (const auto& [name, value] : more) values[name] = value;
  return values;
}

KnobValues switched_on(const std::vector<std::string>& knobs) {
  KnobValues values;
  for (const std::string& knob : knobs) values[knob] = 1;
  return values;
}

bool uses_only(const KnobValues& values, const KnobFilter& is_allowed) {
  return std::ranges::all_of(values, [&](const auto& knob) { return is_allowed(knob.first); });
}

double error_or_worse(const TriedKnobs& tried) {
  return tried.failure.empty() ? tried.error : HUGE_VAL;
}

}  // namespace

std::string text_of(const KnobValues& values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) parts.push_back(fmt::format("{}={}", name, value));
  return joined(parts, ",");
}

Tuner::Candidate& Tuner::attempt(const KnobValues& values) {
  const auto known = std::ranges::find(tried_, values, &Candidate::values);
  if (known != tried_.end()) return *known;
  return tried_.emplace_back(Candidate{trials_.try_once(text_of(values), inputs_), values});
}

KnobValues Tuner::Settings::taken_from(KnobValues values) const {
  for (const Candidate* setting : candidates)
    for (const auto& [name, value] : setting->values) values.erase(name);
  return values;
}

bool Tuner::fits(const Candidate& candidate, double share) const {
  return error_or_worse(candidate) <= share * usable_error_;
}

/// Adds the refinement that lowers the error most, and then a second. Returns whether any try fit.
bool Tuner::try_refined(const Dial& dial, KnobValues values) {
  const Candidate* best = &attempt(values);
  for (int round = 0; round < 2; ++round) {
    const bool is_asked_for = round == 0 && !dial.is_loop;
    if (!is_asked_for && (fits(*best, kFrugalShare) || !best->failure.empty())) break;
    for (const KnobValues& refinement : dial.refinements) {
      const std::string& name = refinement.begin()->first;
      // Rotation alone can mend a large error.
      if (values.contains(name) ||
          !(is_asked_for || name.ends_with(".rotate") || fits(*best, kMendableShare)))
        continue;
      const Candidate& refined = attempt(with(values, refinement));
      if (error_or_worse(refined) < 0.9 * error_or_worse(*best)) best = &refined;
    }
    if (best->values == values || (fits(*best) && dial.is_loop)) break;
    values = best->values;
  }
  return fits(*best);
}

/// Raises a loop's rate for as long as the error fits.
void Tuner::climb(const Dial& dial, const std::string& knob, const KnobValues& parts) {
  const auto does_fit = [&](double rate) { return try_refined(dial, with(parts, {{knob, rate}})); };
  const auto end = std::ranges::find_if_not(dial.values, does_fit);

  if (end == dial.values.begin() && fits(attempt(with(parts, {{knob, *end}})), kMendableShare))
    for (const double rate : kLowRates)
      if (does_fit(rate)) break;
}

/// The steady parts together, all that fit alone together, the fastest of those, and all.
std::vector<KnobValues> Tuner::promising_parts(const Dial& dial) {
  KnobValues fitting;
  KnobValues fastest;
  double best_speedup = 0;
  for (const std::string& part : dial.parts) {
    const Candidate& alone = attempt({{dial.name, dial.values[0]}, {part, 1}});
    if (!fits(alone)) continue;
    fitting[part] = 1;
    if (alone.speedup > std::exchange(best_speedup, std::max(best_speedup, alone.speedup)))
      fastest = {{part, 1}};
  }
  std::vector<KnobValues> sets{switched_on(dial.steady_parts), fitting, fastest,
                               switched_on(dial.parts)};
  std::erase(sets, KnobValues());
  return sets;
}

void Tuner::explore(const Dial& dial) {
  const std::size_t first = tried_.size();
  if (!dial.is_loop) {
    for (const double value : dial.values) try_refined(dial, {{dial.name, value}});
  } else {
    std::vector<KnobValues> forms = promising_parts(dial);
    if (dial.is_counted) forms.insert(forms.begin(), KnobValues());
    for (const KnobValues& parts : forms) climb(dial, dial.name, parts);
    for (const std::string& context : dial.contexts)
      if (!forms.empty()) climb(dial, context, forms[0]);
  }
  explored_.push_back({dial.is_loop, {}});
  for (std::size_t i = first; i < tried_.size(); ++i)
    if (fits(tried_[i])) explored_.back().candidates.push_back(&tried_[i]);
}

/// The settings of a dial that are worth joining to others: for a loop, the fastest within each of
/// a few errors.
std::vector<const Tuner::Candidate*> Tuner::offers_of(const Settings& settings,
                                                      const KnobFilter& is_allowed) const {
  std::vector<const Candidate*> allowed;
  std::ranges::copy_if(
      settings.candidates, std::back_inserter(allowed),
      [&](const Candidate* candidate) { return uses_only(candidate->values, is_allowed); });
  if (!settings.is_loop) return allowed;
  // A small loop's gain is lost in the noise until others are perforated, so its rate breaks ties.
  std::ranges::stable_sort(allowed, std::greater(), [](const Candidate* candidate) {
    return candidate->speedup * (1 + (kLeastTuningGain - 1) * candidate->values.begin()->second);
  });
  std::vector<const Candidate*> offers;
  for (const double share : {1.0, 0.5, 0.25, 0.05}) {
    const auto found = std::ranges::find_if(
        allowed, [&](const Candidate* candidate) { return fits(*candidate, share); });
    if (found != allowed.end()) offers.push_back(*found);
  }
  return offers;
}

/// Those that gain within this share of the budget, the fastest first.
std::vector<Tuner::Candidate*> Tuner::ranking(const KnobFilter& is_allowed, double share) {
  std::vector<Candidate*> ranked;
  for (Candidate& candidate : tried_) {
    if (fits(candidate, share) && candidate.speedup > kLeastTuningGain &&
        uses_only(candidate.values, is_allowed))
      ranked.push_back(&candidate);
  }
  std::ranges::stable_sort(ranked, std::greater(), &Candidate::speedup);
  return ranked;
}

void Tuner::combine(const KnobFilter& is_allowed, double share) {
  for (double before = 1;;) {
    const std::vector<Candidate*> ranked = ranking(is_allowed, share);
    if (ranked.empty() || ranked[0]->speedup < kLeastTuningGain * before) return;
    before = ranked[0]->speedup;
    for (const Settings& settings : explored_) {
      const KnobValues others = settings.taken_from(ranked[0]->values);
      for (const Candidate* offer : offers_of(settings, is_allowed))
        attempt(with(others, offer->values));
    }
  }
}

Tuner::Candidate& Tuner::timed_again(Candidate& candidate) {
  if (!candidate.timings)
    static_cast<TriedKnobs&>(candidate) =
        trials_.time_in_turns(candidate.knobs, inputs_, kFinalTimings);
  return candidate;
}

std::string Tuner::choose(const KnobFilter& is_allowed) {
  for (const double share : {kFrugalShare, 2 * kFrugalShare, 1.0}) combine(is_allowed, share);
  std::vector<Candidate*> ranked = ranking(is_allowed, 1);
  for (std::size_t i = 0; i < std::min(kFinalists, ranked.size()); ++i) timed_again(*ranked[i]);
  ranked = ranking(is_allowed, 1);
  std::erase_if(ranked, [](const Candidate* candidate) { return !candidate->timings; });
  if (ranked.empty()) return "";
  // A setting that gains almost no speed was chosen by timing noise. It can only add error, so it
  // is dropped.
  const Candidate* best = ranked[0];
  for (const Settings& settings : explored_) {
    const KnobValues rest = settings.taken_from(best->values);
    if (rest.empty() || rest == best->values || !fits(attempt(rest))) continue;
    const Candidate& simpler = timed_again(attempt(rest));
    const double allowance = simpler.error == best->error ? kClearGain : kLeastTuningGain;
    if (fits(simpler) && allowance * simpler.speedup >= ranked[0]->speedup) best = &simpler;
  }
  return best->knobs;
}

bool Tuner::has_effect(const std::string& knob) const {
  return std::ranges::any_of(tried_, [&](const Candidate& candidate) {
    KnobValues rest = candidate.values;
    if (rest.erase(knob) == 0) return false;
    const auto twin = std::ranges::find(tried_, rest, &Candidate::values);
    if (twin == tried_.end() && !rest.empty()) return false;
    const Candidate without = rest.empty() ? Candidate() : *twin;
    return candidate.failure != without.failure || candidate.error != without.error ||
           candidate.speedup > kClearGain * without.speedup;
  });
}

}  // namespace redscope::approx

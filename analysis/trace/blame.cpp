#include "analysis/trace/blame.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/trace/noise.hpp"

namespace redscope::traced {
namespace {

/// Two values are near within this many times their noise. A float has fewer digits to spare.
double tolerance_for(Noise noise, bool is_float) {
  const double tolerance = noise.size() * (is_float ? 12 : 32);
  return std::isnan(tolerance) ? HUGE_VAL : tolerance;
}

constexpr double kBenefitOfDoubt = 16;

/// The roundings that an untraced routine is taken to make.
constexpr double kUntracedRoundings = 16;

/// A thread's latest test of a foreign value.
struct Test {
  EventId event = 0;
  std::uint32_t blame = Blame::kNone;
  std::uint64_t age = 0;
};

class Blamer {
 public:
  Blamer(Blame& blame, Twins& other, const Statements& statements, double drift)
      : blame_(blame),
        flow_(blame.flow),
        other_(other),
        drift_(drift),
        noise_(flow_.events.size()),
        sums_(statements.size()),
        scales_(statements.size()) {
    std::iota(sums_.begin(), sums_.end(), 0);
    if (flow_.starts_late) measure_scales();
  }

  void run(std::span<const EventId> wrong) {
    constexpr EventId kAhead = 16;
    for (id_ = 0; id_ < flow_.events.size(); ++id_) {
      if (id_ + kAhead < flow_.events.size() && flow_.events[id_ + kAhead].statement->is_compared())
        other_.prefetch(Twins::hash_of(flow_.events[id_ + kAhead]));
      event_ = &flow_.events[id_];
      statement_ = event_->statement;
      writers_ = flow_.writers_of(id_);
      ++tests_[event_->stream].age;
      if (statement_->moves_value()) {
        pass_on();
      } else if (statement_->is_compared() && is_known_to_be_wrong(wrong)) {
        ++blame_.compared;
        inherit(weightiest_blame());
      } else if (statement_->is_compared()) {
        judge();
      } else if (statement_->kind != StatementKind::sets) {
        note_test();
      }
    }
    for (std::uint32_t number = 0; number < sums_.size(); ++number) {
      if (std::ranges::any_of(rounded_sums_,
                              [&](auto sum) { return sum_of(sum) == sum_of(number); }))
        blame_.rounding_statements.insert(number);
    }
  }

  [[nodiscard]] Noise noise(EventId id) const { return noise_[id]; }

 private:
  /// The typical size of what each statement reads, against which a value from before the stretch
  /// is small.
  void measure_scales() {
    for (const Event& event : flow_.events) {
      std::vector<double>& scales = scales_[event.statement->number];
      scales.resize(event.statement->operands.size());
      for (std::size_t i = 0; i < scales.size(); ++i) {
        if (std::abs(event.operand(i)) < 1e30)
          scales[i] = std::max(scales[i], std::abs(event.operand(i)));
      }
    }
  }

  Noise noise_before_stretch(std::size_t i) {
    const double size =
        std::max(std::abs(event_->operand(i)),
                 scales_[statement_->number].empty() ? 0 : scales_[statement_->number][i] / 100);
    return drift_ == 0 ? Noise() : rounding_.error(size * drift_);
  }

  [[nodiscard]] std::uint32_t blame_of(std::size_t i) const {
    const Source* const source = blame_.source_of(writers_[i]);
    // A value that is right wherever it has been used, such as a rank's share or its first place.
    if (source != nullptr && source->healed > 0 && source->descendants == 0)
      return Blame::kPartOfSum + flow_.events[source->event].statement->number;
    return is_event(writers_[i]) ? blame_.of[writers_[i]] : Blame::kNone;
  }

  Noise noise_of(std::size_t i) {
    if (is_event(writers_[i])) return noise_[writers_[i]];
    return writers_[i] == kBeforeStretch ? noise_before_stretch(i) : Noise();
  }

  /// The verdict has measured rounding, which beats the estimate.
  [[nodiscard]] bool is_known_to_be_wrong(std::span<const EventId> wrong) const {
    if (statement_->kind == StatementKind::computes || !std::ranges::binary_search(wrong, id_))
      return false;
    return weightiest_blame() != Blame::kNone && weightiest_blame() < Blame::kPartOfSum;
  }

  void pass_on() {
    blame_.of[id_] = is_event(writers_[0]) ? blame_.of[writers_[0]] : Blame::kNone;
    noise_[id_] = noise_of(0);
  }

  /// Returns whether any has noise.
  bool gather_operands() {
    bool has_noise = false;
    for (std::size_t i = 0; i < statement_->operands.size(); ++i) {
      operands_[i] = {event_->operand(i), noise_of(i)};
      has_noise |= !operands_[i].noise.is_zero();
    }
    return has_noise;
  }

  void note_test() {
    const std::uint32_t blame = weightiest_blame();
    if (blame != Blame::kNone && blame < Blame::kPartOfSum)
      tests_[event_->stream] = {id_, blame, 0};
    if (is_event(blame_.first_doubt) || !gather_operands()) return;
    const NoisyValue found = rounding_.evaluate(*statement_, operands_, false);
    const double edge = statement_->kind == StatementKind::truncates ? std::round(found.value) : 0;
    if (!found.noise.is_zero() && std::abs(found.value - edge) <= tolerance_for(found.noise, false))
      blame_.first_doubt = id_;
  }

  Noise noise_of_reduction() {
    Noise noise;
    const double ranks =
        static_cast<double>(std::max(writers_.size(), other_.flow.processes.size()));
    for (const EventId given : writers_) {
      const double value = flow_.events[given].result();
      if (statement_->kind == StatementKind::gets_sum) {
        // One rank's long sum is worse than the short ones of many.
        noise = noise +
                Noise{noise_[given].scatter * std::sqrt(ranks), noise_[given].drift * ranks} +
                rounding_.error(value * ranks * unit_roundoff(statement_->is_float));
      } else if (value == event_->result() && noise_[given].size() > noise.size()) {
        noise = noise_[given];
      }
    }
    return writers_.empty() ? rounding_.error(event_->result() * drift_) : noise;
  }

  /// The blame of the operands that is the likeliest to matter: the earliest, of those that do not
  /// mostly heal.
  [[nodiscard]] std::uint32_t weightiest_blame(int only = -1) const {
    const auto rank = [&](std::uint32_t blame) {
      if (blame == Blame::kNone || blame >= Blame::kPartOfSum)
        return std::pair(blame == Blame::kNone ? 3 : 2, blame);
      const Source& source = blame_.sources[blame - 1];
      if (flow_.events[source.event].statement->narrows) return std::pair(-1, blame);
      return std::pair(source.healed > source.descendants ? 1 : 0, blame);
    };
    std::uint32_t best = Blame::kNone;
    for (std::size_t i = 0; i < writers_.size(); ++i) {
      if (only < 0 || static_cast<int>(i) == only)
        best = std::min(best, blame_of(i), [&](auto a, auto b) { return rank(a) < rank(b); });
    }
    return best;
  }

  void heal(bool has_same_result) {
    // A factor of zero, or a term too small to count, hides any fault.
    bool is_telling =
        is_distinctive(event_->words[1], statement_->is_float) || statement_->is_reduction();
    ++blame_.matched;
    for (std::size_t i = 0; i < statement_->operands.size(); ++i)
      is_telling &= event_->bits(i) != event_->words[1];
    for (std::size_t i = 0; i < writers_.size(); ++i) {
      const std::uint32_t blame = blame_of(i);
      if (blame == Blame::kNone) continue;
      if (blame < Blame::kPartOfSum) {
        blame_.sources[blame - 1].healed += is_telling ? 1 : 0;
      } else if (!has_same_result) {
        note_part_of_sum(blame);
        rounded_sums_.insert(blame - Blame::kPartOfSum);
      }
    }
  }

  std::uint32_t sum_of(std::uint32_t number) {
    while (sums_[number] != number) number = sums_[number] = sums_[sums_[number]];
    return number;
  }

  /// Statements that add to each other's parts make one sum.
  void note_part_of_sum(std::uint32_t part) {
    const int running = statement_->running;
    if (statement_->is_reduction() ||
        (running >= 0 &&
         (statement_->only_gathers || blame_of(static_cast<std::size_t>(running)) == part)))
      sums_[sum_of(part - Blame::kPartOfSum)] = sum_of(statement_->number);
  }

  void inherit(std::uint32_t blame) {
    blame_.of[id_] = blame;
    // Nothing holds the estimate in check here, and it must not come to excuse the blame.
    noise_[id_] =
        noise_[id_].at_most(std::abs(event_->result()) * (statement_->is_float ? 1e-6 : 1e-12));
    ++blame_.sources[blame - 1].descendants;
    blame_.sources[blame - 1].last = id_;
  }

  void go_on_with_sum(std::uint32_t blame) {
    if (blame != Blame::kNone && blame < Blame::kPartOfSum) return inherit(blame);
    blame_.of[id_] = Blame::kPartOfSum + statement_->number;
    for (std::size_t i = 0; i < writers_.size(); ++i) {
      if (blame_of(i) >= Blame::kPartOfSum) note_part_of_sum(blame_of(i));
    }
  }

  /// Any operand may be an ulp off, and one of an untraced routine more.
  void widen_operands() {
    for (std::size_t i = 0; i < statement_->operands.size(); ++i) {
      const bool is_float = statement_->operands[i].is_float;
      const double roundings = statement_->operands[i].source == Operand::Source::integer ? 0
                               : is_event(writers_[i]) || is_float                        ? 1
                                                                   : kUntracedRoundings;
      NoisyValue& operand = operands_[i];
      operand.noise =
          operand.noise + rounding_.error(operand.value * roundings * unit_roundoff(is_float));
      tolerances_[i] =
          blame_of(i) != Blame::kNone ? HUGE_VAL : tolerance_for(operand.noise, is_float);
    }
  }

  /// Whether the other run adds this term too, whatever its sum has by then.
  bool has_known_term() {
    const auto running = static_cast<std::size_t>(statement_->running);
    operands_[running] = {neutral_for(*statement_)};
    tolerances_[running] = HUGE_VAL;
    const NoisyValue term = rounding_.evaluate(*statement_, operands_, true);
    const double tolerance = tolerance_for(term.noise, statement_->is_float);
    if (tolerance > std::abs(term.value)) return true;
    const auto kind_within = [&](double factor) {
      for (double& own : std::span(tolerances_).first(statement_->operands.size())) own *= factor;
      return other_.by_term({*event_, tolerances(), term.value, tolerance * factor}).kind;
    };
    if (statement_->is_float) return kind_within(1) > Match::Kind::by_chance;
    return kind_within(1) != Match::Kind::none || kind_within(kBenefitOfDoubt) != Match::Kind::none;
  }

  [[nodiscard]] std::span<const double> tolerances() const {
    return std::span(tolerances_).first(statement_->operands.size());
  }

  void judge() {
    ++blame_.compared;
    const bool has_noise = gather_operands();
    const EventId twin = other_.twin_of(*event_, Twins::hash_of(*event_));
    if (!is_event(twin)) return judge_without_twin();
    const Event& other = other_.flow.events[twin];
    const bool is_same = other.words[1] == event_->words[1];
    if (!is_same && !is_rounded_alike(other)) return start_source();
    heal(true);
    // With many digits alike the runs do not differ here, whatever the estimate says.
    if (is_same && is_distinctive(event_->words[1], statement_->is_float)) return;
    if (statement_->is_reduction()) {
      noise_[id_] = noise_of_reduction();
    } else if (has_noise || !is_same) {
      noise_[id_] = rounding_.evaluate(*statement_, operands_, true).noise;
    }
    // The builds differ, as where one fuses a product with a sum.
    if (!is_same) noise_[id_] = noise_[id_] + rounding_.error(other.result() - event_->result());
  }

  /// Two builds may round one formula differently, but no more than that.
  bool is_rounded_alike(const Event& twin) {
    const Noise own = rounding_.evaluate(*statement_, operands_, true).noise;
    return !(std::abs(twin.result() - event_->result()) >
             kBenefitOfDoubt * tolerance_for(own, statement_->is_float) +
                 kBenefitOfDoubt * std::abs(twin.result()) * unit_roundoff(statement_->is_float));
  }

  /// Returns whether the match shows the event not to be foreign.
  bool heals(const Match& match) {
    if (match.kind < (statement_->is_float ? Match::Kind::near : Match::Kind::by_chance))
      return false;
    if (is_event(match.event) && is_distinctive(event_->words[1], statement_->is_float)) {
      const double size = std::abs(event_->result());
      const double gap = std::abs(other_.flow.events[match.event].result() - event_->result());
      noise_[id_] = noise_[id_].at_most(4 * (gap + size * unit_roundoff(statement_->is_float)));
      note_gap(gap > size * (statement_->is_float ? 1e-5 : 1e-12));
    }
    // A total that differs has been rounded, even if this use hides it.
    heal(match.kind == Match::Kind::same_value &&
         (statement_->running >= 0 || statement_->is_reduction()));
    return true;
  }

  /// Once rounding has grown in most results, it may do anything.
  void note_gap(bool is_wide) {
    wide_share_ += ((is_wide ? 1 : 0) - wide_share_) / 200;
    if (wide_share_ > 0.25) blame_.first_doubt = std::min(blame_.first_doubt, id_);
  }

  /// A match by chance may have left the estimate too low, so an origin must be well beyond it.
  bool heals_when_widened(double tolerance) {
    const double factor = statement_->is_float ? 2 : kBenefitOfDoubt;
    for (double& own : std::span(tolerances_).first(statement_->operands.size())) own *= factor;
    const Match match =
        other_.by_result({*event_, tolerances(), event_->result(), tolerance * factor});
    if (match.kind <= Match::Kind::by_chance) return false;
    noise_[id_] = noise_[id_] * factor;
    return heals(match);
  }

  void judge_without_twin() {
    const bool is_absent = other_.events_of(*statement_).empty();
    widen_operands();
    Noise& noise = noise_[id_];
    noise = statement_->is_reduction()
                ? noise_of_reduction()
                : rounding_.evaluate(*statement_, operands_, true, !is_absent).noise;
    const double result = event_->result();
    const double tolerance = tolerance_for(noise, statement_->is_float);
    const bool is_lost = std::isfinite(result) && tolerance > std::abs(result) / 2;
    const Match match = other_.by_result({*event_, tolerances(), result, is_lost ? 0 : tolerance});
    const std::uint32_t blame = weightiest_blame();
    const bool is_blamed = blame != Blame::kNone && blame < Blame::kPartOfSum;
    if (heals(match)) return;
    if (is_lost && !is_blamed && (statement_->running < 0 || blame == Blame::kNone)) return;
    // Its loss is far below what the parts of a sum differ by, and would be lost among them.
    if (is_absent && statement_->narrows && !is_lost) return start_source();
    if (statement_->running >= 0 && has_known_term())
      return go_on_with_sum(weightiest_blame(statement_->running));
    if (is_blamed) return inherit(blame);
    if (match.kind == Match::Kind::by_chance) return;
    const bool joins_parts = statement_->is_reduction()
                                 ? is_absent
                                 : statement_->only_gathers &&
                                       statement_->kind == StatementKind::computes &&
                                       has_part_as_term(is_absent);
    if (joins_parts) return go_on_with_sum(blame);
    if (statement_->running >= 0) {  // whose term has taken the place of its operands
      gather_operands();
      widen_operands();
    }
    if (heals_when_widened(tolerance)) return;
    follows_foreign_test() ? inherit(tests_[event_->stream].blame) : start_source();
  }

  /// Whether a test of a foreign value has just chosen one of the operands.
  [[nodiscard]] bool follows_foreign_test() const {
    constexpr std::uint64_t kJustNow = 8;
    const Test& test = tests_[event_->stream];
    if (test.blame == Blame::kNone || test.age > kJustNow) return false;
    const std::vector<EventId>& own = flow_.stream_of(id_).events;
    const auto after_test = std::ranges::upper_bound(own, test.event);
    return std::ranges::count(writers_, *after_test) > 0 &&
           flow_.events[*after_test].statement->kind != StatementKind::computes;
  }

  void start_source() {
    blame_.sources.push_back({id_, id_});
    blame_.of[id_] = static_cast<std::uint32_t>(blame_.sources.size());
  }

  [[nodiscard]] bool has_part_as_term(bool is_absent) const {
    for (std::size_t i = 0; i < writers_.size(); ++i) {
      if (static_cast<int>(i) == statement_->running) continue;
      // The first rank's part is the start of the other run's sum, and so it has a twin.
      const EventId maker = flow_.maker_of(id_, i);
      if (blame_of(i) >= Blame::kPartOfSum || (statement_->running >= 0 && is_event(maker) &&
                                               flow_.events[maker].statement->running >= 0))
        return true;
    }
    return is_absent && statement_->running >= 0 && writers_.size() > 1;
  }

  Blame& blame_;
  const Flow& flow_;
  Twins& other_;
  const double drift_;
  Rounding rounding_;
  double wide_share_ = 0;  // of the recent matches
  std::vector<Noise> noise_;
  std::vector<Test> tests_{flow_.streams.size()};
  std::vector<std::uint32_t> sums_;  // a forest of statements
  std::set<std::uint32_t> rounded_sums_;
  std::vector<std::vector<double>> scales_;

  // Of the event that is being judged.
  EventId id_ = 0;
  const Event* event_ = nullptr;
  const Statement* statement_ = nullptr;
  std::span<const EventId> writers_;
  std::array<NoisyValue, kMostOperands> operands_;
  std::array<double, kMostOperands> tolerances_{};
};

}  // namespace

bool Blame::is_only_kept(EventId id) const {
  const int running = flow.events[id].statement->running;
  const std::span<const EventId> writers = flow.writers_of(id);
  const auto is_foreign = [&](EventId writer) { return source_of(writer) != nullptr; };
  return running >= 0 && std::ranges::count_if(writers, is_foreign) == 1 &&
         is_foreign(writers[static_cast<std::size_t>(running)]);
}

Blame::Blame(const Flow& run, Twins& other, const Statements& statements, double drift,
             std::span<const EventId> wrong)
    : flow(run), of(run.events.size()), share(run.events.size()) {
  Blamer blamer(*this, other, statements, drift);
  blamer.run(wrong);
  for (EventId id = 0; id < share.size(); ++id) {
    const Noise noise = blamer.noise(id);
    if (noise.is_zero()) continue;
    const Event& event = flow.events[id];
    share[id] = static_cast<float>(
        std::min(1e9, tolerance_for(noise, event.statement->is_float) / std::abs(event.result())));
  }
}

}  // namespace redscope::traced

#pragma once

#include <set>

#include "analysis/compare/call_matching.hpp"
#include "analysis/compare/decomposition.hpp"
#include "analysis/compare/explain_result.hpp"
#include "analysis/compare/yardstick.hpp"

namespace redscope {

/// A run's reductions, and how its outputs differ from the first run's.
struct JudgedRun {
  InterposedRun observed;
  Reading reading = {};
};

/// The runs of one setting under each rounding mode, by RoundingMode; null where there is none.
using RoundedRuns = std::array<const JudgedRun*, 4>;

inline constexpr const char* kLooseExtreme =
    "A minimum or maximum across ranks had a NaN or -0 among its operands, so its result depends "
    "on the order. Under redscope fix it does not: a NaN wins, and -0 is less than 0.";

/// The gaps between runs of a program, and whether rounding accounts for them. The runs must stay
/// where they are.
class Judge {
 public:
  /// `reference` holds the outputs of `first`, and is null if only reductions are compared.
  Judge(const ReferenceRun* reference, const JudgedRun& first, bool has_one_rank_count,
        std::set<std::string> settings);

  /// Sets aside the timings that two runs of one setting show.
  void learn_timings(const JudgedRun& run, const JudgedRun& repeat);

  /// Takes back a reduction that repeats here, where the threads and the arrivals were held still.
  void clear_suspects(const JudgedRun& run, const JudgedRun& repeat);

  /// Whether anything differs that is not set aside.
  [[nodiscard]] bool differ(const JudgedRun& a, const JudgedRun& b) const;

  /// The first reduction that differs, if its exact totals do not.
  [[nodiscard]] bool starts_with_order(const JudgedRun& other) const;

  /// Gives the verdict on the gaps from the first run to the `ordinary` ones, but not its causes.
  void judge(const std::vector<const JudgedRun*>& ordinary, const std::vector<RoundedRuns>& rounded,
             ExplainResult& result);

  /// After `judge`.
  [[nodiscard]] bool has_counts_that_differ() const { return !counting_columns_.empty(); }

  [[nodiscard]] bool has_unsteady_sums() const { return !timed_columns_.empty(); }

  /// Whether a reduced value differs, and is exact, as a count of ghost cells is. That alone is no
  /// finding.
  static bool is_count(const GaugedValue& value);

 private:
  using Column = std::pair<const SiteSummary*, std::size_t>;

  struct Gauging;

  struct Located {
    const GaugedValue* value;
    const std::vector<GaugedValue>* among;
    Landmark landmark;
  };

  [[nodiscard]] const CallPartners& partners_in(const JudgedRun& run) const;
  [[nodiscard]] std::optional<std::vector<double>> values_in(const JudgedRun& run,
                                                             std::size_t call) const;
  [[nodiscard]] std::set<Column> columns_that_differ(const JudgedRun& a, const JudgedRun& b,
                                                     double least_share) const;
  [[nodiscard]] bool is_set_aside(Spot spot, const Reading& reading) const;
  [[nodiscard]] bool is_printed_per_rank(std::uint64_t skeleton, std::string_view line,
                                         const Reading& reading) const;

  void gauge_calls(Gauging& gauging) const;
  void gauge_numbers(Gauging& gauging) const;
  void gauge_the_rest(Gauging& gauging) const;
  void doubt_joined_numbers(Gauging& gauging) const;
  void doubt_joined_tiles(Gauging& gauging) const;
  static void doubt_order(GaugedValue& value, Gauging& gauging);
  void gauge_tiles(std::size_t key, const FieldGap& gap, const FieldGap& drift,
                   Gauging& gauging) const;

  [[nodiscard]] Landmark call_landmark(const GaugedValue& value) const;
  [[nodiscard]] Landmark output_landmark(const GaugedValue& value, const Gauging& gauging) const;
  [[nodiscard]] std::optional<Located> locate(
      const Gauging& gauging, const std::function<bool(const GaugedValue&)>& holds) const;
  void describe(const Gauging& gauging, ExplainResult& result) const;
  static void draw_curves(const Gauging& gauging, const GaugedValue* marked, ExplainResult& result);
  void explain_excess(const Gauging& gauging, const Located& excess, ExplainResult& result) const;
  std::string doubt_of_rounding(const Gauging& gauging, ExplainResult& result) const;
  void conclude(const Gauging& gauging, ExplainResult& result) const;

  const ReferenceRun* reference_;
  const JudgedRun& first_;
  bool has_one_rank_count_;
  DecompositionWords words_;
  CallSequence calls_;
  std::size_t unrounded_calls_ = 0;
  mutable std::map<const JudgedRun*, std::pair<CallSequence, std::optional<CallPartners>>> matched_;
  mutable std::map<const Reading*, std::map<std::uint64_t, std::uint64_t>> line_counts_;
  std::set<Column> timed_columns_;
  std::set<Column> counting_columns_;
  std::set<Spot> timings_;
};

}  // namespace redscope

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/observation/ledger.hpp"
#include "support/child_process.hpp"

namespace redscope {

enum class Mode { observe, perturb, fix, off };

inline constexpr std::array kModes{Mode::observe, Mode::perturb, Mode::fix, Mode::off};

constexpr std::string_view name(Mode mode) {
  constexpr std::array<std::string_view, 4> kNames{"observe", "perturb", "fix", "off"};
  return kNames[static_cast<std::size_t>(mode)];
}

inline constexpr std::uint64_t kAnyBit = 64;

/// A flip of the leading stored bit of every float and double that a reduction gives.
inline constexpr const char* kEveryResult = "every-result";

/// What the interposer is to do. docs/reference.md lists the variables that carry it;
/// an empty one is as good as none.
struct InterposerSettings {
  Mode mode = Mode::observe;
  bool is_mode_given = true;  ///< false if REDSCOPE_MODE was read, and not set
  std::string reducer;        ///< at the chosen sites; empty for the mode's own
  std::string elsewhere = "native";
  std::vector<std::string> sites;  ///< the chosen ones; all if it is empty
  std::vector<std::string> fixed_sites;
  std::uint64_t seed = 1;
  bool keeps_one_tree = false;
  std::string flip;  ///< "operand", "result" or kEveryResult; empty for none
  std::uint64_t flip_call = 1;
  std::uint64_t flip_bit = kAnyBit;
  RoundingMode rounding = RoundingMode::nearest;  ///< `nearest` leaves the program's mode alone
  /// That mode starts after this many reductions over all ranks; 0 for from the start of a process.
  std::uint64_t rounding_after = 0;
  bool has_one_thread = false;
  std::uint64_t clock_tick =
      0;  ///< the mean nanoseconds between two readings; 0 for the real clock
  std::uint64_t clock_date = 0;  ///< which date such a clock starts at
  std::string process_records;   ///< a folder, in which each process leaves a ProcessRecord
  std::string record_arrivals;   ///< a folder, where each rank saves the order of its messages
  std::string replay_arrivals;   ///< such a folder, whose order each rank is to follow
  bool is_traced = false;        ///< perturb and fix trace their calls, as observe always does
  std::uint64_t depth = 32;
  std::uint64_t trace_from = 0;
  std::uint64_t trace_calls = 20'000;
  std::uint64_t start_seconds = 60;
  std::uint64_t run_id = 0;  ///< no variable: rank 0 picks it at MPI_Init
  std::string json;
  std::vector<std::string> pictures;
  std::string title;  ///< of the pictures, as is `size`
  std::string size;
  bool is_quiet = false;     ///< only the document is written
  bool lists_sites = false;  ///< stacks are taken even though no site is named

  /// Throws a UserError that names a bad variable.
  static InterposerSettings from(const Variables& variables);
  static InterposerSettings from_environment();

  /// Throws a UserError if a flip is asked for that cannot be made.
  void check_flip() const;

  [[nodiscard]] Variables variables() const;

  /// The command and those of its options that bear on the results.
  [[nodiscard]] std::vector<std::string> options() const;

  [[nodiscard]] std::string chosen_reducer() const {
    return mode == Mode::fix ? "exact" : reducer.empty() ? "rora" : reducer;
  }

  /// Ranks may come to one call through different stacks, so they then have to vote.
  [[nodiscard]] bool names_sites() const { return !sites.empty() || !fixed_sites.empty(); }
};

inline constexpr std::uint64_t kMostFrames = 128;
inline constexpr std::uint64_t kMostTracedCalls = 1'000'000;

/// Throws a UserError for text that is no site's id.
std::vector<SiteId> site_ids(const std::vector<std::string>& texts);

/// No command has an option for it, so the user's own value is passed on.
inline constexpr const char* kStartSecondsVariable = "REDSCOPE_START_SECONDS";

}  // namespace redscope

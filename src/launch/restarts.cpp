#include "src/launch/restarts.hpp"

#include <algorithm>

#include "analysis/compare/call_matching.hpp"

namespace redscope {
namespace {

std::set<std::string> written_by(const RunOutput& run) {
  std::set<std::string> origins;
  for (const WrittenFile& file : run.files) origins.insert(file.origin);
  return origins;
}

/// What the restart reads that an earlier launch, or the unbroken run, has written. Fortran opens
/// its outputs for reading too, so a file of its own counts only if it has more launches.
struct Checkpoints {
  Checkpoints(const RunOutput& unbroken, const RunOutput& restart) {
    const std::array written{written_by(unbroken), written_by(restart)};
    for (const std::string& file : restart.inputs) {
      const bool is_theirs = written[0].contains(file);
      const bool is_own = written[1].contains(file);
      const bool is_handed_over =
          is_own ? restart.launches > unbroken.launches ||
                       (is_theirs && std::ranges::count(unbroken.inputs, file) == 0)
                 : is_theirs;
      is_seen = is_seen || is_handed_over;
      is_of_unbroken = is_of_unbroken || (is_theirs && !is_own);
      if (is_handed_over && is_own != is_theirs) of_one_run.insert(file);
    }
  }

  bool is_seen = false;
  bool is_of_unbroken = false;  ///< the restart reads it, and never writes it
  std::set<std::string> of_one_run;
};

}  // namespace

FoundRestart find_restart(const RunOutput& reference, const Printout& reference_text,
                          const RunOutput& other, const std::function<Printout()>& other_text) {
  const std::array outputs{&reference, &other};
  const bool are_ranks_unlike = reference.run.ranks != other.run.ranks;
  const std::array calls{CallSequence(reference.seen, reference.run.ranks, are_ranks_unlike),
                         CallSequence(other.seen, other.run.ranks, are_ranks_unlike)};
  for (const std::size_t later : {1U, 0U}) {
    const RunOutput& unbroken = *outputs[1 - later];
    const RunOutput& restart = *outputs[later];
    const Checkpoints checkpoints(unbroken, restart);
    const std::optional<Resumption> by_calls = resumption_in(calls[1 - later], calls[later]);
    const auto by_text = [&] {
      const Printout text = other_text();
      return later == 1 ? resumption_in(reference_text, text) : resumption_in(text, reference_text);
    };
    const Resumption of_calls = by_calls.value_or(Resumption());
    // Fewer steps alone are no sign of a restart: a bug may end a loop early.
    bool is_restart = of_calls.is_evident();
    if (checkpoints.is_of_unbroken) {
      is_restart = by_calls || by_text();
    } else if (checkpoints.is_seen && restart.launches > unbroken.launches) {
      is_restart = by_calls || calls[1 - later].calls.empty();
    } else if (checkpoints.is_seen) {
      is_restart = of_calls.is_likely() || by_text().value_or(Resumption()).is_likely();
    } else if (!is_restart && of_calls.is_likely()) {
      is_restart = by_text().value_or(Resumption()).is_evident();
    }
    if (!is_restart) continue;
    return {{later == 1 ? Restart::Side::other : Restart::Side::reference, of_calls.share},
            checkpoints.of_one_run};
  }
  return {};
}

}  // namespace redscope

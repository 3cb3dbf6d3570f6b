#pragma once

#include <filesystem>

#include "analysis/observation/interposed_run.hpp"

namespace redscope {

/// What the ranks of a run save as it goes, in a hidden folder beside its document. A run that
/// reaches MPI_Finalize removes it.
class RunParts {
 public:
  RunParts(const std::string& document, std::uint64_t run_id);

  /// All that a rank had seen, but for the calls of its trace's window.
  [[nodiscard]] std::filesystem::path summary_file(std::uint64_t rank) const;

  /// Those calls, as in call_log.hpp.
  [[nodiscard]] std::filesystem::path log_file(std::uint64_t rank) const;

  /// As in pending_calls.hpp. A rank numbers these files from 0.
  [[nodiscard]] std::filesystem::path pending_file(std::uint64_t rank, std::size_t number) const;

  void remove() const;

  /// Removes the folder too, if no other rank has files there.
  void remove_those_of(std::uint64_t rank) const;

  const std::filesystem::path folder;
};

/// Brings an unfinished run, read from `document`, up to date with its parts if they are there.
void add_parts(InterposedRun& run, const std::string& document);

/// Removes the parts of the run in a file that is about to be replaced, whatever the file holds.
void remove_parts_of(const std::string& document);

}  // namespace redscope

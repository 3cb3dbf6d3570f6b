#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/observation/observations.hpp"

// The ranks check short calls in batches. Until then each keeps its records of them in a file, so
// that those of a killed run can be checked when it is read.
//
// A file holds one batch of one communicator, and each batch overwrites the last. It is a series of
// pieces: a PendingHead, and then for each call the part of its record that is known before the
// call, and the rest. A word before each piece seals it and all before it, so a reader stops at one
// that is torn or stale.
namespace redscope {

struct PendingHead {
  std::uint64_t tracer = 0;  ///< the world rank of the communicator's first rank
  std::uint64_t serial = 0;  ///< tells that rank's communicators apart
  std::uint64_t first_call = 0;
  std::uint64_t ranks = 0;
  std::uint64_t rank = 0;
};

enum class PendingPiece : std::uint8_t { head, operands, results };

/// Makes the word that goes before each piece. A head starts a new series.
class PendingSeal {
 public:
  /// The piece must be whole words, and under 1 MB.
  std::uint64_t next(PendingPiece kind, std::span<const std::byte> piece);

 private:
  std::uint64_t state_ = 0;
};

/// Checks the calls that all their ranks had started, and adds them to what the run had saved.
/// Throws a UserError if they do not fit together. Needs the default floating-point environment.
void add_pending_calls(Observations& seen, const std::vector<std::string>& files);

}  // namespace redscope

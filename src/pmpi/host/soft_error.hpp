#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "reducers/mpi/call.hpp"
#include "src/launch/settings.hpp"

namespace redscope::pmpi {

/// The one bit that `perturb --flip` flips in a run. The seed picks what the settings leave open.
class SoftError {
 public:
  struct Flip {
    bool was_made = false;
    std::size_t element = 0;
    std::size_t bit = 0;
  };

  SoftError(const InterposerSettings& settings, std::size_t rank, std::size_t ranks);

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] const Flip& flip() const { return flip_; }

  /// The call's input, or if the flip is due, a flipped copy. The program's buffer is left alone.
  const std::byte* maybe_flipped_operands(const Call& call);
  void maybe_flip_results(const Call& call, const ReceivedPart& received);

 private:
  bool is_due(const char* target);
  void flip_in(std::byte* elements, std::size_t count, const Join& join);

  const InterposerSettings& settings_;
  RandomStream random_;
  std::size_t rank_;
  bool is_on_this_rank_;
  std::atomic<std::uint64_t> calls_ = 0;
  std::vector<std::byte> operands_;
  Flip flip_;
};

}  // namespace redscope::pmpi

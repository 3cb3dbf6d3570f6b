#pragma once

#include "src/pmpi/reductions/background.hpp"
#include "src/pmpi/reductions/reduction.hpp"

namespace redscope::pmpi {

/// What each rank tells all others as a spread call starts.
struct SpreadHeader {
  std::uint64_t serial = 0;  ///< of the rank's own messages for the call
  std::uint64_t outliers = 0;
  std::uint64_t clock = 0;
  std::uint32_t parts_per_value = 0;
  ReducerChoice choice = ReducerChoice::chosen;
  bool rounds_to_nearest = true;
  std::uint16_t unused = 0;
};

/// Measures a long non-blocking call. Each rank gets all operands of a slice of the elements as the
/// call starts. The results follow in the background, and so do the findings.
class SlicedCheck : public BackgroundTask {
 public:
  /// Copies the operands.
  explicit SlicedCheck(std::shared_ptr<Reduction> reduction);

  /// Starts to exchange them, and returns an MPI error code.
  int start(MPI_Request* request);

  /// Once that request and the call are complete. The rest is a BackgroundTask.
  void exchange_results(std::vector<SpreadHeader> headers);

  bool advance() override;

 private:
  /// Elements, or traced values.
  struct Range {
    std::size_t first;
    std::size_t end;
  };

  [[nodiscard]] Range slice_of(std::size_t rank) const;
  [[nodiscard]] Range values_of(std::size_t rank) const;
  [[nodiscard]] std::size_t finding_bytes(std::size_t rank) const;
  void measure_slice();
  void exchange_findings();
  void add_up_findings();

  const std::shared_ptr<Reduction> reduction_;
  const Call& call_;
  const std::vector<int>& members_;
  const std::size_t rank_;
  const std::size_t slice_;  ///< its elements; the last ones have fewer
  std::vector<SpreadHeader> headers_;
  std::uint64_t parts_per_value_ = 0;
  std::vector<std::byte> sent_;
  std::vector<std::byte> operands_;  ///< a row for each rank, as are the results
  std::vector<std::byte> results_;
  std::vector<std::vector<std::byte>> findings_;  ///< by rank, on the one that traces the call
  OwnMessages messages_;
  std::optional<TracedCall> traced_;  ///< once the slice is measured
};

}  // namespace redscope::pmpi

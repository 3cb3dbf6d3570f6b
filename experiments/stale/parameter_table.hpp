#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "reducers/blocks.hpp"
#include "reducers/mpi/collectives.hpp"

namespace redscope::learning {

struct TableShape {
  std::size_t rows = 0;
  std::size_t width = 0;
  std::vector<std::uint32_t> used_rows = {};  ///< all that this rank will read or change
};

/// Called, in order, each time that a rank's shard holds all updates of one more clock.
using ShardCallback = std::function<void(std::size_t first_row, std::span<const float> rows)>;

/// A table of parameters that starts at zero and is only added to. Each rank works on a cache, and
/// hands in its changes as a batch at the end of each clock (Cui et al. 2014).
///
/// After t calls of `next_clock`, the cache holds every rank's updates of the clocks before
/// t - slack, and all of this rank's own. Every rank must run the same number of clocks.
class ParameterTable {
 public:
  explicit ParameterTable(TableShape shape)
      : shape_(std::move(shape)), cache_(shape_.rows * shape_.width), batch_(cache_.size()) {}
  virtual ~ParameterTable() = default;

  /// Valid until the next call of anything but `add`.
  [[nodiscard]] const float* row(std::size_t row) const { return &cache_[row * shape_.width]; }

  void add(std::size_t row, std::size_t column, float change) {
    cache_[row * shape_.width + column] += change;
    batch_[row * shape_.width + column] += change;
  }

  /// Hands in the batch, and waits until the next clock may read.
  virtual void next_clock() = 0;

  /// Answers other ranks and takes in their updates, without waiting. Call it often.
  virtual void serve() {}

  /// Waits until every update so far is in every cache.
  virtual void drain() {}

  /// Collective. Ends the table's use, and returns all of it on the first rank.
  virtual std::vector<float> finish() = 0;

  /// The most earlier clocks that a clock's reads lacked.
  [[nodiscard]] std::size_t max_staleness() const { return max_staleness_; }
  [[nodiscard]] double bytes_sent() const { return bytes_sent_; }

 protected:
  TableShape shape_;
  std::vector<float> cache_;
  std::vector<float> batch_;
  std::size_t max_staleness_ = 0;
  double bytes_sent_ = 0;
};

/// Slack 0: each clock ends with an allreduce of the batches.
std::unique_ptr<ParameterTable> merged_table(const Group& group, TableShape shape,
                                             Collectives layer, ShardCallback on_shard);

/// Collective. Each rank keeps a shard of the rows, and sends those that have changed to the ranks
/// that use them.
std::unique_ptr<ParameterTable> sharded_table(const Group& group, TableShape shape,
                                              std::size_t slack, ShardCallback on_shard);

}  // namespace redscope::learning

#pragma once

#include <span>
#include <vector>

#include "analysis/observation/short_call.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope::pmpi {

/// One rank's records of the short calls on one communicator, until the ranks check them together.
/// Each rank then gets all records of its share of the calls, so a record travels once, however
/// many ranks there are. The first rank traces the calls.
class CallBatch {
 public:
  /// What the first rank tells the others once it has traced a batch.
  struct Notice {
    std::uint64_t serial = 0;  ///< as in PendingHead
    std::uint64_t may_keep_calls = 1;
  };

  /// What a rank does with a batch.
  class Handler {
   public:
    virtual ~Handler() = default;

    /// Before and after some calls of the next two.
    virtual void begin() = 0;
    virtual void end() = 0;

    /// Gets each rank's record of a call.
    virtual TracedCall check(const Rows& records) = 0;

    /// On the first rank, with its own record.
    virtual void trace(const ShortCall& head, TracedCall&& traced) = 0;
    virtual Notice notice() = 0;
  };

  explicit CallBatch(std::size_t ranks) : ranks_(ranks) {}

  /// Where the next record goes. It joins the batch only by `add`.
  [[nodiscard]] std::byte* room_for(std::size_t bytes) {
    if (records_.size() < length_ + bytes) records_.resize(2 * (length_ + bytes));
    return &records_[length_];
  }
  void add(std::size_t bytes) {
    length_ += bytes;
    ++calls_;
  }

  /// Whether the batch must be checked once a record of that length is added. All ranks agree.
  [[nodiscard]] bool is_full_with(std::size_t bytes) const {
    return calls_ + 1 >= most_calls_ || length_ + bytes >= most_bytes_;
  }

  [[nodiscard]] std::span<const std::byte> records() const { return {records_.data(), length_}; }
  [[nodiscard]] std::uint64_t first_call() const { return first_call_; }

  /// Checks, traces and empties the batch. No rank returns before it is traced. Collective.
  Notice check(const Group& group, Handler& handler);

  /// Empties it. The next record is that of the communicator's call with this number.
  void start_at(std::uint64_t call);

 private:
  void share_out(const Group& group);

  std::size_t ranks_;
  std::vector<std::byte> records_;
  std::size_t length_ = 0;
  std::size_t calls_ = 0;
  std::uint64_t first_call_ = 0;
  std::size_t most_calls_ = 1;
  std::size_t most_bytes_ = 0;

  /// In bytes, for each rank.
  struct Pieces {
    std::vector<int> lengths;
    std::vector<int> offsets;

    void set_offsets();
    [[nodiscard]] std::size_t total() const;
  };

  Pieces shares_;
  Pieces rows_;
  Pieces findings_of_ranks_;
  std::vector<std::byte> received_;
  std::vector<std::byte> own_findings_;
};

/// Calls `visit` with the offset and the head of each record.
template <class Visit>
void for_each_record(std::span<const std::byte> records, Visit visit) {
  for (std::size_t at = 0; at < records.size(); at += ShortCall::at(&records[at]).bytes)
    visit(at, ShortCall::at(&records[at]));
}

}  // namespace redscope::pmpi

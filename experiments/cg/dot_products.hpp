#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "experiments/cg/mesh.hpp"
#include "experiments/cg/vector_kernels.hpp"
#include "reducers/mpi/collectives.hpp"

namespace redscope::cg {

/// Fields are worked on this many values at a time. A step of the solver touches seven fields, and
/// seven pieces of 4 KiB stay in a 32 KiB first-level cache from one loop to the next.
inline constexpr std::size_t kPiece = 512;

/// Adds up the kBatch partial sums of each rank.
using GlobalSum = std::function<double(ReadPiece)>;

/// Adds up one number from each rank.
using RankSum = std::function<double(double)>;

inline RankSum rank_sum(const Group& group, const Reducer& reducer, std::uint64_t seed) {
  return [layer = Collectives(group.communicator(), reducer, {seed})](double mine) mutable {
    return layer.sum(mine);
  };
}

/// A sum that rounding cannot explain. Every rank throws it, and the first rank's has the details.
struct WrongSum : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Wraps `unchecked` so that each rank's result is checked against the exact sum. The check uses a
/// gather and a broadcast, since the allreduce is what it doubts.
RankSum checked(RankSum unchecked, const Group& group);

/// Each rank adds its own partial sums from left to right.
inline GlobalSum global_sum(RankSum across_ranks) {
  return [across_ranks = std::move(across_ranks)](ReadPiece sums) {
    return across_ranks(std::accumulate(sums.begin(), sums.end(), 0.0));
  };
}

/// One weighted dot product over all ranks, taken piece by piece.
class DotProduct {
 public:
  /// With an empty `global_sum`, the total is the exact dot product, correctly rounded.
  DotProduct(const Group& group, const GlobalSum& global_sum)
      : communicator_(group.communicator()), global_sum_(global_sum) {}

  /// Adds Σ c·x·y, for points whose weights c are powers of two.
  void add(ReadPiece c, ReadPiece x, ReadPiece y) {
    terms_ += c.size();
    if (global_sum_) {
      add_weighted_products(lanes_.sums, c, x, y);
    } else {
      add_compensated(lanes_, c, x, y);
    }
  }

  /// Collective. For an exact total, a compensated sum gives a lower and an upper bound. They
  /// nearly always round to the same double; if not, every rank gets nothing and calls `exact_dot`.
  [[nodiscard]] std::optional<double> total() const;

 private:
  MPI_Comm communicator_;
  const GlobalSum& global_sum_;
  CompensatedSums lanes_;
  std::size_t terms_ = 0;
};

/// Σ c·x·y over all ranks, correctly rounded. Collective.
double exact_dot(const Group& group, const Field& c, const Field& x, const Field& y);

}  // namespace redscope::cg

#pragma once

#include <vector>

#include "reducers/exact/fixed_sum.hpp"
#include "reducers/exact/sparse_sums.hpp"
#include "reducers/mpi/call.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope {

/// An exact floating-point sum in one non-blocking call of the library, on FixedSums. Its traffic
/// is that of a call with 32 bytes for each number.
///
/// The operands that a FixedSum cannot hold are the outliers. The caller brings each rank's to the
/// ranks whose results they are part of.
class FixedCollective {
 public:
  struct Outlier {
    std::uint64_t part;  ///< a complex element is two parts
    std::uint64_t bits;  ///< of the float or the double
  };

  /// Reads the operands. The call must have fewer than 2^31 parts, and outlive this.
  FixedCollective(const Group& group, const Call& call);

  [[nodiscard]] std::span<const Outlier> outliers() const { return outliers_; }

  /// Returns an MPI error code.
  int start(MPI_Request* request);

  /// Takes those of one of the contributors, which may be this rank.
  void add_outliers(std::span<const Outlier> outliers);

  /// Writes the call's output, once the request is complete and all outliers are added.
  void deliver();

 private:
  template <class Float>
  void read_operands();
  template <class Float>
  void write_results();

  const Group& group_;
  const Call& call_;
  std::size_t first_part_ = 0;  ///< of this rank's results
  std::vector<FixedSum> operands_;
  std::vector<FixedSum> results_;
  std::vector<int> shares_;
  std::vector<Outlier> outliers_;
  SparseSums outlier_sums_;  ///< by their place in the results
};

/// See `prepare_handshakes`.
void prepare_fixed_collectives();

}  // namespace redscope

#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <vector>

#include "reducers/mpi/opening.hpp"
#include "reducers/mpi/transposition.hpp"
#include "reducers/trees/reducer.hpp"
#include "support/digest.hpp"

namespace redscope {

/// Which members a random family gives: call k takes trial k of the seed, or every call trial 0.
struct Seeding {
  std::uint64_t seed = 1;
  bool new_tree_each_call = true;
};

/// These change the messages, never the results. All ranks must have the same.
struct TrafficLimits {
  std::size_t most_ranks_gathered = 16;       ///< more open a call by an allreduce
  std::size_t most_bytes_gathered = 1 << 15;  ///< over all ranks; more are shared out
  std::size_t block_bytes = 1 << 18;
  std::size_t most_bytes_paired = 1 << 11;  ///< of an exact allreduce on many ranks
};

/// The reductions of one communicator, under one reducer. It owns no MPI handle, and its
/// construction is not collective. One thread at a time may use it.
///
/// An array is anything with `data()` and `size()` of float, double or their complex types, and a
/// call is in place if both arrays start at one address. A bad argument on any rank, or a
/// difference between ranks, throws a UserError on all. `native` alone checks only this rank's
/// arguments.
class Collectives {
 public:
  Collectives(MPI_Comm communicator, Reducer reducer, Seeding seeding = {},
              TrafficLimits limits = {});

  void allreduce(InputElements input, OutputElements output, Operation operation = Operation::sum) {
    run({Collective::allreduce, input, output, operation});
  }

  void reduce(InputElements input, OutputElements output, int root,
              Operation operation = Operation::sum) {
    run({Collective::reduce, input, output, operation, root});
  }

  /// Rank r gets shares[r] of the results, in order.
  void reduce_scatter(InputElements input, OutputElements output, std::span<const int> shares,
                      Operation operation = Operation::sum) {
    run({Collective::reduce_scatter, input, output, operation, 0, shares});
  }

  /// Rank r gets the call's tree with the ranks above r left out.
  void scan(InputElements input, OutputElements output, Operation operation = Operation::sum) {
    run({Collective::scan, input, output, operation});
  }

  /// The same without rank r itself. Rank 0's output is left alone.
  void exscan(InputElements input, OutputElements output, Operation operation = Operation::sum) {
    run({Collective::exscan, input, output, operation});
  }

  template <class T>
  T sum(T value) {
    allreduce(std::span(&value, 1), std::span(&value, 1));
    return value;
  }

  void run(const Call& call) {
    run(call, {seeding_.seed, seeding_.new_tree_each_call ? calls_++ : 0});
  }

  /// For a caller that numbers the calls itself.
  void run(const Call& call, Trial trial);

  /// Spares `two-level` the communicator that it would make to find them.
  void set_node_leaders(std::vector<std::uint32_t> leaders) { node_leaders_ = std::move(leaders); }

 private:
  [[nodiscard]] Signature signature_of(const Call& call, Trial trial) const;
  /// Each returns true if the opening was enough to finish the call.
  bool open_gathered(const Call& call, Signature signature, Combiner* combiner);
  bool open_summed(const Call& call, Signature signature, const Combiner* combiner);
  [[noreturn]] void refuse() const;

  Group group_;
  Reducer reducer_;
  Seeding seeding_;
  TrafficLimits limits_;
  Transposition transposition_;
  Digest word_digest_;
  std::uint64_t calls_ = 0;
  std::string fault_;  // this rank's, in the current call
  std::vector<std::uint32_t> node_leaders_;
  std::vector<OpeningRecord> records_;
};

}  // namespace redscope

#pragma once

#include <cstddef>
#include <numeric>
#include <span>

#include "reducers/numbers/join.hpp"
#include "reducers/trees/segment.hpp"

namespace redscope {

enum class Collective { allreduce, reduce, reduce_scatter, scan, exscan };

/// One rank's arguments to one reduction. It is in place if the output starts where the input does.
struct Call {
  Collective collective = Collective::allreduce;
  const Join* join = nullptr;
  const std::byte* input = nullptr;
  std::size_t count = 0;  ///< elements in the input
  std::byte* output = nullptr;
  std::size_t output_count = 0;      ///< elements that the output has room for
  int root = 0;                      ///< for `reduce`
  std::span<const int> shares = {};  ///< for `reduce_scatter`: how many results each rank gets

  /// A sum or a product. An output of another type than the input has room for nothing.
  static Call of_floats(Collective collective, InputElements input, OutputElements output,
                        Operation operation = Operation::sum, int root = 0,
                        std::span<const int> shares = {}) {
    const Join& join = float_join(input.type, operation);
    const std::size_t room = output.type == input.type ? output.count : 0;
    return {collective, &join, input.data, input.count, output.data, room, root, shares};
  }

  [[nodiscard]] std::size_t element_bytes() const { return join->element_bytes; }
  [[nodiscard]] std::size_t bytes() const { return count * element_bytes(); }
  [[nodiscard]] bool is_scan() const {
    return collective == Collective::scan || collective == Collective::exscan;
  }
  [[nodiscard]] CallShape shape(std::size_t ranks, std::span<const std::uint32_t> node_leaders,
                                Trial trial) const {
    return {ranks, count, element_bytes(), static_cast<std::size_t>(root), node_leaders, trial};
  }
};

inline std::size_t total_of_shares(std::span<const int> shares) {
  return static_cast<std::size_t>(std::accumulate(shares.begin(), shares.end(), std::int64_t{0}));
}

/// The elements of a call's result that one rank receives.
struct ReceivedPart {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t contributors = 0;  ///< they combine the operands of ranks 0 to contributors - 1

  /// The call must be valid.
  ReceivedPart(const Call& call, std::size_t rank, std::size_t ranks)
      : count(call.count), contributors(ranks) {
    switch (call.collective) {
      case Collective::allreduce: break;
      case Collective::reduce:
        if (rank != static_cast<std::size_t>(call.root)) count = 0;
        break;
      case Collective::reduce_scatter:
        first = total_of_shares(call.shares.first(rank));
        count = static_cast<std::size_t>(call.shares[rank]);
        break;
      case Collective::scan: contributors = rank + 1; break;
      case Collective::exscan:
        contributors = rank;
        if (rank == 0) count = 0;
        break;
    }
  }

  /// Copies to the output what this rank receives of the elements [at, at + length).
  void deliver(const Call& call, const std::byte* results, std::size_t at,
               std::size_t length) const;
};

/// What is wrong with the call, as far as this rank can tell; null if nothing is.
const char* argument_error(const Call& call, std::size_t rank, std::size_t ranks);

}  // namespace redscope

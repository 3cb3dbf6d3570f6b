#pragma once

#include <array>
#include <map>
#include <utility>
#include <vector>

#include "experiments/cg/mesh.hpp"
#include "reducers/mpi/group.hpp"

namespace redscope::cg {

/// Gives every copy of a shared point the sum of all copies (Nekbone's dssum).
///
/// It adds across the faces normal to x, then y, then z. Each addition has two operands, so the
/// order is fixed however the elements are dealt out, and edges and corners need no messages.
class GatherScatter {
 public:
  GatherScatter(const Mesh& mesh, const Group& group);

  /// Collective.
  void sum_copies(Field& field);

 private:
  struct Neighbour {
    std::vector<std::size_t> faces;  ///< in an order on which both ranks agree
    std::vector<double> sent;
    std::vector<double> received;
  };

  /// The additions across the faces normal to one axis.
  struct Pass {
    std::vector<std::pair<std::size_t, std::size_t>>
        own_pairs;  ///< faces that meet within the rank
    std::map<std::size_t, Neighbour> neighbours;
  };

  void start_exchange(std::size_t axis, const Field& field);
  void finish_exchange(std::size_t axis, Field& field);

  Mesh mesh_;
  Group group_;
  std::array<Pass, 3> passes_;
  std::vector<MPI_Request> requests_;
};

}  // namespace redscope::cg

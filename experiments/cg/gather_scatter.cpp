#include "experiments/cg/gather_scatter.hpp"

#include <algorithm>

namespace redscope::cg {

GatherScatter::GatherScatter(const Mesh& mesh, const Group& group) : mesh_(mesh), group_(group) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // Faces shared with other ranks, sorted by the upper element's position so that both agree.
    std::map<Triple, std::vector<std::pair<std::size_t, std::size_t>>> shared;
    for (std::size_t element = 0; element < mesh.own_elements(); ++element) {
      const Triple at = mesh.position(element);
      for (const bool is_upper : {false, true}) {
        if (at[axis] == (is_upper ? mesh.elements()[axis] - 1 : 0)) continue;
        Triple beside = at;
        beside[axis] = is_upper ? at[axis] + 1 : at[axis] - 1;
        const auto [rank, other] = mesh.owner(beside);
        const std::size_t face = mesh.face(element, axis, is_upper).start;
        if (rank != mesh.rank()) {
          shared[std::max(at, beside)].emplace_back(rank, face);
        } else if (is_upper) {
          passes_[axis].own_pairs.emplace_back(face, mesh.face(other, axis, false).start);
        }
      }
    }
    for (const auto& [position, sides] : shared) {
      for (const auto& [rank, face] : sides) passes_[axis].neighbours[rank].faces.push_back(face);
    }
  }
}

void GatherScatter::sum_copies(Field& field) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    start_exchange(axis, field);
    for (const auto& [lower, upper] : passes_[axis].own_pairs) {
      mesh_.for_each_face_point(
          axis, [a = &field[lower], b = &field[upper]](std::size_t i) { a[i] = b[i] += a[i]; });
    }
    finish_exchange(axis, field);
  }
}

void GatherScatter::start_exchange(std::size_t axis, const Field& field) {
  requests_.clear();
  for (auto& [rank, neighbour] : passes_[axis].neighbours) {
    const std::size_t count = neighbour.faces.size() * mesh_.points() * mesh_.points();
    neighbour.sent.resize(count);
    neighbour.received.resize(count);
    double* packed = neighbour.sent.data();
    for (const std::size_t face : neighbour.faces) {
      mesh_.for_each_face_point(axis, [&](std::size_t i) { *packed++ = field[face + i]; });
    }
    const auto [length, peer, tag] =
        std::array{static_cast<int>(count), static_cast<int>(rank), static_cast<int>(axis)};
    check_mpi(MPI_Irecv(neighbour.received.data(), length, MPI_DOUBLE, peer, tag,
                        group_.communicator(), &requests_.emplace_back()));
    check_mpi(MPI_Isend(neighbour.sent.data(), length, MPI_DOUBLE, peer, tag, group_.communicator(),
                        &requests_.emplace_back()));
  }
}

void GatherScatter::finish_exchange(std::size_t axis, Field& field) {
  check_mpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  for (const auto& [rank, neighbour] : passes_[axis].neighbours) {
    const double* theirs = neighbour.received.data();
    for (const std::size_t face : neighbour.faces) {
      mesh_.for_each_face_point(axis, [&](std::size_t i) { field[face + i] += *theirs++; });
    }
  }
}

}  // namespace redscope::cg

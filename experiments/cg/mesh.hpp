#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "experiments/cg/field.hpp"

namespace redscope::cg {

/// Along x, y and z.
using Triple = std::array<std::size_t, 3>;

/// Elements are stored in batches, point by point: one vector instruction then works on the same
/// point of several elements, and an element's bits do not depend on where it is stored. Eight
/// doubles fill a 512-bit vector.
inline constexpr std::size_t kBatch = 8;

/// The points on one side of an element. They begin at `start` in a field, and are normal to
/// `axis`.
struct Face {
  std::size_t start;
  std::size_t axis;
};

/// One rank's part of a brick of elements. If the counts divide, the parts are equal bricks, as in
/// Nekbone; if not, they are ranges of consecutive elements. Everything is numbered with x fastest.
class Mesh {
 public:
  /// Throws a UserError if there are more ranks than elements.
  Mesh(Triple elements, std::size_t points, std::size_t rank, std::size_t ranks);

  struct Owner {
    std::size_t rank;
    std::size_t element;
  };

  [[nodiscard]] const Triple& elements() const { return elements_; }
  [[nodiscard]] std::size_t points() const { return points_; }
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t own_elements() const { return own_; }
  [[nodiscard]] std::size_t batch_size() const { return kBatch * points_ * points_ * points_; }
  [[nodiscard]] std::size_t field_size() const {
    return (own_ + kBatch - 1) / kBatch * batch_size();
  }

  /// Where in the brick one of this rank's elements lies, and who has the element at a position.
  [[nodiscard]] Triple position(std::size_t element) const;
  [[nodiscard]] Owner owner(const Triple& position) const;

  /// The distance in a field between neighbouring points.
  [[nodiscard]] std::size_t stride(std::size_t axis) const {
    return kBatch * (axis > 0 ? points_ : 1) * (axis > 1 ? points_ : 1);
  }

  [[nodiscard]] std::size_t index(std::size_t element, const Triple& point) const {
    return element / kBatch * batch_size() + element % kBatch + point[0] * stride(0) +
           point[1] * stride(1) + point[2] * stride(2);
  }

  [[nodiscard]] Face face(std::size_t element, std::size_t axis, bool is_upper) const {
    return {index(element, {}) + (is_upper ? (points_ - 1) * stride(axis) : 0), axis};
  }

  /// The faces of the rank's first `count` elements that lie on the brick's surface.
  [[nodiscard]] std::vector<Face> outer_faces(std::size_t count) const;

  /// Calls `visit(element, point, index)`.
  template <class Visit>
  void for_each_point(Visit visit) const {
    for (std::size_t element = 0; element < own_; ++element) {
      for (std::size_t k = 0; k < points_; ++k) {
        for (std::size_t j = 0; j < points_; ++j) {
          for (std::size_t i = 0; i < points_; ++i) {
            visit(element, Triple{i, j, k}, index(element, {i, j, k}));
          }
        }
      }
    }
  }

  /// Calls `visit(offset)` for each point of a face normal to `axis`, counted from its start.
  template <class Visit>
  void for_each_face_point(std::size_t axis, Visit visit) const {
    const std::size_t inner = stride(axis == 0 ? 1 : 0);
    const std::size_t outer = stride(axis == 2 ? 1 : 2);
    for (std::size_t j = 0; j < points_; ++j) {
      for (std::size_t i = 0; i < points_; ++i) visit(j * outer + i * inner);
    }
  }

 private:
  Triple elements_;
  std::size_t points_;
  std::size_t rank_;
  std::size_t ranks_;
  std::size_t own_;
  std::optional<Triple> grid_;  // of the ranks, if their parts are bricks
};

inline std::size_t volume(const Triple& sides) { return sides[0] * sides[1] * sides[2]; }

}  // namespace redscope::cg

#pragma once

#include <array>
#include <optional>

#include "src/input/fields/held_array.hpp"

// What the readers of VTK's two families of files give. A UserError has only the cause.
namespace redscope {

/// The first and last index of a grid's points, along x, y and z.
struct VtkExtent {
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> last{-1, -1, -1};

  /// From six numbers in VTK's order: first x, last x, first y and so on.
  static VtkExtent from(std::span<const double> numbers);

  [[nodiscard]] std::uint64_t points(std::size_t axis) const {
    return static_cast<std::uint64_t>(std::max<std::int64_t>(0, last[axis] - first[axis] + 1));
  }
  /// A flat grid has one layer of cells.
  [[nodiscard]] std::uint64_t cells(std::size_t axis) const {
    return points(axis) > 1 ? points(axis) - 1 : points(axis);
  }
};

/// The points of each cell.
struct VtkCells {
  // VTK's numbers for the types that need care here, and those that stand for polygonal data's.
  static constexpr std::uint8_t kPolyVertex = 2;
  static constexpr std::uint8_t kPolyhedron = 42;
  static constexpr std::array<std::uint8_t, 4> kPolygonal{kPolyVertex, 4, 7, 6};

  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> points;
  std::vector<std::uint8_t> types;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t cell) const {
    return std::span(points).subspan(starts[cell], starts[cell + 1] - starts[cell]);
  }
  bool operator==(const VtkCells&) const = default;

  /// Adds cells that end at these places in `connectivity`. The caller adds their types.
  void add(std::span<const double> ends, std::span<const double> connectivity);
  void add_types(std::span<const double> numbers);
};

/// One rank's part of a data set, or all of it.
struct VtkPiece {
  enum class Kind { image, rectilinear, curvilinear, unstructured };

  Kind kind = Kind::unstructured;
  std::uint64_t point_count = 0;
  std::uint64_t cell_count = 0;
  std::vector<HeldArray> point_data;
  std::vector<HeldArray> cell_data;
  std::vector<HeldArray> field_data;
  HeldArray points{"points", 3};

  // Of the three kinds of grid.
  VtkExtent extent;
  std::optional<VtkExtent> owned;  ///< as a parallel file gives it; the rest are ghosts
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{1, 1, 1};
  std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<HeldArray, 3> axes{{{"x"}, {"y"}, {"z"}}};

  // Of an unstructured grid, or polygonal data.
  VtkCells cells;
  std::string global_ids;  ///< the point array that the file marks as such

  /// Sets the counts too.
  void set_extent(const VtkExtent& box);

  /// Throws unless all arrays fit the counts, and all cells the points.
  void check() const;
};

/// What a .pvtu file or its like says of a piece.
struct VtkSource {
  std::string path;  ///< from that file's folder, or absolute
  std::optional<VtkExtent> extent;
};

struct VtkFile {
  std::vector<VtkPiece> pieces;
  std::vector<VtkSource> sources;  ///< of a parallel file, which has no pieces itself
  std::vector<HeldArray> field_data;
  std::string global_ids;
};

/// What the first bytes of a file show. A parallel file, such as a .pvtu, only names its pieces.
enum class VtkXmlKind { none, serial, parallel };
VtkXmlKind vtk_xml_kind(std::string_view head);
VtkFile parse_vtk_xml(std::string text);

bool starts_as_legacy_vtk(std::string_view head);
VtkFile parse_legacy_vtk(std::string_view text);

/// The type with this name in either family, such as "Float32" or "unsigned_short". Bits are
/// `bytes`, and strings `text`.
StoredMember vtk_type(std::string_view name, bool is_big_endian);

/// Adds `count` bits, which are packed from the highest of each byte down.
void add_vtk_bits(std::string_view bytes, std::uint64_t count, HeldArray& array);

}  // namespace redscope

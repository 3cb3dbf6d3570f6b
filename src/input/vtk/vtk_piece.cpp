#include "src/input/vtk/vtk_piece.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr double kMostVtkIndices = 4e9;  // so that they fit 32 bits

[[noreturn]] void refuse_index(double number) {
  throw UserError(fmt::format("a cell has the index {}", number));
}

inline std::uint32_t vtk_index(double number) {
  if (!(number >= 0 && number <= kMostVtkIndices)) refuse_index(number);
  return static_cast<std::uint32_t>(number);
}

}  // namespace

VtkExtent VtkExtent::from(std::span<const double> numbers) {
  VtkExtent extent;
  for (std::size_t i = 0; i < 6; ++i) {
    if (!(std::abs(numbers[i]) <= kMostVtkIndices) || numbers[i] != std::floor(numbers[i]))
      throw UserError(fmt::format("no grid has an extent of {}", numbers[i]));
    (i % 2 == 0 ? extent.first : extent.last)[i / 2] = static_cast<std::int64_t>(numbers[i]);
  }
  return extent;
}

void VtkCells::add(std::span<const double> ends, std::span<const double> connectivity) {
  const auto before = static_cast<double>(points.size());
  if (points.empty()) points.reserve(connectivity.size());
  for (const double end : ends) {
    if (vtk_index(before + end) < starts.back()) throw UserError("the cells' offsets do not rise");
    starts.push_back(vtk_index(before + end));
  }
  for (const double point : connectivity) points.push_back(vtk_index(point));
  if (starts.back() != points.size())
    throw UserError("the cells' offsets do not fit their connectivity");
}

void VtkCells::add_types(std::span<const double> numbers) {
  for (const double type : numbers) {
    if (!(type >= 0 && type < 256)) throw UserError(fmt::format("a cell has the type {}", type));
    types.push_back(static_cast<std::uint8_t>(type));
  }
}

void VtkPiece::set_extent(const VtkExtent& box) {
  double count = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) count *= static_cast<double>(box.points(axis));
  if (count > kMostVtkIndices)
    throw UserError(
        fmt::format("it has {:.3g} points, and the limit is {:.3g}", count, kMostVtkIndices));
  extent = box;
  point_count = box.points(0) * box.points(1) * box.points(2);
  cell_count = box.cells(0) * box.cells(1) * box.cells(2);
}

void VtkPiece::check() const {
  const auto require = [](const HeldArray& array, std::uint64_t count) {
    if (array.tuples() == count) return;
    throw UserError(fmt::format("{} has {} tuples where the mesh has {}", excerpt(array.name),
                                array.tuples(), count));
  };
  for (const HeldArray& array : point_data) require(array, point_count);
  for (const HeldArray& array : cell_data) require(array, cell_count);
  if (kind == Kind::curvilinear || kind == Kind::unstructured) {
    if (points.components != 3) throw UserError("its points do not have 3 coordinates");
    require(points, point_count);
  }
  for (std::size_t axis = 0; kind == Kind::rectilinear && point_count > 0 && axis < 3; ++axis) {
    if (axes[axis].components != 1) throw UserError("the coordinates of an axis have components");
    require(axes[axis], extent.points(axis));
  }
  if (kind != Kind::unstructured) return;
  if (cells.size() != cell_count || cells.types.size() != cell_count)
    throw UserError(
        fmt::format("it does not give the points and types of its {} cells", cell_count));
  if (!cells.points.empty() && std::ranges::max(cells.points) >= point_count)
    throw UserError(
        fmt::format("a cell has point {}, of {}", std::ranges::max(cells.points), point_count));
}

StoredMember vtk_type(std::string_view name, bool is_big_endian) {
  using enum StoredMember::Kind;
  struct Named {
    std::string_view names;
    StoredMember::Kind kind;
    std::size_t size;
  };
  // A legacy file has vtkIdType in 4 bytes, whatever VTK was built with.
  constexpr std::array<Named, 12> kTypes{{{" float64 double ", real, 8},
                                          {" float32 float ", real, 4},
                                          {" int8 char signed_char ", signed_integer, 1},
                                          {" uint8 unsigned_char ", unsigned_integer, 1},
                                          {" int16 short ", signed_integer, 2},
                                          {" uint16 unsigned_short ", unsigned_integer, 2},
                                          {" int32 int vtkidtype ", signed_integer, 4},
                                          {" uint32 unsigned_int ", unsigned_integer, 4},
                                          {" int64 long ", signed_integer, 8},
                                          {" uint64 unsigned_long ", unsigned_integer, 8},
                                          {" bit ", bytes, 1},
                                          {" string utf8_string ", text, 1}}};
  std::string word = " " + lower_case(trim(name)) + " ";
  replace_all(word, " vtktype", " ");
  for (const Named& type : kTypes) {
    if (type.names.find(word) == std::string_view::npos) continue;
    return {type.kind, type.size,
            type.kind == real && type.size == 4 ? FloatType::f32 : FloatType::f64,
            needs_swap(is_big_endian)};
  }
  throw UserError(fmt::format("the type \"{}\" is not read", excerpt(name)));
}

void add_vtk_bits(std::string_view bytes, std::uint64_t count, HeldArray& array) {
  for (std::uint64_t bit = 0; bit < count; ++bit)
    array.values.push_back(static_cast<unsigned char>(bytes[bit / 8]) >> (7 - bit % 8) & 1);
}

}  // namespace redscope

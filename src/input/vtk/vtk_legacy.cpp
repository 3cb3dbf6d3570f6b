// Follows "Simple Legacy Formats" in VTK's manual. Binary data is big-endian.

#include <fmt/core.h>

#include "src/input/binary_words.hpp"
#include "src/input/vtk/vtk_piece.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// Names and strings have %20 for a blank, and so on.
std::string without_percent_codes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const bool is_code =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], text.data() + at + 3, code, 16).ptr == text.data() + at + 3;
    plain += is_code ? static_cast<char>(code) : text[at];
    at += is_code ? 2 : 0;
  }
  return plain;
}

class LegacyVtkReader {
 public:
  explicit LegacyVtkReader(TextCursor& text) : text_(text) {}

  VtkFile read() {
    text_.skip_white();
    text_.line();
    text_.line();  // the title
    const std::string form = keyword();
    if (form != "ascii" && form != "binary")
      throw UserError("its third line is neither ASCII nor BINARY");
    is_binary_ = form == "binary";
    if (!text_.skip_white()) throw UserError("the file is cut short");
    for (std::string word; !(word = keyword()).empty();) {
      if (read_geometry(word) || read_attribute(word)) continue;
      throw UserError(fmt::format(
          "\"{}\" stands where a keyword should; the count before it may be wrong", excerpt(word)));
    }
    for (std::size_t i = 0; i < polygonal_.size(); ++i) {
      piece_.cells.add(polygonal_[i].ends, polygonal_[i].points);
      piece_.cells.types.insert(piece_.cells.types.end(), polygonal_[i].ends.size(),
                                VtkCells::kPolygonal[i]);
    }
    if (piece_.kind == VtkPiece::Kind::unstructured) piece_.cell_count = piece_.cells.size();
    file_.pieces.push_back(std::move(piece_));
    return std::move(file_);
  }

 private:
  struct CellList {
    std::vector<double> ends;
    std::vector<double> points;
  };

  std::string keyword() { return lower_case(text_.word().substr(0, 100)); }
  [[nodiscard]] std::string next_keyword() const {
    return lower_case(TextCursor(text_).word().substr(0, 100));
  }
  std::uint64_t count() { return required_count(text_.word(), "a size"); }

  template <std::size_t kCount>
  std::array<double, kCount> numbers() {
    HeldArray array;
    array.add_numbers(text_, kCount);
    std::array<double, kCount> values{};
    std::ranges::copy(array.values, values.begin());
    return values;
  }

  bool read_geometry(const std::string& word) {
    constexpr std::array<std::string_view, 4> kPolygonal{"vertices", "lines", "polygons",
                                                         "triangle_strips"};
    if (word == "dataset") {
      piece_.kind = kind_named(keyword());
    } else if (word == "dimensions") {
      const auto [x, y, z] = numbers<3>();
      piece_.set_extent(VtkExtent::from(std::array{0.0, x - 1, 0.0, y - 1, 0.0, z - 1}));
    } else if (word == "extent") {
      piece_.set_extent(VtkExtent::from(numbers<6>()));
    } else if (word == "origin") {
      piece_.origin = numbers<3>();
    } else if (word == "spacing" || word == "aspect_ratio") {
      piece_.spacing = numbers<3>();
    } else if (word == "direction") {
      piece_.direction = numbers<9>();
    } else if (word == "points") {
      const std::uint64_t points = count();
      piece_.points = array("points", text_.word(), 3, points);
      if (piece_.kind == VtkPiece::Kind::unstructured) piece_.point_count = points;
    } else if (word.size() == 13 && word.ends_with("_coordinates") && contains("xyz", word[0])) {
      const std::uint64_t points = count();
      piece_.axes[static_cast<std::size_t>(word[0] - 'x')] =
          array(word.substr(0, 1), text_.word(), 1, points);
    } else if (word == "cells") {
      cells_ = cell_list();
    } else if (word == "cell_types") {
      add_cells(array("CELL_TYPES", "int", 1, count()).values);
    } else if (std::ranges::count(kPolygonal, word) > 0) {
      polygonal_[static_cast<std::size_t>(std::ranges::find(kPolygonal, word) -
                                          kPolygonal.begin())] = cell_list();
    } else {
      return false;
    }
    return true;
  }

  static VtkPiece::Kind kind_named(const std::string& name) {
    if (name == "structured_points") return VtkPiece::Kind::image;
    if (name == "rectilinear_grid") return VtkPiece::Kind::rectilinear;
    if (name == "structured_grid") return VtkPiece::Kind::curvilinear;
    if (name == "unstructured_grid" || name == "polydata") return VtkPiece::Kind::unstructured;
    throw UserError(fmt::format("a data set of the type \"{}\" is not read", excerpt(name)));
  }

  /// From version 5.1 on, offsets and connectivity. Before it, each cell's count and then its
  /// points.
  CellList cell_list() {
    const std::uint64_t cells = count();
    const std::uint64_t size = count();
    CellList list;
    if (next_keyword() == "offsets") {
      text_.word();
      list.ends = array("OFFSETS", text_.word(), 1, cells).values;
      if (keyword() != "connectivity") throw UserError("CONNECTIVITY is missing");
      list.points = array("CONNECTIVITY", text_.word(), 1, size).values;
      if (!list.ends.empty()) list.ends.erase(list.ends.begin());
      return list;
    }
    const std::vector<double> counted = array("the cells", "int", 1, size).values;
    std::span<const double> rest = counted;
    for (std::uint64_t cell = 0; cell < cells; ++cell) {
      std::ranges::copy(take_counted(rest), std::back_inserter(list.points));
      list.ends.push_back(static_cast<double>(list.points.size()));
    }
    return list;
  }

  /// Takes a count off the numbers, and then so many of them.
  static std::span<const double> take_counted(std::span<const double>& numbers) {
    if (numbers.empty() || !(numbers[0] >= 0 && numbers[0] < static_cast<double>(numbers.size())))
      throw UserError("the cells do not fit their size");
    const std::span<const double> taken = numbers.subspan(1, static_cast<std::size_t>(numbers[0]));
    numbers = numbers.subspan(1 + taken.size());
    return taken;
  }

  /// A polyhedron is stored as its faces, of which only the points are kept.
  void add_cells(const std::vector<double>& types) {
    VtkCells stored;
    stored.add(cells_.ends, cells_.points);
    if (stored.size() != types.size()) throw UserError("CELL_TYPES does not fit CELLS");
    const bool has_faces = std::ranges::count(types, VtkCells::kPolyhedron) > 0;
    for (std::size_t cell = 0; has_faces && cell < types.size(); ++cell) {
      std::span<const double> points =
          std::span(cells_.points).subspan(stored.starts[cell], stored[cell].size());
      std::vector<double> corners;
      if (types[cell] == VtkCells::kPolyhedron && !points.empty()) {
        for (points = points.subspan(1); !points.empty();)
          std::ranges::copy(take_counted(points), std::back_inserter(corners));
        points = corners;
      }
      piece_.cells.add(std::array{static_cast<double>(points.size())}, points);
    }
    if (!has_faces) piece_.cells = std::move(stored);
    piece_.cells.add_types(types);
    cells_ = {};
  }

  bool read_attribute(const std::string& word) {
    constexpr std::array<std::pair<std::string_view, std::size_t>, 7> kComponents{
        {{"vectors", 3},
         {"normals", 3},
         {"tensors", 9},
         {"tensors6", 6},
         {"global_ids", 1},
         {"pedigree_ids", 1},
         {"edge_flags", 1}}};
    const auto* fixed =
        std::ranges::find(kComponents, word, &std::pair<std::string_view, std::size_t>::first);
    const char* const colour_type = is_binary_ ? "unsigned_char" : "float";
    if (word == "point_data" || word == "cell_data") {
      arrays_ = word == "point_data" ? &piece_.point_data : &piece_.cell_data;
      tuples_ = count();
    } else if (word == "field") {
      read_field();
    } else if (word == "scalars") {
      read_scalars();
    } else if (word == "lookup_table") {
      const std::string_view name = text_.word();
      array(name, colour_type, 4, count());  // colours for drawing, which are no data
    } else if (word == "color_scalars" || word == "texture_coordinates") {
      const std::string_view name = text_.word();
      const std::uint64_t components = count();
      arrays_->push_back(
          array(name, word == "color_scalars" ? colour_type : text_.word(), components, tuples_));
    } else if (fixed != kComponents.end()) {
      const std::string_view name = text_.word();
      arrays_->push_back(array(name, text_.word(), fixed->second, tuples_));
      if (word == "global_ids" && arrays_ == &piece_.point_data)
        piece_.global_ids = arrays_->back().name;
    } else {
      return false;
    }
    return true;
  }

  void read_scalars() {
    const std::string_view name = text_.word();
    const std::string_view type = text_.word();
    // The number of components is optional, and so in some programs' files is the table.
    const std::string_view more = TextCursor(TextCursor(text_).line()).word();
    const bool has_components = !more.empty() && lower_case(more) != "lookup_table";
    const std::uint64_t components = has_components ? count() : 1;
    if (next_keyword() == "lookup_table") {
      text_.word();
      text_.word();
    }
    arrays_->push_back(array(name, type, components, tuples_));
  }

  void read_field() {
    text_.word();
    for (std::uint64_t left = count(); left > 0; --left) {
      const std::string_view name = text_.word();
      if (name == "NULL_ARRAY") continue;
      const std::uint64_t components = count();
      const std::uint64_t tuples = count();
      (tuples == tuples_ ? *arrays_ : file_.field_data)
          .push_back(array(name, text_.word(), components, tuples));
    }
  }

  HeldArray array(std::string_view name, std::string_view type, std::uint64_t components,
                  std::uint64_t tuples) {
    HeldArray array{without_percent_codes(name), components};
    try {
      const StoredMember member = vtk_type(type, true);
      const std::uint64_t values = array.values_in(tuples);
      array.store_as(member);
      if (member.kind == StoredMember::Kind::bytes) array.content = FieldVariable::Content::integer;
      if (is_binary_ || member.is_text()) text_.line();
      if (member.is_text()) {
        for (std::uint64_t i = 0; i < values; ++i) array.add_text(next_string());
      } else if (!is_binary_) {
        array.add_numbers(text_, values);
      } else if (member.is_number()) {
        array.add_binary(text_.take(values, member.size), member);
      } else {
        add_vtk_bits(text_.take((values + 7) / 8), values, array);
      }
    } catch (const UserError& error) {
      throw UserError(fmt::format("array {}: {}", excerpt(array.name), error.what()));
    }
    if (next_keyword() == "metadata") skip_metadata(components);
    return array;
  }

  /// In binary, the two highest bits say how wide the length is.
  std::string next_string() {
    if (text_.rest().empty()) throw UserError("the file is cut short");
    if (!is_binary_) return without_percent_codes(text_.line());
    const std::size_t width = 8U >> (static_cast<unsigned char>(text_.rest()[0]) >> 6);
    const std::uint64_t length =
        to_integer(text_.take(width), true) & ((std::uint64_t{1} << (8 * width - 2)) - 1);
    return std::string(text_.take(length));
  }

  /// It ends in a blank line, but the name of a component may be one too.
  void skip_metadata(std::uint64_t components) {
    text_.word();
    text_.line();
    for (std::string_view line; !(line = trim(text_.line())).empty();) {
      if (lower_case(line) != "component_names") continue;
      for (std::uint64_t i = 0; i < components && !text_.rest().empty(); ++i) text_.line();
    }
  }

  TextCursor& text_;
  bool is_binary_ = false;
  VtkFile file_;
  VtkPiece piece_;
  CellList cells_;
  std::array<CellList, 4> polygonal_;
  std::vector<HeldArray>* arrays_ = &file_.field_data;  // of the section that is being read
  std::uint64_t tuples_ = 0;
};

}  // namespace

bool starts_as_legacy_vtk(std::string_view head) {
  TextCursor text(head);
  text.skip_white();
  return lower_case(text.rest().substr(0, 22)) == "# vtk datafile version";
}

VtkFile parse_legacy_vtk(std::string_view text) {
  TextCursor cursor(text);
  try {
    return LegacyVtkReader(cursor).read();
  } catch (const UserError& error) {
    throw UserError(fmt::format("line {}: {}", cursor.line_number(), error.what()));
  }
}

}  // namespace redscope

// Follows "VTK File Formats" in VTK's manual.

#include <fmt/core.h>

#include <pugixml.hpp>

#include <utility>
#include "src/input/vtk/vtk_encoding.hpp"

#include "src/input/vtk/vtk_piece.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::array<std::pair<std::string_view, VtkPiece::Kind>, 5> kVtkDataSets{{
    {"ImageData", VtkPiece::Kind::image},
    {"RectilinearGrid", VtkPiece::Kind::rectilinear},
    {"StructuredGrid", VtkPiece::Kind::curvilinear},
    {"UnstructuredGrid", VtkPiece::Kind::unstructured},
    {"PolyData", VtkPiece::Kind::unstructured},
}};

const VtkPiece::Kind* kind_of_data_set(std::string_view type) {
  for (const auto& [name, kind] : kVtkDataSets) {
    if (type == name) return &kind;
  }
  return nullptr;
}

/// Leaves `numbers` as they are if there is no such attribute.
template <std::size_t kCount>
void read_attribute(pugi::xml_node node, const char* name, std::array<double, kCount>& numbers) {
  if (!node.attribute(name)) return;
  TextCursor text(node.attribute(name).value());
  HeldArray array;
  for (std::size_t i = 0; i < kCount && text.skip_white(); ++i) array.add_number(text.word());
  if (array.values.size() < kCount)
    throw UserError(fmt::format("{} needs {} numbers", name, kCount));
  std::ranges::copy(array.values, numbers.begin());
}

std::optional<VtkExtent> extent_of(pugi::xml_node node, const char* name = "Extent") {
  if (!node.attribute(name)) return std::nullopt;
  std::array<double, 6> numbers{};
  read_attribute(node, name, numbers);
  return VtkExtent::from(numbers);
}

std::uint64_t count_in(pugi::xml_node node, const char* name, const char* otherwise = "0") {
  const std::string_view text = trim(node.attribute(name).value());
  return required_count(text.empty() ? otherwise : text, name);
}

class VtkXmlReader {
 public:
  /// Appended data is no XML, so only what stands before it is parsed.
  explicit VtkXmlReader(std::string text) : text_(std::move(text)) {
    std::string* markup = &text_;
    if (const std::size_t tag = text_.find("<AppendedData"); tag != std::string::npos) {
      const std::size_t tag_end = text_.find('>', tag);
      const std::size_t mark = text_.find('_', tag_end);
      if (mark != std::string::npos) {
        appended_ = std::string_view(text_).substr(mark + 1);
        before_appended_ = text_.substr(0, tag_end + 1) + "</AppendedData></VTKFile>";
        markup = &before_appended_;
      }
    }
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        markup->data(), markup->size(),
        pugi::parse_minimal | pugi::parse_escapes | pugi::parse_cdata, pugi::encoding_utf8);
    if (!result) {
      throw UserError(fmt::format("its XML is cut short or damaged at byte {} ({})", result.offset,
                                  lower_case(result.description())));
    }
    root_ = document_.child("VTKFile");
    encoding_ = {root_.attribute("byte_order").value() == std::string_view("BigEndian"),
                 root_.attribute("header_type").value() == std::string_view("UInt64") ? 8U : 4U,
                 root_.attribute("compressor").value()};
  }

  VtkFile read() {
    const std::string type = root_.attribute("type").value();
    const pugi::xml_node set = root_.child(type.c_str());
    const VtkPiece::Kind* const kind = kind_of_data_set(type);
    if (!set || !set.child("Piece")) throw UserError("it has no piece of a data set");
    VtkFile file;
    for (const pugi::xml_node node : arrays_in(set.child("FieldData"))) {
      const bool is_counted = !node.attribute("NumberOfTuples").empty();
      file.field_data.push_back(array_of(
          node, is_counted ? std::optional(count_in(node, "NumberOfTuples")) : std::nullopt));
    }
    file.global_ids = set.child("PPointData").attribute("GlobalIds").value();
    for (const pugi::xml_node node : set.children("Piece")) {
      if (kind != nullptr) {
        file.pieces.push_back(piece_of(node, *kind));
      } else if (node.attribute("Source")) {
        file.sources.push_back(
            {std::string(trim(node.attribute("Source").value())), extent_of(node)});
      }
    }
    return file;
  }

 private:
  static std::vector<pugi::xml_node> arrays_in(pugi::xml_node parent) {
    std::vector<pugi::xml_node> nodes;
    for (const pugi::xml_node node : parent.children()) {
      const std::string_view name = node.name();
      if (name == "DataArray" || name == "Array") nodes.push_back(node);
    }
    return nodes;
  }

  VtkPiece piece_of(pugi::xml_node node, VtkPiece::Kind kind) {
    VtkPiece piece;
    piece.kind = kind;
    if (kind == VtkPiece::Kind::unstructured) {
      piece.point_count = count_in(node, "NumberOfPoints");
      read_cells(node, piece);
    } else {
      const std::optional<VtkExtent> extent = extent_of(node);
      if (!extent) throw UserError("a piece has no Extent");
      piece.set_extent(*extent);
      read_attribute(node.parent(), "Origin", piece.origin);
      read_attribute(node.parent(), "Spacing", piece.spacing);
      read_attribute(node.parent(), "Direction", piece.direction);
    }
    if (piece.point_count == 0) return piece;
    if (const auto points = arrays_in(node.child("Points")); !points.empty())
      piece.points = array_of(points[0], piece.point_count, "points");
    const auto axes = arrays_in(node.child("Coordinates"));
    for (std::size_t axis = 0; axis < std::min<std::size_t>(3, axes.size()); ++axis) {
      piece.axes[axis] = array_of(axes[axis], std::nullopt, piece.axes[axis].name);
      if (piece.axes[axis].values.empty()) piece.axes[axis].values = {0};  // of a flat grid
    }
    for (const pugi::xml_node array : arrays_in(node.child("PointData")))
      piece.point_data.push_back(array_of(array, piece.point_count));
    for (const pugi::xml_node array : arrays_in(node.child("CellData")))
      piece.cell_data.push_back(array_of(array, piece.cell_count));
    piece.global_ids = node.child("PointData").attribute("GlobalIds").value();
    return piece;
  }

  void read_cells(pugi::xml_node node, VtkPiece& piece) {
    constexpr std::array<std::string_view, 5> kSections{"Verts", "Lines", "Polys", "Strips",
                                                        "Cells"};
    for (std::size_t i = 0; i < kSections.size(); ++i) {
      const std::string section(kSections[i]);
      const std::uint64_t count = count_in(node, ("NumberOf" + section).c_str());
      if (count == 0) continue;
      const auto part = [&](const char* name, std::optional<std::uint64_t> size) {
        const pugi::xml_node array =
            node.child(section.c_str()).find_child_by_attribute("Name", name);
        if (!array) throw UserError(fmt::format("its {} have no {}", section, name));
        return array_of(array, size, "", true).values;
      };
      const std::vector<double> ends = part("offsets", count);
      piece.cells.add(ends, part("connectivity", std::nullopt));
      if (i < VtkCells::kPolygonal.size()) {
        piece.cells.types.resize(piece.cells.size(), VtkCells::kPolygonal[i]);
      } else {
        piece.cells.add_types(part("types", count));
      }
      piece.cell_count += count;
    }
  }

  /// Without `tuples`, it has as many as are stored.
  HeldArray array_of(pugi::xml_node node, std::optional<std::uint64_t> tuples,
                     const std::string& name = "", bool is_flat = false) {
    HeldArray array{name.empty() ? node.attribute("Name").as_string("unnamed") : name};
    try {
      array.components = is_flat ? 1 : count_in(node, "NumberOfComponents", "1");
      const std::uint64_t count = array.values_in(tuples.value_or(0));
      read_values(node, tuples ? std::optional(count) : std::nullopt, array);
      if (tuples ? array.values.size() != count : array.values.size() % array.components != 0)
        throw UserError(fmt::format("it has {} values in place of {}", array.values.size(), count));
      // Arrays may share their appended data, so the file's size does not bound their sum.
      held_ += static_cast<double>(array.values.size());
      require_room_for(held_, "the file");
    } catch (const UserError& error) {
      throw UserError(fmt::format("array {}: {}", excerpt(array.name), error.what()));
    }
    return array;
  }

  void read_values(pugi::xml_node node, std::optional<std::uint64_t> count, HeldArray& array) {
    const StoredMember member = vtk_type(node.attribute("type").value(), encoding_.is_big_endian);
    const std::string_view format = trim(node.attribute("format").as_string("ascii"));
    const bool is_text = member.kind == StoredMember::Kind::text;
    const bool is_bits = member.kind == StoredMember::Kind::bytes;
    array.store_as(member);
    if (is_bits) array.content = FieldVariable::Content::integer;
    if (count == 0) return;
    if (format == "ascii") {
      for (TextCursor text(node.text().get()); text.skip_white();) array.add_number(text.word());
      if (!is_text) return;
      std::string letters;
      for (const double code : std::exchange(array.values, {}))
        letters += std::abs(code) < 256 ? static_cast<char>(static_cast<int>(code)) : '?';
      return add_strings(letters, array);
    }
    std::optional<std::uint64_t> size;
    if (count && !is_text && !is_bits) size = *count * member.size;
    const std::string_view bytes = binary_of(node, format, size);
    if (is_text) return add_strings(bytes, array);
    if (is_bits)
      return add_vtk_bits(bytes, std::min(count.value_or(UINT64_MAX), 8 * bytes.size()), array);
    require_room_for(held_ + static_cast<double>(bytes.size()) / static_cast<double>(member.size),
                     "the file");
    array.add_binary(bytes, member);
  }

  std::string_view binary_of(pugi::xml_node node, std::string_view format,
                             std::optional<std::uint64_t> size) {
    if (format == "binary") return encoding_.decode(node.text().get(), true, size, buffer_);
    if (format != "appended")
      throw UserError(fmt::format("the format \"{}\" is not known", excerpt(format)));
    const std::uint64_t offset = count_in(node, "offset");
    if (offset > appended_.size()) throw UserError("it is cut short");
    const bool is_base64 =
        root_.child("AppendedData").attribute("encoding").value() != std::string_view("raw");
    return encoding_.decode(appended_.substr(offset), is_base64, size, buffer_);
  }

  /// Each ends in a null.
  static void add_strings(std::string_view letters, HeldArray& array) {
    for (std::size_t end = 0; (end = letters.find('\0')) != std::string_view::npos;
         letters.remove_prefix(end + 1))
      array.add_text(letters.substr(0, end));
  }

  std::string text_;
  std::string before_appended_;
  std::string_view appended_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  VtkEncoding encoding_;
  std::string buffer_;
  double held_ = 0;  // values
};

}  // namespace

VtkXmlKind vtk_xml_kind(std::string_view head) {
  TextCursor text(head);
  const std::size_t tag = head.find("<VTKFile");
  if (tag == std::string_view::npos || !text.skip_white() || text.rest()[0] != '<')
    return VtkXmlKind::none;
  // The head ends anywhere, and the parser keeps what it has read by then.
  pugi::xml_document document;
  document.load_buffer(head.data(), std::min(head.find('>', tag), head.size() - 1) + 1);
  const std::string_view type = document.child("VTKFile").attribute("type").value();
  if (kind_of_data_set(type) != nullptr) return VtkXmlKind::serial;
  const bool is_parallel = type.starts_with('P') && kind_of_data_set(type.substr(1)) != nullptr;
  return is_parallel ? VtkXmlKind::parallel : VtkXmlKind::none;
}

VtkFile parse_vtk_xml(std::string text) { return VtkXmlReader(std::move(text)).read(); }

}  // namespace redscope

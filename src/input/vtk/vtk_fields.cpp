#include "src/input/vtk/vtk_fields.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "src/input/formats.hpp"
#include "src/input/vtk/grid_places.hpp"
#include "src/input/vtk/mesh_places.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

VtkFile parse_vtk(ByteSource& bytes) {
  const std::string_view head = head_of(bytes);
  if (!starts_as_vtk(head))
    throw bytes.error(head.empty() ? "it is empty" : "it is not a VTK file");
  const bool is_legacy = starts_as_legacy_vtk(head);
  std::string text = bytes.take_rest();
  try {
    VtkFile file = is_legacy ? parse_legacy_vtk(text) : parse_vtk_xml(std::move(text));
    for (const VtkPiece& piece : file.pieces) piece.check();
    return file;
  } catch (const UserError& error) {
    throw bytes.error(fmt::format("cannot be read as VTK: {}", error.what()));
  }
}

/// A file's own arrays go with its first piece.
void take_pieces(VtkFile file, const std::string& name, std::vector<VtkPiece>& pieces) {
  if (file.pieces.empty()) throw UserError(name + ": it holds no piece of its own");
  file.pieces[0].field_data = std::move(file.field_data);
  std::ranges::move(file.pieces, std::back_inserter(pieces));
}

std::vector<VtkPiece> read_pieces(ByteSource& first, std::span<const std::string> others) {
  namespace fs = std::filesystem;
  VtkFile top = parse_vtk(first);
  std::vector<VtkPiece> pieces;
  const auto add = [&](const std::string& path) {
    ByteSource bytes(path);
    take_pieces(parse_vtk(bytes), path, pieces);
  };
  if (top.sources.empty()) {
    take_pieces(std::move(top), first.name(), pieces);
    std::ranges::for_each(others, add);
    return pieces;
  }
  if (!others.empty() && others.size() != top.sources.size())
    throw first.error("it names other pieces than were given");
  std::set<std::string> paths;
  for (std::size_t i = 0; i < top.sources.size(); ++i) {
    const fs::path path = others.empty()
                              ? fs::path(first.name()).parent_path() / top.sources[i].path
                              : fs::path(others[i]);
    std::error_code error;
    if (!fs::is_regular_file(path, error))
      throw first.error(fmt::format("its piece {} is missing", path.string()));
    if (!paths.insert(path.lexically_normal()).second) continue;
    add(path == "-" ? "./-" : path);
    pieces.back().owned = top.sources[i].extent;
  }
  for (VtkPiece& piece : pieces) {
    if (piece.global_ids.empty()) piece.global_ids = top.global_ids;
  }
  if (pieces[0].field_data.empty()) pieces[0].field_data = std::move(top.field_data);
  return pieces;
}

class VtkFields final : public HeldFields {
 public:
  /// Returns whether the pieces fit together.
  bool join(std::vector<VtkPiece> pieces, bool keeps_order) {
    JoinedPieces joined(pieces);
    std::erase_if(pieces, [](const VtkPiece& piece) { return piece.point_count == 0; });
    const VtkPiece::Kind kind = pieces.empty() ? VtkPiece::Kind::unstructured : pieces[0].kind;
    if (std::ranges::count(pieces, kind, &VtkPiece::kind) != std::ssize(pieces))
      throw UserError("its pieces are data sets of different types");
    if (kind == VtkPiece::Kind::unstructured) {
      mesh_.emplace(pieces, joined, keeps_order);
      add_data(joined, mesh_->points, mesh_->cells);
      add(std::move(joined.points), mesh_->points, true);
      topology_ = variables().size();
      add({"cells", 1, FieldVariable::Content::other}, nullptr, true);
      return true;
    }
    const GridPlaces grid(pieces);
    if (!grid.fits_together()) return false;
    // A grid without arrays may declare any size, so its places are not listed.
    const bool has_points = !joined.point_data.empty() || kind == VtkPiece::Kind::curvilinear;
    const auto points =
        has_points ? std::make_shared<const Places>(grid.of_points(joined)) : nullptr;
    add_data(
        joined, points,
        joined.cell_data.empty() ? nullptr : std::make_shared<const Places>(grid.of_cells(joined)));
    if (kind == VtkPiece::Kind::curvilinear) add(std::move(joined.points), points, true);
    for (std::size_t axis = 0; kind == VtkPiece::Kind::rectilinear && axis < 3; ++axis)
      add(std::move(joined.axes[axis]), std::make_shared<const Places>(grid.along(axis)), true);
    if (kind == VtkPiece::Kind::image) {
      add_geometry("origin", grid.origin());
      add_geometry("spacing", pieces[0].spacing);
      add_geometry("direction", pieces[0].direction);
    }
    return true;
  }

  std::uint64_t digest(std::size_t variable) override {
    return mesh_ && variable == topology_ ? mesh_->topology : HeldFields::digest(variable);
  }

  std::string match(std::size_t variable, FieldFile& reference, std::size_t its_variable) override {
    const auto* const other = dynamic_cast<const VtkFields*>(&reference);
    if (mesh_ && other != nullptr && other != this && other->mesh_) {
      if (matched_ != other) follow(*other);
      if (places_of(variable) == mesh_->cells && !mesh_->cells_obstacle.empty())
        return mesh_->cells_obstacle;
      if ((places_of(variable) == mesh_->points || variable == topology_) &&
          !mesh_->points_obstacle.empty())
        return mesh_->points_obstacle;
    }
    return HeldFields::match(variable, reference, its_variable);
  }

 private:
  void follow(const VtkFields& reference) {
    const std::shared_ptr<const Places> points = mesh_->points;
    const std::shared_ptr<const Places> cells = mesh_->cells;
    mesh_->match(*reference.mesh_);
    for (std::size_t variable = 0; variable < variables().size(); ++variable) {
      if (places_of(variable) == points) place(variable, mesh_->points);
      if (places_of(variable) == cells) place(variable, mesh_->cells);
    }
    matched_ = &reference;
  }

  /// A name that several kinds of array have becomes "point/NAME", "cell/NAME" or "field/NAME".
  void add_data(JoinedPieces& joined, const std::shared_ptr<const Places>& points,
                const std::shared_ptr<const Places>& cells) {
    std::map<std::string, std::set<const void*>> kinds;
    for (const auto* arrays : {&joined.point_data, &joined.cell_data, &joined.field_data}) {
      for (const HeldArray& array : *arrays) kinds[array.name].insert(arrays);
    }
    const auto named = [&](HeldArray& array, const std::string& kind) {
      if (kinds[array.name].size() > 1) array.name.insert(0, kind + "/");
      return std::move(array);
    };
    for (HeldArray& array : joined.point_data)
      add(named(array, "point"), points, false, notes_on(joined.point_count, *points, "point"));
    for (HeldArray& array : joined.cell_data)
      add(named(array, "cell"), cells, false, notes_on(joined.cell_count, *cells, "cell"));
    for (std::size_t i = 0; i < joined.field_data.size(); ++i) {
      // Each piece has its copy of what holds for all, such as the time.
      const std::uint64_t length = joined.field_tuples[i];
      std::vector<std::uint32_t> places(joined.field_data[i].tuples());
      for (std::size_t tuple = 0; length > 0 && tuple < places.size(); ++tuple)
        places[tuple] = static_cast<std::uint32_t>(tuple % length);
      add(named(joined.field_data[i], "field"),
          length == 0 ? nullptr : std::make_shared<Places>(Shape64{length}, places), true);
    }
  }

  static std::vector<std::string> notes_on(std::uint64_t stored, const Places& places,
                                           std::string_view noun) {
    if (stored <= places.count()) return {};
    return {
        fmt::format("Of the {} stored, ghosts and those that an earlier piece has were left out.",
                    counted(stored, noun))};
  }

  void add_geometry(const char* name, std::span<const double> numbers) {
    HeldArray array{name};
    array.values.assign(numbers.begin(), numbers.end());
    add(std::move(array), nullptr, true);
  }

  std::optional<MeshPlaces> mesh_;
  std::size_t topology_ = 0;  // the variable "cells"
  const VtkFields* matched_ = nullptr;
};

}  // namespace

bool starts_as_vtk(std::string_view head) {
  return starts_as_legacy_vtk(head) || vtk_xml_kind(head) != VtkXmlKind::none;
}

std::vector<std::string> vtk_pieces_named_by(const std::string& path) {
  std::vector<std::string> paths;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return paths;
  try {
    ByteSource bytes(path);
    if (vtk_xml_kind(head_of(bytes)) != VtkXmlKind::parallel) return paths;
    for (VtkSource& source : parse_vtk(bytes).sources) paths.push_back(std::move(source.path));
  } catch (const UserError&) {
    paths.clear();  // whoever opens it is told why
  }
  return paths;
}

std::unique_ptr<FieldFile> open_vtk(ByteSource& first, std::span<const std::string> others,
                                    bool keeps_order) {
  std::vector<VtkPiece> pieces = read_pieces(first, others);
  auto fields = std::make_unique<VtkFields>();
  try {
    return fields->join(std::move(pieces), keeps_order) ? std::move(fields) : nullptr;
  } catch (const UserError& error) {
    throw first.error(fmt::format("cannot be read as VTK: {}", error.what()));
  }
}

}  // namespace redscope

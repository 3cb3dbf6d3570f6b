#include "src/diff/diff_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "analysis/files/field_diff.hpp"
#include "analysis/files/gap_meter.hpp"
#include "src/diff/folder_files.hpp"
#include "src/diff/tables.hpp"
#include "src/diff/text_columns.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/vtk/vtk_fields.hpp"
#include "src/launch/outputs/read_outputs.hpp"
#include "support/files.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;
using Paths = std::array<std::string, 2>;

/// As the one file that a run wrote. Text that is too long comes as bytes.
Outputs read_output(const std::string& path, Selection reading) {
  if (!fs::is_regular_file(path)) {
    const Descriptor readable(path, O_RDONLY | O_NONBLOCK);  // or throws with the cause
    throw UserError(path + " is no regular file");
  }
  reading.has_all_files = !is_field_file(path, reading.raw);  // which would excuse a damaged one
  // Lines are paired only within files of one name.
  return read_outputs(RunOutput(), {{"file", {{path, "", path}}}}, reading, nullptr);
}

void diff_bytes(const Paths& paths, ComparedItem& item) {
  constexpr std::uint64_t kBlockBytes = 1 << 18;
  const std::array sizes{fs::file_size(paths[0]), fs::file_size(paths[1])};
  const std::uint64_t size = std::min(sizes[0], sizes[1]);
  const DiffRules exact;
  GapMeter meter({size}, exact);
  std::array<std::vector<double>, 2> values;
  for (std::uint64_t at = 0; at < size; at += kBlockBytes) {
    const std::uint64_t count = std::min(kBlockBytes, size - at);
    const std::array blocks{contents_of(paths[0], at, count), contents_of(paths[1], at, count)};
    if (blocks[0].size() + blocks[1].size() < 2 * count)
      throw UserError(fmt::format("{} or {} changed while it was read", paths[0], paths[1]));
    if (blocks[0] == blocks[1]) continue;
    for (std::size_t side = 0; side < 2; ++side) {
      values[side].resize(count);
      std::ranges::transform(blocks[side], values[side].begin(),
                             [](unsigned char byte) { return byte; });
    }
    meter.add_block({{at}, {count}}, values[0], values[1]);
  }
  meter.describe(item);
  item.elements = size;
  item.largest = 0;
  if (sizes[0] != sizes[1])
    item.add_mismatch(fmt::format("{} against {}", counted(sizes[0], "byte"), counted(sizes[1])));
}

/// The fields of a file, or null.
std::unique_ptr<FieldFile> fields_in(const Outputs& outputs) {
  if (outputs.data.empty() || outputs.data[0].open == nullptr) return nullptr;
  return outputs.data[0].open(outputs.data[0].paths);
}

/// With the decimal mark that its table shows. A header may tell that commas part the columns.
TableOrLog text_in(Outputs outputs, const std::string& path, Selection reading) {
  TableOrLog side = look_for_table(std::move(outputs.text), path, reading.decimal);
  if (!reading.decimal.empty() || !side.table) return side;
  const bool has_commas = side.text.sources()[0].has_decimal_commas;
  const bool takes_commas =
      side.table->decimal == ',' || (has_commas && side.table->delimiter != ',');
  reading.decimal = takes_commas ? "comma" : "point";
  if (takes_commas != has_commas) side.text = read_output(path, reading).text;
  return side;
}

ColumnedText with_columns(TableOrLog side) {
  TextColumns columns = columns_of(side.text, side.table);
  return {std::move(side.text), std::move(columns)};
}

void diff_pair(const Paths& paths, const Selection& reading, ItemList& items) {
  Outputs a = read_output(paths[0], reading);
  Outputs b = read_output(paths[1], reading);
  if (!a.text.sources().empty() && !b.text.sources().empty()) {
    TableOrLog ours = text_in(std::move(a), paths[0], reading);
    TableOrLog theirs = text_in(std::move(b), paths[1], reading);
    match_columns(ours, theirs, items);
    return diff_texts(with_columns(std::move(ours)), with_columns(std::move(theirs)), items);
  }
  const std::unique_ptr<FieldFile> ours = fields_in(a);
  // HDF5 refuses to open a file twice.
  const bool is_one_file = fs::equivalent(paths[0], paths[1]);
  const std::unique_ptr<FieldFile> theirs = is_one_file ? nullptr : fields_in(b);
  if (ours && (theirs || is_one_file)) return diff_fields(*ours, theirs ? *theirs : *ours, items);
  if (ours || theirs) {
    return items.add(ComparedItem::Kind::file)
        .add_mismatch(fmt::format("only {} is a file of variables", ours ? "A" : "B"));
  }
  if (!items.rules().variables.empty()) return items.leave_out("(bytes)");
  diff_bytes(paths, items.add(ComparedItem::Kind::bytes, "(bytes)"));
}

/// A parallel VTK file stands for its pieces, whose number differs from run to run.
std::vector<std::string> outputs_below(const fs::path& folder, const Patterns& ignored) {
  std::vector<std::string> names = files_below(folder);
  std::set<fs::path> pieces;
  std::error_code error;
  for (const std::string& name : names) {
    const fs::path path = folder / name;
    if (ignored.is_any_in(name) || !fs::is_regular_file(path, error)) continue;
    for (const std::string& piece : vtk_pieces_named_by(path))
      pieces.insert(fs::weakly_canonical(path.parent_path() / piece, error));
  }
  std::erase_if(names, [&](const std::string& name) {
    return !pieces.empty() && pieces.contains(fs::canonical(folder / name, error));
  });
  return names;
}

std::vector<FilePair> pair_folders(const Paths& folders, FilesResult& result) {
  const Patterns ignored(result.rules.ignored);
  const std::vector<std::string> ours = outputs_below(folders[0], ignored);
  std::map<std::string, Paths> by_name;
  for (const std::string& name : ours) by_name[name][0] = fs::path(folders[0]) / name;
  for (const auto& [name, theirs] : pair_names({outputs_below(folders[1], ignored)}, ours)) {
    for (const std::string& own : theirs) {
      const std::string& key = theirs.size() == 1 ? name : own;
      by_name[key][1] = fs::path(folders[1]) / own;
      if (key == own) continue;
      result.remarks.push_back(fmt::format("{} in A was paired with {} in B.", key, own));
    }
  }
  std::vector<FilePair> pairs;
  pairs.reserve(by_name.size());
  for (const auto& [name, paths] : by_name) pairs.push_back({name, paths});
  return pairs;
}

}  // namespace

std::vector<FilePair> pair_files(Paths paths, FilesResult& result) {
  const std::array are_folders{fs::is_directory(paths[0]), fs::is_directory(paths[1])};
  for (std::size_t side = 0; side < 2; ++side) {
    if (are_folders[side] && !are_folders[1 - side])
      result.paths[side] = paths[side] = paths[side] / fs::path(paths[1 - side]).filename();
  }
  for (const std::string& path : paths) const Descriptor readable(path, O_RDONLY | O_NONBLOCK);
  if (fs::equivalent(paths[0], paths[1]))
    result.remarks.emplace_back("A and B are one and the same.");
  if (are_folders[0] && are_folders[1]) return pair_folders(paths, result);
  return {{"", paths}};
}

void diff_files(const std::vector<FilePair>& pairs, Selection reading, FilesResult& result) {
  reading.has_stdout = false;
  reading.ignored = result.rules.ignored;
  ItemList items(result);
  bool is_all_read = true;
  for (const auto& [name, paths] : pairs) {
    if (!items.start_file(name)) continue;
    if (paths[0].empty() || paths[1].empty()) {
      items.add(ComparedItem::Kind::file).outcome =
          paths[0].empty() ? ComparedItem::Outcome::only_in_b : ComparedItem::Outcome::only_in_a;
      continue;
    }
    const auto add_unreadable = [&](const std::exception& error) {
      ComparedItem& item = items.add(ComparedItem::Kind::file);
      item.outcome = ComparedItem::Outcome::unreadable;
      item.remarks = {error.what()};
      is_all_read = false;
    };
    try {
      diff_pair(paths, reading, items);
    } catch (const UserError& error) {
      if (name.empty()) throw;
      add_unreadable(error);
    } catch (const fs::filesystem_error& error) {
      add_unreadable(error);
    }
  }
  if (const std::vector<std::string> names = items.unmatched(); is_all_read && !names.empty())
    throw UserError(fmt::format("neither side has a variable or column \"{}\"", names[0]));
}

}  // namespace redscope

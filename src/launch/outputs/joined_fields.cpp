#include "src/launch/outputs/joined_fields.hpp"

#include <algorithm>
#include <numeric>

#include "src/input/fields/open_fields.hpp"
#include "src/input/formats.hpp"
#include "src/input/vtk/vtk_fields.hpp"
#include "support/digest.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

using FieldFiles = std::vector<std::unique_ptr<FieldFile>>;

bool has_same_variable(FieldFile& a, FieldFile& b, std::size_t variable) {
  return a.variables()[variable].shape == b.variables()[variable].shape &&
         a.digest(variable) == b.digest(variable);
}

class JoinedFields : public FieldFile {
 public:
  /// The files must have variables of the same names.
  explicit JoinedFields(FieldFiles files)
      : files_(std::move(files)), joined_(files_[0]->variables()) {
    for (std::size_t variable = 0; variable < joined_.size(); ++variable) join(variable);
  }

  [[nodiscard]] const std::vector<FieldVariable>& variables() const override { return joined_; }

  [[nodiscard]] std::vector<FieldBox> boxes(std::size_t variable) const override {
    if (joined_[variable].shape.empty()) return files_[0]->boxes(variable);
    std::vector<FieldBox> boxes;
    std::uint64_t first_row = 0;
    for (const auto& file : files_) {
      for (FieldBox box : file->boxes(variable)) {
        box.start[0] += first_row;
        boxes.push_back(std::move(box));
      }
      first_row += file->variables()[variable].shape[0];
    }
    return boxes;
  }

  void read(std::size_t variable, const FieldBox& box, std::span<double> values) override {
    if (box.start.empty()) return files_[0]->read(variable, box, values);
    const std::uint64_t row_size =
        std::reduce(box.count.begin() + 1, box.count.end(), std::uint64_t{1}, std::multiplies());
    std::uint64_t first_row = 0;
    for (const auto& file : files_) {
      const std::uint64_t end_row = first_row + file->variables()[variable].shape[0];
      const std::uint64_t from = std::max(box.start[0], first_row);
      const std::uint64_t to = std::min(box.start[0] + box.count[0], end_row);
      if (from < to) {
        FieldBox part = box;
        part.start[0] = from - first_row;
        part.count[0] = to - from;
        file->read(variable, part,
                   values.subspan((from - box.start[0]) * row_size, (to - from) * row_size));
      }
      first_row = end_row;
    }
  }

  /// Where the rows are split between the ranks shows in it.
  std::uint64_t digest(std::size_t variable) override {
    if (is_replicated(variable)) return files_[0]->digest(variable);
    Digest all;
    for (const auto& file : files_) all.add(file->digest(variable));
    return all.value();
  }

 private:
  bool is_replicated(std::size_t variable) {
    return std::ranges::all_of(
        files_, [&](const auto& file) { return has_same_variable(*files_[0], *file, variable); });
  }

  /// A variable whose parts do not fit together can only be compared by its digest.
  void join(std::size_t variable) {
    FieldVariable& whole = joined_[variable];
    const auto fits = [&](const auto& file) {
      const FieldVariable& part = file->variables()[variable];
      return part.content == whole.content && part.shape.size() == whole.shape.size() &&
             std::equal(part.shape.begin() + 1, part.shape.end(), whole.shape.begin() + 1);
    };
    if (whole.shape.empty() ? !is_replicated(variable) : !std::ranges::all_of(files_, fits)) {
      whole = {whole.name, {}, FieldVariable::Content::other, whole.type, false};
    } else if (!whole.shape.empty()) {
      whole.shape[0] = 0;
      for (const auto& file : files_) whole.shape[0] += file->variables()[variable].shape[0];
      // Indices and counts fit a double, and the digest could not tell whether they are the same.
      if (whole.content == FieldVariable::Content::integer) whole.fits_double = true;
    }
  }

  FieldFiles files_;
  std::vector<FieldVariable> joined_;
};

std::unique_ptr<FieldFile> open_joined(const std::vector<std::string>& paths,
                                       const RawFormat& raw) {
  if (paths.size() > 1) {
    ByteSource first(paths[0]);
    auto whole = starts_as_vtk(head_of(first)) ? open_vtk(first, std::span(paths).subspan(1), false)
                                               : nullptr;
    if (whole) return whole;
  }
  FieldFiles files;
  for (const std::string& path : paths) files.push_back(open_fields(path, {raw}));
  FieldFile& first = *files[0];
  bool are_same = true;
  for (const auto& file : std::span(files).subspan(1)) {
    if (!std::ranges::equal(first.variables(), file->variables(), {}, &FieldVariable::name,
                            &FieldVariable::name)) {
      throw UserError(paths[0] + ": the ranks' files have other variables");
    }
    for (std::size_t variable = 0; are_same && variable < first.variables().size(); ++variable)
      are_same = has_same_variable(first, *file, variable);
  }
  if (are_same) return std::move(files[0]);
  return std::make_unique<JoinedFields>(std::move(files));
}

}  // namespace

std::unique_ptr<FieldFile> open_joined_fields(const std::vector<std::string>& paths) {
  return open_joined(paths, {});
}

std::function<std::unique_ptr<FieldFile>(const std::vector<std::string>&)> opener_of_fields(
    RawFormat raw) {
  return [raw = std::move(raw)](const std::vector<std::string>& paths) {
    return open_joined(paths, raw);
  };
}

}  // namespace redscope

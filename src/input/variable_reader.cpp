#include <fmt/core.h>

#include <algorithm>

#include "src/input/collector.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/formats.hpp"
#include "support/characters.hpp"
#include "support/memory_limit.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

/// The numeric arrays. Where there are none, the scalars and attributes.
std::vector<std::string> variables_on_offer(const FieldFile& file) {
  std::vector<std::string> arrays;
  std::vector<std::string> others;
  for (const FieldVariable& variable : file.variables()) {
    if (variable.content == FieldVariable::Content::other) continue;
    if (variable.shape.empty() || contains(variable.name, '@')) {
      others.push_back(variable.name);
    } else {
      arrays.push_back(variable.name);
    }
  }
  return arrays.empty() ? others : arrays;
}

std::string list_of_variables(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 40;  // a few lines of a terminal
  if (names.empty()) return "it has no numeric variable";
  std::string list = "it has";
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    list += (i == 0 ? " " : ", ") + excerpt(names[i]);
  }
  return names.size() > kMostListed
             ? fmt::format("{} and {} more", list, names.size() - kMostListed)
             : list;
}

std::size_t find_variable(const FieldFile& file, std::string_view name, const ByteSource& bytes) {
  if (name.starts_with('/')) name.remove_prefix(1);
  const auto found = std::ranges::find(file.variables(), name, &FieldVariable::name);
  if (found == file.variables().end()) {
    throw bytes.error(fmt::format("there is no variable \"{}\"; {}", excerpt(name),
                                  list_of_variables(variables_on_offer(file))));
  }
  if (found->content == FieldVariable::Content::other) {
    throw bytes.error(fmt::format("variable {} is not an array of numbers", excerpt(name)));
  }
  return static_cast<std::size_t>(found - file.variables().begin());
}

std::vector<double> whole_variable(FieldFile& file, std::size_t index, const ByteSource& bytes) {
  const Shape64& shape = file.variables()[index].shape;
  double count = 1;
  for (const std::uint64_t extent : shape) count *= static_cast<double>(extent);
  // The collector holds a second copy.
  require_memory(16 * count, fmt::format("{}: room for {:.3g} values", bytes.name(), count));
  std::vector<double> values(static_cast<std::size_t>(count));
  file.read(index, {Shape64(shape.size()), shape}, values);
  return values;
}

}  // namespace

Numbers read_variables(ByteSource& bytes, const ReadOptions& options) {
  if (!is_field_file(bytes.name())) {
    throw bytes.error(
        "--variable needs an HDF5, NetCDF or .npy file, neither piped nor gzipped; for a table, "
        "use --column");
  }
  if (!options.columns.empty() || !options.raw.empty()) {
    throw bytes.error(
        "a variable is read whole and in its own type, so --column and --raw do not apply");
  }
  const auto file = open_fields(bytes.name());
  const std::vector<std::string> offered = variables_on_offer(*file);
  const std::vector<std::string>& names = options.variables.empty() ? offered : options.variables;
  if (names.size() != options.wanted) {
    throw bytes.error(fmt::format("give --variable NAME {}; {}",
                                  options.wanted == 1 ? "once" : "twice for a dot product",
                                  list_of_variables(offered)));
  }

  Collector values(bytes, options);
  std::vector<std::vector<double>> arrays;
  std::vector<const FieldVariable*> chosen;
  for (const std::string& name : names) {
    const std::size_t index = find_variable(*file, name, bytes);
    const FieldVariable& variable = file->variables()[index];
    chosen.push_back(&variable);
    if (variable.shape != chosen[0]->shape) {
      throw bytes.error(fmt::format("{} and {} differ in shape", excerpt(names[0]), excerpt(name)));
    }
    arrays.push_back(whole_variable(*file, index, bytes));
    const auto is_large = [](double x) { return std::abs(x) >= 0x1p53; };
    if (!variable.fits_double && (variable.content == FieldVariable::Content::real ||
                                  std::ranges::any_of(arrays.back(), is_large))) {
      values.note(fmt::format("The values of {} were rounded to f64.", excerpt(name)));
    }
  }

  const std::size_t count = arrays[0].size();
  values.expect(static_cast<double>(count));
  for (std::size_t i = 0; i < count; ++i) {
    if (is_fill(arrays.front()[i]) || is_fill(arrays.back()[i])) continue;
    for (std::size_t array = 0; array < arrays.size(); ++array) {
      values.add(array, round_checked(arrays[array][i], options.type));
    }
  }
  const std::size_t fills = count - values.size();
  if (fills > 0) {
    if (fills == count) throw bytes.error("every element is a fill value, so there is no data");
    values.note(
        fmt::format("{} {} left out.", counted(fills, "fill value"), fills == 1 ? "was" : "were"));
  }
  Numbers numbers = values.finish(
      chosen.size() == 1 ? "variable " + chosen[0]->name
                         : fmt::format("variables {} and {}", chosen[0]->name, chosen[1]->name));
  numbers.fill_values = fills;
  if (options.keeps_shape) numbers.shape.assign(chosen[0]->shape.begin(), chosen[0]->shape.end());
  if (chosen.front()->type == chosen.back()->type) numbers.stored_type = chosen[0]->type;
  return numbers;
}

}  // namespace redscope

#include <fmt/core.h>

#include <algorithm>

#include "src/input/collector.hpp"
#include "src/input/columns.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/fields/raw_arrays.hpp"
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
  const bool has_secondary = std::ranges::any_of(file.variables(), &FieldVariable::is_secondary);
  for (const FieldVariable& variable : file.variables()) {
    if (variable.content == FieldVariable::Content::other) continue;
    if ((variable.shape.empty() && !has_secondary) || contains(variable.name, '@')) {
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

/// What the library could not list stands as a scalar of no type, and reading it throws the cause.
void require_listed(FieldFile& file, std::size_t index) {
  const FieldVariable& variable = file.variables()[index];
  if (variable.content == FieldVariable::Content::other && variable.shape.empty())
    file.digest(index);
}

std::size_t find_variable(FieldFile& file, std::string_view name, const ByteSource& bytes) {
  if (name.starts_with('/')) name.remove_prefix(1);
  const auto found = std::ranges::find(file.variables(), name, &FieldVariable::name);
  if (found == file.variables().end()) {
    throw bytes.error(fmt::format("there is no variable \"{}\"; {}", excerpt(name),
                                  list_of_variables(variables_on_offer(file))));
  }
  const auto index = static_cast<std::size_t>(found - file.variables().begin());
  if (found->content == FieldVariable::Content::other) {
    require_listed(file, index);
    throw bytes.error(fmt::format("variable {} is not an array of numbers", excerpt(name)));
  }
  return index;
}

std::vector<double> whole_variable(FieldFile& file, std::size_t index, const ByteSource& bytes) {
  const Shape64& shape = file.variables()[index].shape;
  double count = 1;
  for (const std::uint64_t extent : shape) count *= static_cast<double>(extent);
  // The file, or the collector, may hold a second copy.
  require_memory(16 * count, fmt::format("{}: room for {:.3g} values", bytes.name(), count));
  std::vector<double> values(static_cast<std::size_t>(count));
  file.read(index, {Shape64(shape.size()), shape}, values);
  return values;
}

/// What is taken without --variable: the file's results, if there are as many as are wanted.
std::vector<std::string> default_variables(const FieldFile& file, std::size_t wanted) {
  std::vector<std::string> results;
  for (const FieldVariable& variable : file.variables()) {
    if (!variable.is_secondary && variable.content != FieldVariable::Content::other)
      results.push_back(variable.name);
  }
  return results.size() == wanted ? results : variables_on_offer(file);
}

/// One of the numbers along the last axis, if --column gives one.
std::optional<std::size_t> chosen_component(const FieldVariable& variable,
                                            const ReadOptions& options, std::size_t array,
                                            const ByteSource& bytes) {
  if (options.columns.empty()) return std::nullopt;
  if (!variable.has_components) {
    throw bytes.error(fmt::format(
        "{} is read whole, so --column does not apply; --variable NAME chooses another array",
        excerpt(variable.name)));
  }
  Columns columns{variable.shape.back(), {}};
  if (columns.count <= 3) columns.names = {"x", "y", "z"};
  columns.names.resize(std::min(columns.count, columns.names.size()));
  return columns.choose(options, bytes)[array];
}

void keep_component(std::vector<double>& values, std::size_t component, std::size_t components) {
  for (std::size_t i = 0; i < values.size() / components; ++i)
    values[i] = values[i * components + component];
  values.resize(values.size() / components);
  values.shrink_to_fit();
}

std::unique_ptr<FieldFile> open_for_summing(ByteSource& bytes, const ReadOptions& options) {
  const bool is_raw = !options.raw.type.empty();
  if (bytes.peek(1).empty()) throw bytes.error("it is empty, so there are no numbers in it");
  if (!is_raw && !is_field_file(bytes)) {
    refuse_untyped_records(bytes);
    throw bytes.error(
        "--variable needs a VTK or OpenFOAM file, or one of HDF5, NetCDF or .npy that is neither "
        "piped nor gzipped; for a table, use --column");
  }
  if (is_raw && options.raw.skip_bytes == 0 && is_field_file(bytes))
    throw bytes.error("a variable is read in its own type, so --raw does not apply");
  if (is_raw && (!options.columns.empty() || (options.wanted > 1 && options.variables.empty())))
    throw bytes.error("raw binary has no columns; for columns, save it as .npy");
  return open_fields(bytes, {options.raw, true});
}

/// Fortran's records, one after the other, if all have the type of --raw.
std::optional<std::vector<double>> all_records(FieldFile& file, const ByteSource& bytes) {
  const auto is_real = [](const FieldVariable& record) {
    return record.content == FieldVariable::Content::real && record.shape.size() == 1;
  };
  if (!std::ranges::all_of(file.variables(), is_real)) return std::nullopt;
  std::vector<double> values;
  for (std::size_t record = 0; record < file.variables().size(); ++record)
    std::ranges::copy(whole_variable(file, record, bytes), std::back_inserter(values));
  return values;
}

/// Drops each element that is a fill value in either of the arrays, of which there may be just one.
void drop_fills(std::vector<std::vector<double>>& arrays) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < arrays[0].size(); ++i) {
    if (is_fill(arrays.front()[i]) || is_fill(arrays.back()[i])) continue;
    arrays.front()[kept] = arrays.front()[i];
    arrays.back()[kept++] = arrays.back()[i];
  }
  for (std::vector<double>& values : arrays) values.resize(kept);
}

/// The arrays that the options choose.
struct ChosenVariables {
  std::vector<std::vector<double>> arrays;
  std::vector<const FieldVariable*> variables;
  std::string description;

  ChosenVariables(FieldFile& file, const ReadOptions& options, const ByteSource& bytes,
                  Collector& values) {
    const bool is_raw = !options.raw.type.empty();
    const std::vector<std::string> names =
        options.variables.empty() ? default_variables(file, options.wanted) : options.variables;
    if (is_raw && options.variables.empty() && names.size() > 1) {
      if (auto all = all_records(file, bytes)) {
        arrays.push_back(std::move(*all));
        variables.push_back(file.variables().data());
        values.note(fmt::format("{} records were read as one list; --variable {} takes one.",
                                names.size(), names[0]));
        return;
      }
    }
    if (names.size() != options.wanted) {
      for (std::size_t i = 0; names.size() < options.wanted && i < file.variables().size(); ++i)
        require_listed(file, i);
      throw bytes.error(fmt::format("give --variable NAME {}; {}",
                                    options.wanted == 1 ? "once" : "twice for a dot product",
                                    list_of_variables(variables_on_offer(file))));
    }
    for (const std::string& name : names)
      add(file, find_variable(file, name, bytes), options, bytes, values);
    description.insert(0, names.size() == 1 ? "variable " : "variables ");
    if (is_raw && options.variables.empty()) description.clear();
  }

  void add(FieldFile& file, std::size_t index, const ReadOptions& options, const ByteSource& bytes,
           Collector& values) {
    const FieldVariable& variable = file.variables()[index];
    const std::string name = excerpt(variable.name);
    variables.push_back(&variable);
    if (variable.shape != variables[0]->shape)
      throw bytes.error(
          fmt::format("{} and {} differ in shape", excerpt(variables[0]->name), name));
    const auto component = chosen_component(variable, options, arrays.size(), bytes);
    description += (arrays.empty() ? "" : " and ") + variable.name;
    arrays.push_back(whole_variable(file, index, bytes));
    if (component) {
      keep_component(arrays.back(), *component, variable.shape.back());
      description += fmt::format(", component {}", *component + 1);
    } else if (variable.has_components && options.wanted == 1 && !options.all_columns) {
      values.note(fmt::format("All {} components of {} were read; --column N takes one.",
                              variable.shape.back(), name));
    }
    for (const std::string& note :
         arrays.size() == 1 ? file.notes(index) : std::vector<std::string>())
      values.note(note);
    const auto is_large = [](double x) { return std::abs(x) >= 0x1p53; };
    if (!variable.fits_double && (variable.content == FieldVariable::Content::real ||
                                  std::ranges::any_of(arrays.back(), is_large))) {
      values.note(fmt::format("The values of {} were rounded to f64.", name));
    }
  }
};

}  // namespace

Numbers read_variables(ByteSource& bytes, const ReadOptions& options) {
  const auto file = open_for_summing(bytes, options);
  Collector values(bytes, options);
  auto [arrays, chosen, description] = ChosenVariables(*file, options, bytes, values);
  const std::size_t count = arrays[0].size();
  drop_fills(arrays);
  for (std::size_t array = 0; array < arrays.size(); ++array)
    values.take(array, std::move(arrays[array]));
  const std::size_t fills = count - values.size();
  if (fills > 0) {
    if (fills == count) throw bytes.error("every element is a fill value, so there is no data");
    values.note(
        fmt::format("{} {} left out.", counted(fills, "fill value"), fills == 1 ? "was" : "were"));
  }
  Numbers numbers = values.finish(description);
  numbers.fill_values = fills;
  if (options.keeps_shape) numbers.shape.assign(chosen[0]->shape.begin(), chosen[0]->shape.end());
  if (chosen.front()->type == chosen.back()->type) numbers.stored_type = chosen[0]->type;
  return numbers;
}

}  // namespace redscope

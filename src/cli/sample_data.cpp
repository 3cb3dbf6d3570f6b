#include "src/cli/sample_data.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "analysis/data/generators.hpp"
#include "analysis/observation/run_parts.hpp"
#include "reducers/trees/tree.hpp"
#include "src/program/raw_options.hpp"
#include "support/document.hpp"
#include "support/memory_limit.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// "log-uniform(1e-3, 1e3)" and the like.
Distribution parse_distribution(std::string text) {
  std::erase(text, ' ');
  const std::size_t open = std::min(text.find('('), text.size());
  Distribution distribution{text.substr(0, open), {}};
  std::erase_if(distribution.name, [](char c) { return c == '-' || c == '_'; });
  if (open == text.size() || text.substr(open) == "()") return distribution;
  if (text.back() != ')') throw UserError(fmt::format("--dist {} lacks its \")\"", text));
  text.back() = ',';
  for (std::size_t at = open + 1, comma = 0; at < text.size(); at = comma + 1) {
    comma = text.find(',', at);
    distribution.parameters.push_back(parse_number(text.substr(at, comma - at), FloatType::f64));
  }
  return distribution;
}

FloatType named_type(const SampleData& data) {
  return data.type.empty() ? FloatType::f64 : find_named(kAllFloatTypes, data.type, "type");
}

LoadedProblem generated(const SampleData& data, Reduction reduction, std::uint64_t seed) {
  if (data.count == 0) throw UserError("--dist needs --count N");
  const Distribution distribution = parse_distribution(data.distribution);
  if (distribution.name == "condition" && reduction != Reduction::sum) {
    throw UserError("condition(NUMBER) makes sums; leave out --op");
  }
  const std::size_t arrays = reduction == Reduction::dot ? 2 : 1;
  require_memory(static_cast<double>(((named_type(data) == FloatType::f64 ? 2 : 3) * arrays + 1) *
                                     sizeof(double) * data.count),
                 fmt::format("sampling {} values", data.count));
  // These two are made for the type; the others are doubles that are rounded to it.
  const bool is_typed = distribution.name == "condition" || distribution.name == "subnormal";
  std::vector<double> x = generate(distribution, arrays * data.count,
                                   is_typed ? named_type(data) : FloatType::f64, seed);
  std::vector<double> y(x.begin() + static_cast<std::ptrdiff_t>(data.count), x.end());
  x.resize(data.count);
  x.shrink_to_fit();
  const RoundedInput input = round_input(reduction, named_type(data), std::move(x), std::move(y));
  return {input.problem, data.distribution, {}, input.rounding};
}

/// The two factors of a dot product. One --column serves both files.
Numbers read_pair(const std::vector<std::string>& files, const ReadOptions& options) {
  if (options.columns.size() > 2) throw UserError("two files take one or two --column options");
  if (options.variables.size() > 2) throw UserError("two files take one or two --variable options");
  std::array<Numbers, 2> parts;
  for (std::size_t i = 0; i < 2; ++i) {
    ReadOptions own = options;
    if (options.columns.size() == 2) own.columns = {options.columns[i]};
    if (options.variables.size() == 2) own.variables = {options.variables[i]};
    parts[i] = read_numbers(files[i], own);
    if (parts[i].fill_values > 0) {
      throw UserError(
          fmt::format("{} has fill values, so it cannot be paired with another file's values; put "
                      "both variables in one file",
                      parts[i].source));
    }
  }
  auto& [both, second] = parts;
  if (both.arrays[0].size() != second.arrays[0].size()) {
    throw UserError(
        fmt::format("a dot product needs equal lengths, but {} has {} values and {} has {}",
                    files[0], both.arrays[0].size(), files[1], second.arrays[0].size()));
  }
  both.arrays.push_back(std::move(second.arrays[0]));
  if (!second.unrounded.empty()) both.unrounded.push_back(std::move(second.unrounded[0]));
  both.source += " and " + second.source;
  both.notes.insert(both.notes.end(), second.notes.begin(), second.notes.end());
  if (both.stored_type != second.stored_type) both.stored_type.reset();
  return std::move(both);
}

LoadedProblem read(const SampleData& data, Reduction reduction) {
  if (data.count != 0) throw UserError("--count goes with --dist; a file is read whole");
  if (data.files.empty() && isatty(STDIN_FILENO) != 0) {
    throw UserError("give a FILE of numbers, or --dist and --count; see redscope sample --help");
  }
  const std::size_t arrays = reduction == Reduction::dot ? 2 : 1;
  if (data.files.size() > arrays) {
    throw UserError(
        fmt::format("{} files were given; give one, or two with --op dot", data.files.size()));
  }
  ReadOptions options = data.reading;
  options.type = named_type(data);
  options.keeps_unrounded = true;
  options.wanted = data.files.size() == 2 ? 1 : arrays;
  Numbers numbers = data.files.size() == 2
                        ? read_pair(data.files, options)
                        : read_numbers(data.files.empty() ? "-" : data.files[0], options);
  if (numbers.arrays[0].size() > kMostLeaves) {
    throw UserError(fmt::format("{} has more than {} values", numbers.source, kMostLeaves));
  }
  const FloatType type =
      data.type.empty() ? numbers.stored_type.value_or(options.type) : options.type;
  numbers.arrays.resize(2);
  numbers.unrounded.resize(2);
  const Problem problem(reduction, type, std::move(numbers.arrays[0]),
                        std::move(numbers.arrays[1]));
  return {
      problem, std::move(numbers.source), std::move(numbers.notes),
      input_rounding(problem, std::move(numbers.unrounded[0]), std::move(numbers.unrounded[1]))};
}

/// The ranks' operands in the sum of a site that order can move most, or in a wrong one.
LoadedProblem captured(const SampleData& data) {
  const std::string& path = data.files[0];
  const Document document = Document::read(path);
  const bool is_observed = document.kind() == "observe";
  ObserveResult run = is_observed ? document.as<ObserveResult>() : ObserveResult();
  add_parts(run, path);
  const Observations& seen = run.seen;
  for (const SiteSummary& site : seen.sites) {
    if (!site.errors || (!data.site.empty() && site.id != data.site)) continue;
    const SiteErrors& errors = *site.errors;
    WorstSum worst =
        errors.beyond_rounding ? errors.worst : errors.most_movable.value_or(errors.worst);
    if (worst.operands.empty()) break;
    const FloatType type =
        find_named(kAllFloatTypes, data.type.empty() ? worst.type : data.type, "type");
    const RoundedInput input = round_input(Reduction::sum, type, std::move(worst.operands));
    const std::string note = fmt::format(
        "These are the ranks' operands in element {} of the site's call {}, "
        "where the library gave {}.",
        worst.element, worst.call, worst.result);
    return {input.problem, fmt::format("site {} of {}", site.id, path), {note}, input.rounding};
  }
  throw UserError(
      fmt::format("{} holds no operands{}; sample opens the results of redscope observe", path,
                  data.site.empty() ? "" : " of a site " + data.site));
}

}  // namespace

void SampleData::declare(CommandLine& options) {
  options.texts("FILE", files, "Text, a log, .npy, HDF5, NetCDF, VTK, OpenFOAM or raw; - is stdin");
  options.heading("Data");
  options.texts("--column NAME|N", reading.columns, "A table's column; twice for a dot product");
  options.texts("--variable NAME", reading.variables, "An array of a file such as HDF5 or VTK");
  options.text("--site ID", site, "A site of a result of observe (default: the worst)");
  options.text("--dist FORM", distribution, "Generate the data, such as 'uniform(0,1)'");
  options.count("--count N", count, {1, kMostLeaves}, "How many values to generate");
  options.text("--type TYPE", type,
               "f64, f32, f16, bf16, e4m3 or e5m2 (default: as stored, or f64)");
  options.text("--op OP", reduction, "sum (default), prod or dot");

  options.heading("Unusual files");
  options.flag("--all-columns", reading.all_columns, "Take every number of a table, row by row");
  options.text("--delimiter C", reading.delimiter, "A character, tab or space");
  options.text("--decimal MARK", reading.decimal, "point or comma");
  options.text("--comments MARKS", reading.comments, "What starts a comment line, or none");
  options.count("--skip-lines N", reading.skip_lines, {}, "Pass over the first lines of text");
  options.count("--table N", reading.table, {1, UINT32_MAX},
                "Only the N-th table of a log that has the column");
  declare_raw_format(options, reading.raw,
                     "The file is raw binary or Fortran records of this type");
  options.excludes("--dist", {"FILE", "--site", "--column", "--variable", "--all-columns",
                              "--delimiter", "--decimal", "--comments", "--skip-lines", "--table",
                              "--raw", "--byte-order", "--skip-bytes"});
}

LoadedProblem SampleData::load(std::uint64_t seed) const {
  const Reduction chosen = find_named(kReductions, reduction, "operation");
  if (files.size() == 1 && (files[0].ends_with(".json") || !site.empty())) {
    if (chosen != Reduction::sum) throw UserError("a result of observe holds sums; leave out --op");
    return captured(*this);
  }
  if (!site.empty()) throw UserError("--site needs one file, a result of redscope observe");
  return distribution.empty() ? read(*this, chosen) : generated(*this, chosen, seed);
}

}  // namespace redscope

#include <fmt/core.h>

#include <cmath>

#include "experiments/datasets/datasets.hpp"
#include "experiments/datasets/records.hpp"
#include "src/input/matrix_market.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

using Columns = std::array<std::size_t, 3>;  // of the user, the item and the rating

/// By their names, or else the first three.
Columns columns_under(const Records& header) {
  const auto& fields = header.fields();
  const auto named = [&](std::initializer_list<const char*> stems) {
    const auto fits = [&](std::string_view field) {
      return std::ranges::any_of(
          stems, [&](const char* stem) { return lower_case(field).starts_with(stem); });
    };
    return static_cast<std::size_t>(std::ranges::find_if(fields, fits) - fields.begin());
  };
  const Columns found{named({"user", "customer"}), named({"item", "movie", "product"}),
                      named({"rating"})};
  if (std::ranges::max(found) < fields.size()) return found;
  if (fields.size() == 3 ? found[2] >= 2 : found[2] == 2) return {0, 1, 2};
  throw header.error("it is unclear which columns to take; name them user, item and rating");
}

/// The stored entries and their mirror images.
std::vector<Rating> ratings_of_matrix(LineReader& lines, Names& rows, Names& columns) {
  std::vector<Rating> ratings;
  const auto add = [&](std::size_t row, std::size_t column, float value) {
    ratings.push_back(
        {rows.number(std::to_string(row)), columns.number(std::to_string(column)), value});
  };
  const auto matrix = matrix_market::read_header(lines);
  read_entries(lines, matrix, FloatType::f32, [&](const matrix_market::Entry& entry) {
    const auto value = static_cast<float>(entry.number.value);
    if (!std::isfinite(value))
      throw lines.error(entry.line, "the value is not finite in single precision");
    add(entry.row, entry.column, value);
    if (matrix.mirrored && entry.row != entry.column)
      add(entry.column, entry.row, matrix.skew ? -value : value);
  });
  return ratings;
}

}  // namespace

std::vector<Rating> read_ratings(const std::string& path, Names& rows, Names& columns) {
  ByteSource bytes(path);
  require_text(bytes, "Matrix Market, or lines of USER ITEM RATING");
  LineReader lines(bytes);
  std::vector<Rating> ratings;
  if (matrix_market::has_banner(lines)) ratings = ratings_of_matrix(lines, rows, columns);
  Columns at{0, 1, 2};
  for (Records records(lines); records.next_named();) {
    if (records.fields().size() > 2 && records.fields()[0].empty() && ratings.empty()) {
      throw records.error(
          "the first column has no name, like a row index; save the table without it");
    }
    records.require_fields(3, 100, "USER ITEM RATING");
    if (records.is_header(0, 3)) {
      at = columns_under(records);
      continue;
    }
    ratings.push_back({rows.number(records.name(at[0])), columns.number(records.name(at[1])),
                       records.real(records.fields()[at[2]])});
  }
  if (ratings.empty()) throw bytes.error("it holds no rating");
  return ratings;
}

}  // namespace redscope

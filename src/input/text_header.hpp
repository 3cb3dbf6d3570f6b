#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/input/read_numbers.hpp"
#include "src/input/text_sample.hpp"

// Tells titles and headers from data.
namespace redscope {

/// The rows are titles, then perhaps a header, then data.
struct Preamble {
  std::optional<std::size_t> header;
  std::size_t first_data = 0;
};

Preamble find_preamble(const std::vector<SampledRow>& rows, const TableShape& shape,
                       const ReadOptions& options);

/// The names that the row would give the columns; none if it has the wrong width.
std::vector<std::string> names_in(const SampledRow& row, const TableShape& shape);

/// The names in a commented header such as "# t energy", if one of the comments is that.
std::vector<std::string> names_in_comments(const std::vector<std::string>& comments,
                                           const TableShape& shape, char delimiter,
                                           const ReadOptions& options);

/// Whether --column gives one of these by name.
bool is_named(const std::vector<std::string>& names, const ReadOptions& options);

/// Whether the first of two or more rows of data may be a header of whole numbers, such as
/// "0,1,2", "country,2023,2024" or "16 64 256".
bool may_be_header(std::span<const SampledRow> data, char delimiter);

/// The number that opens the first of those rows, if it may say how many reals follow.
std::optional<std::uint64_t> leading_count(std::span<const SampledRow> data);

}  // namespace redscope

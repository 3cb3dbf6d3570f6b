#pragma once

#include "src/input/byte_source.hpp"
#include "src/input/line_reader.hpp"
#include "src/input/read_numbers.hpp"

// One reader for each format. read_numbers checks the options and picks among them.
namespace redscope {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// The first bytes, by which a format is told. A licence in a comment may come before its header.
inline std::string_view head_of(ByteSource& bytes) {
  constexpr std::size_t kHeadBytes = 1 << 14;
  return bytes.peek(kHeadBytes).substr(0, kHeadBytes);
}

Numbers read_text(LineReader& lines, const ReadOptions& options);
Numbers read_matrix_market(LineReader& lines, const ReadOptions& options);
Numbers read_npy(ByteSource& bytes, const ReadOptions& options);
Numbers read_variables(ByteSource& bytes, const ReadOptions& options);

/// Whether these are the first bytes of a log of LAMMPS or SPARTA.
bool starts_as_known_log(std::string_view head);

/// The columns of the tables that have them. Nothing if there is no such table with other text
/// above it, unless the log `is_known`.
std::optional<Numbers> read_log_tables(LineReader& lines, const ReadOptions& options,
                                       bool is_known);

}  // namespace redscope

#pragma once

#include "src/input/byte_source.hpp"
#include "src/input/line_reader.hpp"
#include "src/input/read_numbers.hpp"

// One reader for each format. read_numbers checks the options and picks among them.
namespace redscope {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

Numbers read_text(LineReader& lines, const ReadOptions& options);
Numbers read_matrix_market(LineReader& lines, const ReadOptions& options);
Numbers read_npy(ByteSource& bytes, const ReadOptions& options);
Numbers read_variables(ByteSource& bytes, const ReadOptions& options);
Numbers read_raw(ByteSource& bytes, const ReadOptions& options);

}  // namespace redscope

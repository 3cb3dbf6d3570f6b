#pragma once

#include "analysis/compare/field_file.hpp"
#include "src/program/command_line.hpp"

namespace redscope {

/// --raw, --byte-order and --skip-bytes. `check_raw_format` checks their values.
inline void declare_raw_format(
    CommandLine& options, RawFormat& format,
    const std::string& help = "Binary files are raw or Fortran records of this type") {
  options.text("--raw TYPE", format.type, help);
  options.text("--byte-order ORDER", format.byte_order, "little (default) or big, with --raw");
  options.count("--skip-bytes N", format.skip_bytes, {}, "Pass over a header, with --raw");
}

}  // namespace redscope

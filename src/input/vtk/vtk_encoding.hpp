#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace redscope {

/// How an XML file stores its binary arrays.
struct VtkEncoding {
  bool is_big_endian = false;
  std::size_t header_width = 4;
  std::string compressor;  ///< such as vtkZLibDataCompressor; empty for none

  /// The bytes of the array at the start of `stored`, which must be `size` if that is given. They
  /// lie in `stored` or in `buffer`. A UserError has only the cause.
  std::string_view decode(std::string_view stored, bool is_base64,
                          std::optional<std::uint64_t> size, std::string& buffer) const;
};

}  // namespace redscope

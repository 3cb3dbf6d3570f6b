#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reducers/numbers/float_type.hpp"

namespace redscope {

using Shape64 = std::vector<std::uint64_t>;

/// A named array in an HDF5, NetCDF or npy file. A member of a compound or complex type is
/// "name.member", and a numeric attribute is "name@attribute". Text attributes are not listed.
struct FieldVariable {
  enum class Content {
    real,     ///< of `type`
    integer,  ///< or an enum, or a boolean
    other,    ///< text and the like, which has only a digest
  };

  std::string name;
  Shape64 shape;  ///< as users index it; empty for a scalar
  Content content = Content::real;
  FloatType type = FloatType::f64;
  bool fits_double = true;  ///< false for 64-bit integers, long double and `other`
};

/// A block of an array.
struct FieldBox {
  Shape64 start;
  Shape64 count;
};

/// What `read` gives for an element that holds the variable's fill value, and so no data.
inline constexpr std::uint64_t kFillBits = 0x7ff8'f111'f111'f111;
inline bool is_fill(double x) { return std::bit_cast<std::uint64_t>(x) == kFillBits; }

/// A file of named arrays, read in blocks so that memory does not grow with its size. How they are
/// compressed, chunked, packed or ordered in the file does not show. Faults throw a UserError.
class FieldFile {
 public:
  virtual ~FieldFile() = default;

  [[nodiscard]] virtual const std::vector<FieldVariable>& variables() const = 0;

  /// Blocks of at most about 2^20 elements that cover the variable once, and are quick to read.
  [[nodiscard]] virtual std::vector<FieldBox> boxes(std::size_t variable) const = 0;

  /// Any block, with its last index running fastest. Not for Content::other.
  virtual void read(std::size_t variable, const FieldBox& box, std::span<double> values) = 0;

  /// As `read`, without rounding 64-bit integers and long doubles. False if this file cannot.
  virtual bool read_wide(std::size_t, const FieldBox&, std::span<long double>) { return false; }

  struct TextAttribute {
    std::string name;  ///< "name@attribute"
    std::function<std::string()> read;
  };
  [[nodiscard]] virtual std::vector<TextAttribute> text_attributes() const { return {}; }

  /// Of all stored values, whatever their chunking or byte order; for what does not fit a double.
  virtual std::uint64_t digest(std::size_t variable) = 0;
};

}  // namespace redscope

#pragma once

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reducers/numbers/float_type.hpp"

namespace redscope {

using Shape64 = std::vector<std::uint64_t>;

/// What a file of raw binary or of Fortran records does not say of itself.
struct RawFormat {
  std::string type;        ///< such as "f32"; if it is empty, such files are not read
  std::string byte_order;  ///< "little" or "big"; empty for the records' own, or else little
  std::uint64_t skip_bytes = 0;
};

/// How finely the numbers of an array were printed, in a format that is text.
struct PrintedPrecision {
  int digits = 0;            ///< the most significant digits of any; 0 if they were not printed
  int last_place = INT_MAX;  ///< the lowest power of ten that any shows

  /// The last digit of the smaller of two numbers; 0 if there are too few for it to be a small
  /// part.
  [[nodiscard]] double unit_of(double x, double y) const {
    constexpr int kFewestDigits = 4;
    if (digits < kFewestDigits || !std::isfinite(x - y)) return 0;
    const double first_place = std::floor(std::log10(std::min(std::abs(x), std::abs(y))));
    return std::pow(10.0, std::max<double>(last_place, first_place - digits + 1));
  }
};

/// A named array in a file such as HDF5 or VTK. A member of a compound or complex type is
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
  bool fits_double = true;      ///< false for 64-bit integers, long double and `other`
  bool is_secondary = false;    ///< a mesh, a boundary or a setting, beside the file's results
  bool has_components = false;  ///< its last index counts those of a vector or a tensor
  PrintedPrecision printed = {};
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

  /// Call it before a variable is compared with the reference's, and then take its shape and
  /// values. A mesh's points have no order of their own, so this pairs them with the reference's.
  /// Returns nothing, or why that cannot be done, in words that follow "the variable is".
  virtual std::string match(std::size_t /*variable*/, FieldFile& /*reference*/,
                            std::size_t /*its_variable*/) {
    return "";
  }

  /// Sentences on what was assumed or left out in reading a variable.
  [[nodiscard]] virtual std::vector<std::string> notes(std::size_t /*variable*/) const {
    return {};
  }
};

}  // namespace redscope

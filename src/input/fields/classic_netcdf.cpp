// Follows the "File Format Specifications" of the NetCDF User's Guide.

#include <fmt/core.h>

#include <filesystem>

#include "src/input/binary_words.hpp"
#include "src/input/byte_source.hpp"
#include "src/input/fields/own_formats.hpp"

namespace redscope {
namespace {

/// Sizes are doubles, which cannot wrap around and are exact for any real file.
class ClassicNetcdfHeader {
 public:
  explicit ClassicNetcdfHeader(const std::string& path) : bytes_(path) {}

  /// Where the last value ends.
  double data_end() {
    version_ = word(4) & 0xff;
    const auto records = static_cast<double>(count());
    std::vector<double> dimensions;  // 0 is the record dimension
    for_each_named([&] { dimensions.push_back(static_cast<double>(count())); });
    skip_attributes();

    double fixed_end = 0;
    double first_record_end = 0;
    std::vector<double> record_sizes;
    for_each_named([&] {
      double size = 1;
      bool has_records = false;
      for (std::uint64_t left = count(); left > 0; --left) {
        const std::uint64_t id = count();
        if (id >= dimensions.size()) throw damaged();
        has_records |= dimensions[id] == 0;
        size *= std::max(dimensions[id], 1.0);
      }
      skip_attributes();
      size *= type_size();
      count();  // the size again, which overflows for large variables
      double& end = has_records ? first_record_end : fixed_end;
      end = std::max(end, static_cast<double>(word(version_ == 1 ? 4 : 8)) + size);
      if (has_records) record_sizes.push_back(size);
    });
    if (records == 0) return fixed_end;
    double record = 0;
    for (const double size : record_sizes) record += record_sizes.size() == 1 ? size : padded(size);
    return std::max(fixed_end, first_record_end + (records - 1) * record);
  }

 private:
  static double padded(double size) { return 4 * std::ceil(size / 4); }

  [[nodiscard]] UserError damaged() const {
    return bytes_.error("the NetCDF header is cut short or damaged");
  }

  std::uint64_t word(std::size_t size) {
    const std::string_view next = bytes_.peek(size).substr(0, size);
    if (next.size() < size) throw damaged();
    bytes_.consume(size);
    return to_integer(next, true);
  }

  std::uint64_t count() { return word(version_ == 5 ? 8 : 4); }

  double type_size() {
    constexpr std::array kSizes{1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};  // NC_BYTE to NC_UINT64
    const std::uint64_t index = word(4) - 1;
    if (index >= kSizes.size()) throw damaged();
    return kSizes[index];
  }

  void skip_values(double size) {
    for (double left = size * static_cast<double>(count()); left > 0; left -= 4) word(4);
  }

  void for_each_named(const std::function<void()>& read_rest) {
    word(4);  // says what the list holds
    for (std::uint64_t left = count(); left > 0; --left) {
      skip_values(1);
      read_rest();
    }
  }

  void skip_attributes() {
    for_each_named([&] { skip_values(type_size()); });
  }

  ByteSource bytes_;
  std::uint64_t version_ = 0;
};

}  // namespace

void require_whole_classic_netcdf(const std::string& path) {
  const double needed = ClassicNetcdfHeader(path).data_end();
  const std::uintmax_t size = std::filesystem::file_size(path);
  if (!(static_cast<double>(size) >= needed)) {
    throw UserError(
        fmt::format("{}: it is cut short, after {} of {:.0f} bytes", path, size, needed));
  }
}

}  // namespace redscope

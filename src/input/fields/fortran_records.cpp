#include "src/input/fields/fortran_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "src/input/binary_words.hpp"

namespace redscope {
namespace {

/// Follows the lengths for as long as they fit, and returns whether they end with the file.
bool follow_records(PagedFile& file, std::size_t width, FortranRecords& records) {
  const auto marker_at = [&](std::uint64_t at) {
    std::array<char, 8> bytes{};
    file.read(at, {bytes.data(), width});
    const std::uint64_t word = to_integer({bytes.data(), width}, records.is_big_endian);
    const bool is_negative = width == 4 && word >> 31 != 0;
    return std::pair(is_negative ? (std::uint64_t{1} << 32) - word : word, is_negative);
  };
  std::uint64_t length = 0;
  for (std::uint64_t at = 0; at < file.size();) {
    if (file.size() - at < 2 * width) return false;
    const auto [size, goes_on] = marker_at(at);
    // Zeros would pass for empty records.
    if (size > file.size() - at - 2 * width || (at == 0 && size == 0)) return false;
    if (marker_at(at + width + size) != std::pair(size, length > 0)) return false;
    records.data.add(at + width, size);
    length += size;
    if (!goes_on) records.lengths.push_back(std::exchange(length, 0));
    at += size + 2 * width;
  }
  return length == 0 && !records.lengths.empty();
}

/// In raw binary that holds one value throughout, any word may pass for both lengths.
bool starts_with_repeats(PagedFile& file) {
  std::array<char, 16> head{};
  if (file.size() < head.size()) return true;
  file.read(0, head);
  return std::equal(head.begin(), head.begin() + 8, head.begin() + 8);
}

}  // namespace

void Stretches::add(std::uint64_t start, std::uint64_t size) {
  if (size > 0) stretches_.push_back({size_, start});
  size_ += size;
}

void Stretches::read(PagedFile& file, std::uint64_t at, std::span<char> bytes) const {
  for (auto next = std::ranges::upper_bound(stretches_, at, {}, &Stretch::before); !bytes.empty();
       ++next) {
    const std::uint64_t end = next == stretches_.end() ? size_ : next->before;
    const std::size_t count = std::min(bytes.size(), end - at);
    file.read(next[-1].start + at - next[-1].before, bytes.first(count));
    bytes = bytes.subspan(count);
    at += count;
  }
}

std::optional<FortranRecords> find_fortran_records(PagedFile& file) {
  std::size_t whole = 0;
  for (const std::size_t width : {4U, 8U}) {
    for (const bool is_big_endian : {false, true}) {
      FortranRecords records{is_big_endian, {}, {}};
      if (follow_records(file, width, records)) return records;
      whole = std::max(whole, records.lengths.size());
    }
  }
  if (whole == 0 || starts_with_repeats(file)) return std::nullopt;
  throw UserError(
      fmt::format("it holds Fortran records, and record {} is cut short or damaged", whole + 1));
}

}  // namespace redscope

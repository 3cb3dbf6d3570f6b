// An array is its size and then its bytes. A compressed one is a count of blocks, the size of a
// block, that of the last block, the packed size of each, and then the blocks.

#include "src/input/vtk/vtk_encoding.hpp"

#include <fmt/core.h>
#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#include <boost/beast/core/detail/base64.hpp>

#include "src/input/binary_words.hpp"
#include "src/input/fields/held_array.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// Hands out raw or base64 bytes. Writers encode a header with its data or on its own, so padding
/// may come anywhere, and some break their lines.
class EncodedBytes {
 public:
  EncodedBytes(std::string_view stored, bool is_base64) : rest_(stored), is_base64_(is_base64) {}

  /// They lie in the stored bytes, or in `buffer`.
  std::string_view take(std::uint64_t count, std::string& buffer) {
    if (count > rest_.size() + spare_.size()) throw UserError("it is cut short");
    if (!is_base64_) return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    namespace base64 = boost::beast::detail::base64;
    std::size_t filled = spare_.size();
    buffer = spare_;
    buffer.resize(count + 3);
    while (filled < count) {
      const std::string_view group = next_group();
      filled += base64::decode(&buffer[filled], group.data(), group.size()).first;
      // Whole groups, up to any padding or blank. What is decoded of a broken group is done again.
      const std::size_t most =
          std::min((count - std::min<std::size_t>(count, filled)) / 3 * 4, rest_.size());
      const std::size_t groups = base64::decode(&buffer[filled], rest_.data(), most).second / 4;
      filled += 3 * groups;
      rest_.remove_prefix(4 * groups);
    }
    spare_ = buffer.substr(count, filled - count);
    return {buffer.data(), count};
  }

 private:
  std::string_view next_group() {
    for (group_.clear(); group_.size() < 4 && !rest_.empty(); rest_.remove_prefix(1)) {
      const char c = rest_[0];
      if (is_white(c)) continue;
      if (!is_letter(c) && !is_digit(c) && !contains("+/=", c)) break;
      group_ += c;
    }
    if (std::min(group_.find('='), group_.size()) < 2)
      throw UserError("its base64 is cut short or damaged");
    return group_;
  }

  std::string_view rest_;
  bool is_base64_;
  std::string spare_;  // decoded, and not yet taken
  std::string group_;
};

/// Returns whether the block fills `into` exactly.
bool unpack_block(std::string_view compressor, std::string_view block, std::span<char> into) {
  const auto* from = reinterpret_cast<const std::uint8_t*>(block.data());
  auto* to = reinterpret_cast<std::uint8_t*>(into.data());
  if (compressor == "vtkZLibDataCompressor") {
    uLongf size = into.size();
    return uncompress(to, &size, from, block.size()) == Z_OK && size == into.size();
  }
  if (compressor == "vtkLZ4DataCompressor") {
    return std::max(block.size(), into.size()) <= LZ4_MAX_INPUT_SIZE &&
           LZ4_decompress_safe(block.data(), into.data(), static_cast<int>(block.size()),
                               static_cast<int>(into.size())) == std::ssize(into);
  }
  if (compressor == "vtkLZMADataCompressor") {
    std::uint64_t memory = 1 << 27;  // twice what its highest level needs
    std::size_t taken = 0;
    std::size_t size = 0;
    return lzma_stream_buffer_decode(&memory, 0, nullptr, from, &taken, block.size(), to, &size,
                                     into.size()) == LZMA_OK &&
           size == into.size();
  }
  throw UserError(fmt::format("the compressor {} is not known", excerpt(compressor)));
}

}  // namespace

std::string_view VtkEncoding::decode(std::string_view stored, bool is_base64,
                                     std::optional<std::uint64_t> size, std::string& buffer) const {
  EncodedBytes bytes(stored, is_base64);
  std::string scratch;
  const auto word = [&] { return to_integer(bytes.take(header_width, scratch), is_big_endian); };
  const auto wrong_size = [&](double declared) {
    return UserError(
        fmt::format("it has {} bytes in place of {}; check the file's header_type and byte_order",
                    declared, *size));
  };
  if (compressor.empty()) {
    // VTK lets a header count too much, as some programs' do by its own size.
    const std::uint64_t declared = word();
    if (size && (declared < *size || declared > *size + header_width))
      throw wrong_size(static_cast<double>(declared));
    return bytes.take(size.value_or(declared), buffer);
  }

  const std::uint64_t blocks = word();
  const std::uint64_t block_size = word();
  const std::uint64_t stated_last = word();
  const std::uint64_t last_size = stated_last == 0 ? block_size : stated_last;
  std::vector<std::uint64_t> packed_sizes;
  for (std::uint64_t block = 0; block < blocks; ++block) packed_sizes.push_back(word());
  const double total = blocks == 0
                           ? 0
                           : static_cast<double>(blocks - 1) * static_cast<double>(block_size) +
                                 static_cast<double>(last_size);
  if (size && total != static_cast<double>(*size)) throw wrong_size(total);
  require_room_for(total / 8, "a compressed array");
  buffer.clear();
  constexpr std::size_t kUsualRatio = 8;  // the total is not yet known to be true
  buffer.reserve(std::min(static_cast<std::size_t>(total), kUsualRatio * stored.size()));
  for (std::uint64_t block = 0; block < blocks; ++block) {
    constexpr std::uint64_t kBestRatio = 8000;  // LZMA packs zeros by about 7,000 to 1
    const std::string_view packed = bytes.take(packed_sizes[block], scratch);
    const std::uint64_t unpacked = block + 1 < blocks ? block_size : last_size;
    const bool is_possible = unpacked / kBestRatio <= packed.size();
    if (is_possible) buffer.resize(buffer.size() + unpacked);
    if (!is_possible || !unpack_block(compressor, packed, std::span(buffer).last(unpacked)))
      throw UserError("its compressed data is damaged");
  }
  return buffer;
}

}  // namespace redscope

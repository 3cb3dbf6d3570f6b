#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/user_error.hpp"

namespace redscope {

/// The bytes of a file or of standard input ("-"), unpacked if they are gzip. Never goes back.
class ByteSource {
 public:
  /// `offset` passes over so many bytes of a regular file as it is stored.
  explicit ByteSource(const std::string& path, std::uint64_t offset = 0);

  /// At least the next `count` bytes, unless the input ends first. Valid until a longer peek,
  /// and followed by a null character.
  std::string_view peek(std::size_t count) {
    if (buffer_.size() - start_ < count) fill(count);
    return std::string_view(buffer_).substr(start_);
  }

  /// Moves past bytes that `peek` has shown.
  void consume(std::size_t count) { start_ += count; }

  /// All that is left, but at most `most` bytes. Refuses what memory cannot hold.
  std::string take_rest(std::uint64_t most = UINT64_MAX);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_gzip() const { return gzip_ != nullptr; }

  /// Whether the file can be read in any order, and once more, by its name.
  [[nodiscard]] bool is_plain_file() const { return stored_size_ && !is_gzip(); }
  [[nodiscard]] bool can_be_reopened() const { return stored_size_.has_value(); }

  /// "NAME: cause"
  [[nodiscard]] UserError error(std::string_view cause) const;

 private:
  struct Gzip;

  void fill(std::size_t count);
  /// Both return false at the end of the file.
  bool read_onto(std::string& bytes, std::size_t count);
  bool unpack_more();
  [[nodiscard]] UserError unreadable() const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::shared_ptr<Gzip> gzip_;                ///< null for a plain file
  std::optional<std::uint64_t> stored_size_;  ///< of a regular file
  std::string buffer_;
  std::size_t start_ = 0;
  bool ended_ = false;
};

/// Whether the first bytes have a control character that no text has.
bool starts_as_binary(ByteSource& bytes);

}  // namespace redscope

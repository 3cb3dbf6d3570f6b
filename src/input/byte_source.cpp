#include "src/input/byte_source.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "support/characters.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

constexpr std::size_t kChunk = 1 << 16;  // bytes in one read: the size of a Linux pipe
constexpr std::string_view kGzipMagic = "\x1f\x8b\x08";

}  // namespace

/// zlib's own gzread will not do, since it drops without a word whatever follows the last member.
struct ByteSource::Gzip : z_stream {
  Gzip() : z_stream() {
    constexpr int kWithGzipFrame = 16;
    if (inflateInit2(this, MAX_WBITS + kWithGzipFrame) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(this); }

  std::string packed;  ///< read from the file, and not yet unpacked
  bool is_between_members = false;
};

ByteSource::ByteSource(const std::string& path, std::uint64_t offset)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  if (!file_) throw unreadable();
  struct stat status {};
  if (path != "-" && fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode))
    stored_size_ = status.st_size;
  if (offset > 0 && fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0)
    throw unreadable();
  read_onto(buffer_, kGzipMagic.size());
  if (buffer_ != kGzipMagic) return;
  gzip_ = std::make_shared<Gzip>();
  gzip_->packed = std::exchange(buffer_, {});
}

UserError ByteSource::error(std::string_view cause) const {
  return UserError{fmt::format("{}: {}", name_, cause)};
}

UserError ByteSource::unreadable() const {
  return error(fmt::format("cannot be read: {}", std::strerror(errno)));
}

std::string ByteSource::take_rest(std::uint64_t most) {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::uint64_t expected = std::min(stored_size_.value_or(0), most);
  while (!ended_ && buffer_.size() < most) {
    if (buffer_.size() + kChunk > buffer_.capacity()) {
      const std::size_t room = std::max(expected, 2 * buffer_.size()) + 2 * kChunk;
      require_memory(static_cast<double>(room + buffer_.size()), name_ + ": reading it whole");
      buffer_.reserve(room);
    }
    fill(buffer_.size() + 1);
  }
  if (buffer_.size() > most) buffer_.resize(most);
  ended_ = true;
  return std::exchange(buffer_, {});
}

void ByteSource::fill(std::size_t count) {
  if (ended_) return;
  buffer_.erase(0, std::exchange(start_, 0));
  while (!ended_ && buffer_.size() < count) {
    ended_ = !(gzip_ ? unpack_more() : read_onto(buffer_, kChunk));
  }
}

bool ByteSource::read_onto(std::string& bytes, std::size_t count) {
  const std::size_t size = bytes.size();
  bytes.resize(size + count);
  bytes.resize(size + std::fread(&bytes[size], 1, count, file_.get()));
  if (std::ferror(file_.get()) != 0) throw unreadable();
  return bytes.size() > size;
}

bool ByteSource::unpack_more() {
  Gzip& gzip = *gzip_;
  std::string& packed = gzip.packed;
  if (packed.empty() && !read_onto(packed, kChunk) && gzip.is_between_members) return false;
  if (gzip.is_between_members) {
    packed.erase(0, packed.find_first_not_of('\0'));  // tapes and `dd` pad with zeros
    if (packed.empty()) return true;
    inflateReset(&gzip);
  }
  const std::size_t size = buffer_.size();
  buffer_.resize(size + kChunk);
  gzip.next_in = reinterpret_cast<Bytef*>(packed.data());
  gzip.avail_in = static_cast<uInt>(packed.size());
  gzip.next_out = reinterpret_cast<Bytef*>(&buffer_[size]);
  gzip.avail_out = kChunk;
  const int status = inflate(&gzip, Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END) {
    throw error("the gzip data is cut short or damaged; copy or compress the file again");
  }
  packed.erase(0, packed.size() - gzip.avail_in);
  buffer_.resize(buffer_.size() - gzip.avail_out);
  gzip.is_between_members = status == Z_STREAM_END;
  return true;
}

bool starts_as_binary(ByteSource& bytes) {
  return std::ranges::any_of(bytes.peek(kChunk).substr(0, kChunk), [](unsigned char byte) {
    return byte < ' ' && !contains("\a\b\t\n\v\f\r\x1b", static_cast<char>(byte));
  });
}

}  // namespace redscope

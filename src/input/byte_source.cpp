#include "src/input/byte_source.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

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

ByteSource::ByteSource(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  if (!file_) throw unreadable();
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

}  // namespace redscope

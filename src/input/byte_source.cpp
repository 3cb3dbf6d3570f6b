#include "src/input/byte_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_streambuf.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace redscope {
namespace {

namespace io = boost::iostreams;

constexpr std::streamsize kChunk = 1 << 16;  // bytes in one read: the size of a Linux pipe
constexpr std::string_view kGzipMagic = "\x1f\x8b\x08";

/// A Boost.Iostreams source that can show its first bytes without seeking back.
class File : public io::source {
 public:
  File(const std::string& path, std::string name) : name_(std::move(name)) {
    std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
    if (file == nullptr) fail();
    file_.reset(file, [](std::FILE* open) { return open == stdin ? 0 : std::fclose(open); });
    head_.resize(kGzipMagic.size());
    head_.resize(std::fread(head_.data(), 1, head_.size(), file));
    if (std::ferror(file) != 0) fail();
  }

  [[nodiscard]] bool is_gzip() const { return head_ == kGzipMagic; }

  std::streamsize read(char* bytes, std::streamsize count) {
    const auto wanted = static_cast<std::size_t>(count);
    std::size_t done = head_.copy(bytes, wanted);
    head_.erase(0, done);
    done += std::fread(bytes + done, 1, wanted - done, file_.get());
    if (std::ferror(file_.get()) != 0) fail();
    return done == 0 ? -1 : static_cast<std::streamsize>(done);
  }

 private:
  [[noreturn]] void fail() const {
    throw UserError(fmt::format("{}: cannot be read: {}", name_, std::strerror(errno)));
  }

  std::string name_;
  std::shared_ptr<std::FILE> file_;
  std::string head_;
};

}  // namespace

ByteSource::ByteSource(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  const File file(path, name_);
  auto stream = std::make_unique<io::filtering_istreambuf>();
  if (file.is_gzip()) stream->push(io::gzip_decompressor(io::gzip::default_window_bits, kChunk));
  stream->push(file, kChunk);
  stream_ = std::move(stream);
}

UserError ByteSource::error(std::string_view cause) const {
  return UserError{fmt::format("{}: {}", name_, cause)};
}

void ByteSource::fill(std::size_t count) {
  if (ended_) return;
  buffer_.erase(0, std::exchange(start_, 0));
  while (!ended_ && buffer_.size() < count) {
    const std::size_t size = buffer_.size();
    buffer_.resize(size + kChunk);
    try {
      const std::streamsize got = stream_->sgetn(&buffer_[size], kChunk);
      buffer_.resize(size + static_cast<std::size_t>(got));
      ended_ = got < kChunk;
    } catch (const std::ios_base::failure&) {
      throw error("the gzip data is cut short or damaged; copy or compress the file again");
    }
  }
}

}  // namespace redscope

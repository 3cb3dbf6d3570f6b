#include "src/pmpi/saving/log_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <system_error>

namespace redscope::pmpi {
namespace {

const std::string& create_empty(const std::string& path) {
  close(creat(path.c_str(), 0666));  // so that it is as readable as the document
  return path;
}

/// A store to a mapping costs a fraction of a system call, but if it fails, the program gets
/// SIGBUS. On these file systems, a store to bytes that were written before cannot fail, even in a
/// removed file. On one that is remote or copy-on-write, it can.
bool is_safe_to_map(int file) {
  struct statfs system {};
  return fstatfs(file, &system) == 0 &&
         (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
          system.f_type == TMPFS_MAGIC);
}

[[noreturn]] void fail_to_log(int error) {
  throw std::system_error(error, std::generic_category());
}

}  // namespace

LogFile::LogFile(const std::string& path)
    : file_(create_empty(path), O_RDWR), can_map_(is_safe_to_map(file_.number)) {}

LogFile::~LogFile() {
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
}

void LogFile::append(std::span<const std::byte> bytes) {
  write_at(length_, bytes);
  length_ += bytes.size();
}

void LogFile::append(std::uint64_t word, std::span<const std::byte> bytes) {
  const std::size_t size = sizeof word + bytes.size();
  const auto copy_to = [&](std::byte* place) {
    std::memcpy(place, &word, sizeof word);
    std::ranges::copy(bytes, place + sizeof word);
  };
  if (!can_map_) {
    unmapped_.resize(size);
    copy_to(unmapped_.data());
    return append(unmapped_);
  }
  if (length_ + size > mapping_.size()) map_at_least(length_ + size);
  copy_to(&mapping_[length_]);
  length_ += size;
}

void LogFile::write_at(std::size_t place, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(file_.number, &bytes[done], bytes.size() - done, static_cast<off_t>(place + done));
    if (written < 0 && errno != EINTR) fail_to_log(errno);
    if (written > 0) done += static_cast<std::size_t>(written);
  }
}

void LogFile::map_at_least(std::size_t bytes) {
  const std::size_t size = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
  write_at(length_, std::vector<std::byte>(size - length_));  // a full disk shows here
  void* const mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number, 0);
  if (mapping == MAP_FAILED) fail_to_log(errno);
  if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  mapping_ = {static_cast<std::byte*>(mapping), size};
}

}  // namespace redscope::pmpi

#include "src/pmpi/saving/log_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <system_error>

namespace redscope::pmpi {
namespace {

constexpr std::size_t kLogStep = 1 << 16;  // some 300 short calls, and a multiple of any page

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

LogFile::~LogFile() { unmap(); }

void LogFile::append(std::string_view entries) {
  if (!can_map_) {
    write_all(entries);
    return;
  }
  if (length_ + entries.size() > mapped_to_) map_room_for(entries.size());
  // Readers stop at a zero, so the first word comes last.
  constexpr std::size_t kWord = 8;
  char* const place = mapping_ + (length_ - mapped_from_);
  std::memcpy(place + kWord, entries.data() + kWord, entries.size() - kWord);
  std::atomic_thread_fence(std::memory_order_release);
  std::memcpy(place, entries.data(), kWord);
  length_ += entries.size();
}

void LogFile::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(file_.number, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to_log(errno);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void LogFile::map_room_for(std::size_t bytes) {
  const std::size_t from = length_ / kLogStep * kLogStep;
  const std::size_t to = (length_ + bytes + kLogStep - 1) / kLogStep * kLogStep;
  write_all(std::string(to - mapped_to_, '\0'));  // a full disk shows here
  void* const mapping = mmap(nullptr, to - from, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number,
                             static_cast<off_t>(from));
  if (mapping == MAP_FAILED) fail_to_log(errno);
  unmap();
  mapping_ = static_cast<char*>(mapping);
  mapped_from_ = from;
  mapped_to_ = to;
}

void LogFile::unmap() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_to_ - mapped_from_);
}

}  // namespace redscope::pmpi

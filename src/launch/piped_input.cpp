#include "src/launch/piped_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <string>

#include "support/files.hpp"
#include "support/stopwatch.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

// Chosen limits: the pause after which an input counts as whole, and a size that stops `yes`.
constexpr double kLongestPause = 2;
constexpr std::uint64_t kMostPipedBytes = std::uint64_t{1} << 30;

[[noreturn]] void refuse_pipe(const std::string& cause) {
  throw UserError("what is piped in " + cause + "; save it as a file, and give that with < FILE");
}

std::size_t bytes_in_pipe() {
  int bytes = 0;
  ioctl(STDIN_FILENO, FIONREAD, &bytes);
  return static_cast<std::size_t>(bytes);
}

bool has_writer() {
  pollfd input{STDIN_FILENO, 0, 0};
  poll(&input, 1, 0);
  return (input.revents & POLLHUP) == 0;
}

std::string take_from_pipe(int pipe, std::size_t count) {
  std::string bytes(count, '\0');
  if (read(pipe, bytes.data(), count) != std::ssize(bytes)) refuse_pipe("cannot be read");
  return bytes;
}

/// Leaves the bytes in the pipe.
std::string copy_from_pipe(std::size_t count, int capacity) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) refuse_pipe("cannot be copied");
  fcntl(ends[1], F_SETPIPE_SZ, capacity);
  tee(STDIN_FILENO, ends[1], count, SPLICE_F_NONBLOCK);
  close(ends[1]);
  std::string bytes = take_from_pipe(ends[0], count);
  close(ends[0]);
  return bytes;
}

}  // namespace

bool PipedInput::save_more() {
  const int capacity = fcntl(STDIN_FILENO, F_GETPIPE_SZ);
  if (capacity < 0) return false;  // no pipe
  const std::uint64_t before = saved_;
  for (Stopwatch pause; pause.seconds() < kLongestPause;) {
    const bool is_open = has_writer();
    const std::size_t waiting = bytes_in_pipe();
    if (taken_ + waiting <= saved_) {
      if (!is_open || saved_ == before) break;
      usleep(1000);
      continue;
    }
    // Short writes can fill a pipe at half its capacity, and the writer then needs room.
    const bool must_take = is_open && 4 * waiting > static_cast<std::size_t>(capacity);
    const std::string bytes =
        must_take ? take_from_pipe(STDIN_FILENO, waiting) : copy_from_pipe(waiting, capacity);
    const Descriptor file(file_, O_WRONLY | O_CREAT);
    if (pwrite(file.number, bytes.data(), waiting, static_cast<off_t>(taken_)) != std::ssize(bytes))
      refuse_pipe("cannot be saved");
    saved_ = taken_ + waiting;
    if (must_take) taken_ = saved_;
    if (saved_ > kMostPipedBytes) refuse_pipe("is over 1 GB");
    pause = Stopwatch();
  }
  return saved_ > before;
}

}  // namespace redscope

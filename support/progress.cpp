#include "support/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace redscope {
namespace {

std::atomic<bool> is_interrupted = false;

void handle_interruptions(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (signal == SIGHUP && before.sa_handler == SIG_IGN) continue;  // under nohup
    // A second Ctrl-C ends us at once. The others often come twice, and must not orphan a child.
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

Progress::Progress(std::string activity, bool is_shown)
    : activity_(std::move(activity)), is_shown_(is_shown && isatty(STDERR_FILENO) != 0) {
  handle_interruptions([](int) { is_interrupted = true; });
}

Progress::~Progress() {
  if (!is_interrupted) handle_interruptions(SIG_DFL);
  if (last_shown_ != start_) std::fputs("\r\033[K", stderr);
}

bool Progress::keep_going(double share_done) {
  const auto now = Clock::now();
  if (is_shown_ && now - last_shown_ > std::chrono::milliseconds(500)) {
    const double seconds = std::chrono::duration<double>(now - start_).count();
    fmt::print(stderr, "\r\033[K{}: {} (Ctrl-C keeps what is done)", activity_,
               share_done == 0 ? fmt::format("{:.0f} s so far", seconds)
                               : fmt::format("{:.0f}%, about {:.0f} s left", 100 * share_done,
                                             seconds * (1 - share_done) / share_done));
    last_shown_ = now;
  }
  return !is_interrupted;
}

}  // namespace redscope

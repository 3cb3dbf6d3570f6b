#include "support/batch.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <map>

#include "support/files.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMostBytes = 1 << 26;

class Running {
 public:
  Running(const std::vector<std::string>& command, const Variables& variables)
      : child_(command, {variables, {input_.number, output_.number, errors_.number}, true, true}) {}

  std::optional<Finished> poll(double time_limit) {
    const std::optional<int> status = child_.wait_for(0.001);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
    if (!status && time.count() < time_limit) return std::nullopt;
    child_.stop();
    return Finished{status, time.count(), read("output"), read("errors")};
  }

 private:
  [[nodiscard]] std::string read(const char* name) const {
    return fs::file_size(folder_.path / name) > kMostBytes ? "" : contents_of(folder_.path / name);
  }

  ScratchFolder folder_{fs::temp_directory_path()};
  Descriptor input_{"/dev/null", O_RDONLY};
  Descriptor output_{folder_.path / "output", O_WRONLY | O_CREAT};
  Descriptor errors_{folder_.path / "errors", O_WRONLY | O_CREAT};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ChildProcess child_;
};

}  // namespace

std::string Finished::ending() const {
  if (!status) return "no end within the time limit";
  if (*status > 128 && *status < 160) {
    return fmt::format("signal {} ({})", *status - 128, strsignal(*status - 128));
  }
  return fmt::format("exit status {}", *status);
}

bool Batch::run(const std::function<void(std::size_t, const Finished&)>& take,
                const std::function<bool(double)>& keep_going) const {
  std::map<std::size_t, Running> running;
  for (std::size_t next = 0; next < commands.size() || !running.empty();) {
    const auto done = static_cast<double>(next - running.size());
    if (!keep_going(done / static_cast<double>(commands.size()))) return false;
    for (; next < commands.size() && running.size() < at_once; ++next) {
      running.try_emplace(next, commands[next], variables);
    }
    for (auto one = running.begin(); one != running.end();) {
      const std::optional<Finished> finished = one->second.poll(seconds_each);
      if (finished) take(one->first, *finished);
      one = finished ? running.erase(one) : std::next(one);
    }
  }
  return true;
}

}  // namespace redscope

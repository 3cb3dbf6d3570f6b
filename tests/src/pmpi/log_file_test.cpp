#include "src/pmpi/saving/log_file.hpp"

#include <unistd.h>

#include <array>

#include "tests/catch.hpp"

namespace redscope::pmpi {
namespace {

TEST_CASE("a log's entries can be read while it is open, and only zeros follow them") {
  const ScratchFolder folder({std::filesystem::current_path()});
  const std::string path = folder.path / "log";
  LogFile log(path);
  std::string written;
  for (const std::size_t length : {8U, 65'528U, 9U, 200'001U, 777U, 70'000U}) {
    std::string entry(length, ' ');
    for (std::size_t i = 0; i < length; ++i) entry[i] = static_cast<char>(1 + (i + length) % 101);
    log.append(entry);
    written += entry;
    std::string read = contents_of(path);
    read.erase(read.find_last_not_of('\0') + 1);
    REQUIRE(std::ranges::equal(read, written));
  }
}

TEST_CASE("a log that must not be mapped is written") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  LogFile log("/proc/self/fd/" + std::to_string(ends[1]));
  log.append("first entry, ");
  log.append("second entry");
  std::array<char, 100> text{};
  CHECK(read(ends[0], text.data(), text.size() - 1) > 0);
  CHECK(std::string(text.data()) == "first entry, second entry");
  for (const int end : ends) close(end);
}

}  // namespace
}  // namespace redscope::pmpi

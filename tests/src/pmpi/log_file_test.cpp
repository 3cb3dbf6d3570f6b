#include "src/pmpi/saving/log_file.hpp"

#include "tests/catch.hpp"

namespace redscope::pmpi {
namespace {

TEST_CASE("a log can be read while it is open, and only zeros follow what was written") {
  const ScratchFolder folder({std::filesystem::current_path()});
  const std::string path = folder.path / "log";
  const bool has_words = GENERATE(false, true);
  LogFile log(path);
  std::string written;
  for (const std::size_t length : {8U, 65'528U, 9U, 200'001U, 777U, 70'000U}) {
    std::string entry(length, ' ');
    for (std::size_t i = 0; i < length; ++i) entry[i] = static_cast<char>(1 + (i + length) % 101);
    if (has_words) {
      log.append(0x2121212121212121, std::as_bytes(std::span(entry)));
      written += "!!!!!!!!";
    } else {
      log.append(std::as_bytes(std::span(entry)));
    }
    written += entry;
    std::string read = contents_of(path);
    read.erase(read.find_last_not_of('\0') + 1);
    REQUIRE(std::ranges::equal(read, written));
  }
  if (!has_words) return;
  log.rewind();
  log.append(0x3f3f3f3f3f3f3f3f, {});
  CHECK(contents_of(path).starts_with("????????" + written.substr(8)));
}

}  // namespace
}  // namespace redscope::pmpi

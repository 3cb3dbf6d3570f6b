#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "plots/pictures/pictures.hpp"
#include "plots/render.hpp"
#include "plots/wording.hpp"
#include "support/child_process.hpp"

namespace redscope {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Unlike a pipe, a nameless file can neither fill up and block nor raise SIGPIPE.
File memory_file(const std::string& contents = "") {
  File file(fdopen(memfd_create("gnuplot", MFD_CLOEXEC), "w+"), std::fclose);
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw UserError(
        fmt::format("cannot make a temporary file for gnuplot: {}", std::strerror(errno)));
  }
  return file;
}

std::string contents(const File& file) {
  std::fseek(file.get(), 0, SEEK_END);
  std::string bytes(static_cast<std::size_t>(std::max(0L, std::ftell(file.get()))), '\0');
  std::rewind(file.get());
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  return bytes;
}

/// gnuplot echoes the faulty command first, and names the cause last.
std::string last_line(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  text.erase(0, text.rfind('\n') + 1);
  text.erase(0, text.find_first_not_of(" \t"));
  return text.empty() ? "no message" : text;
}

}  // namespace

std::string run_gnuplot(const std::string& script) {
  const File input = memory_file(script);
  const File output = memory_file();
  const File messages = memory_file();
  int status = 0;
  try {
    // Default settings, so that a user's ~/.gnuplot does not change the picture.
    status = ChildProcess(
                 {"gnuplot", "--default-settings"},
                 {.streams = {fileno(input.get()), fileno(output.get()), fileno(messages.get())}})
                 .wait();
  } catch (const UserError&) {
    throw GnuplotMissing(
        "drawing needs gnuplot, which is not on the PATH; install it (Debian and Ubuntu: "
        "gnuplot-nox), or ask for a .gp or .csv file");
  }
  std::string picture = contents(output);
  if (status != 0 || picture.empty()) {
    throw UserError(
        fmt::format("gnuplot failed ({:.400}); it must be version 5.4 or later with Cairo, or ask "
                    "for a .gp or .csv file",
                    printable(last_line(contents(messages)))));
  }
  return picture;
}

}  // namespace redscope

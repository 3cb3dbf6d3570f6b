#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

fs::path make_folder(std::initializer_list<fs::path> parents) {
  for (const fs::path& parent : parents) {
    std::string name = parent / ".redscope-XXXXXX";
    if (mkdtemp(name.data()) != nullptr) return name;
  }
  throw UserError(
      fmt::format("cannot make a folder for the runs' output: {}", std::strerror(errno)));
}

}  // namespace

fs::path installed_file(const std::string& relative) {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

std::string contents_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

Descriptor::Descriptor(const std::string& path, int flags)
    : number(open(path.c_str(), flags | O_CLOEXEC, 0600)) {
  if (number < 0) throw UserError(fmt::format("cannot open {}: {}", path, std::strerror(errno)));
}

Descriptor::~Descriptor() { close(number); }

ScratchFolder::ScratchFolder(std::initializer_list<fs::path> parents)
    : path(make_folder(parents)) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

}  // namespace redscope

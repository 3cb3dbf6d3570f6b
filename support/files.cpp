#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

fs::path make_folder(std::initializer_list<fs::path> parents) {
  for (const fs::path& parent : parents) {
    std::string name = parent / (std::string(kOwnFilePrefix) + "XXXXXX");
    if (mkdtemp(name.data()) != nullptr) return name;
  }
  throw UserError(
      fmt::format("cannot make a folder for the runs' output: {}", std::strerror(errno)));
}

}  // namespace

fs::path installed_file(const std::string& relative) {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

std::string contents_of(const fs::path& path, std::uint64_t offset, std::uint64_t most) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file)
    throw UserError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  const auto size = static_cast<std::uint64_t>(file.tellg());
  std::string bytes(std::min(most, size - std::min(offset, size)), '\0');
  file.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  return bytes;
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

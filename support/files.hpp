#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

/// The files that launching a program takes.
namespace redscope {

/// A part of redscope, by its path below the prefix that holds the running program's bin/.
std::filesystem::path installed_file(const std::string& relative);

/// At most `most` bytes, from `offset` on. Throws a UserError if the file cannot be read.
std::string contents_of(const std::filesystem::path& path, std::uint64_t offset = 0,
                        std::uint64_t most = UINT64_MAX);

/// How the names of our own hidden files and folders start.
inline constexpr const char* kOwnFilePrefix = ".redscope-";

/// An open file, which no child inherits unless it is handed over.
class Descriptor {
 public:
  Descriptor(const std::string& path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  const int number;
};

/// A new folder in the first parent that can take one. It is removed with all that is in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::initializer_list<std::filesystem::path> parents);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path path;
};

}  // namespace redscope

#include "src/compiler/compiler_identity.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <fstream>
#include <optional>

#include "src/compiler/compiler_command.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"

namespace redscope {
namespace {

constexpr int kCouldNotRun = 126;  // and above, from a shell or env

/// What the compiler says to -v. Nothing if it cannot be run.
std::optional<std::string> self_description(const std::vector<std::string>& words,
                                            std::size_t compiler) {
  std::vector<std::string> command;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string option = words[i].substr(0, words[i].find('=') + 1);
    const bool picks_compiler = option == "-cc=" || option == "-cxx=" || option == "-fc=";  // MPICH
    if (i <= compiler || picks_compiler) command.push_back(words[i]);
  }
  command.emplace_back("-v");
  const ScratchFolder folder({std::filesystem::temp_directory_path(), "."});
  const Descriptor nothing("/dev/null", O_RDONLY);
  const Descriptor answer(folder.path / "answer", O_WRONLY | O_CREAT);
  ChildProcess asked(command, {{{"LC_ALL", "C"}}, {nothing.number, answer.number, answer.number}});
  if (asked.wait() >= kCouldNotRun) return std::nullopt;
  return contents_of(folder.path / "answer");
}

/// Empty for another compiler. Some of those name a GCC too, but not at the start of a line.
std::string gcc_version_in(const std::string& description) {
  constexpr std::string_view kStart = "\ngcc version ";
  const std::string text = "\n" + description;
  const std::size_t line = text.find(kStart);
  if (line == std::string::npos) return "";
  const std::size_t start = line + kStart.size();
  return text.substr(start, text.find_first_of(" \n", start) - start);
}

}  // namespace

std::string why_plugin_does_not_fit(const std::vector<std::string>& words, std::size_t compiler,
                                    const std::filesystem::path& plugin,
                                    const std::filesystem::path& sources) {
  const std::optional<std::string> description = self_description(words, compiler);
  if (!description) return "";
  std::string wanted;
  std::ifstream(std::filesystem::path(plugin).replace_extension(".version")) >> wanted;
  const std::string found = gcc_version_in(*description);
  if (found.empty()) {
    const bool is_clang = description->find("clang version") != std::string::npos;
    return fmt::format(
        "{} is {}not GCC, so it cannot load redscope's plugin. Use gcc, g++ or gfortran{}. An MPI "
        "wrapper takes them from OMPI_CC=gcc, OMPI_CXX=g++ and OMPI_FC=gfortran, or from "
        "MPICH_CC, MPICH_CXX and MPICH_FC",
        words[compiler], is_clang ? "Clang, " : "", wanted.empty() ? "" : " " + wanted);
  }
  if (wanted.empty() || found == wanted) return "";
  return fmt::format(
      "{0} is GCC {1}, but the plugin was built for GCC {2}. Use that one (with an MPI wrapper, by "
      "OMPI_CC, MPICH_CC and the like), or build the plugin for GCC {1}: {3}",
      words[compiler], found, wanted, how_to_build_plugin(sources));
}

std::string how_to_build_plugin(const std::filesystem::path& sources) {
  const bool needs_quotes = sources.string().find(' ') != std::string::npos;
  return fmt::format(
      "run CXX=ITS_G++ cmake -S {0}{1}{0} -B DIR && cmake --build DIR, and pass --plugin DIR/{2}",
      needs_quotes ? "'" : "", sources.string(), kPluginFile);
}

}  // namespace redscope

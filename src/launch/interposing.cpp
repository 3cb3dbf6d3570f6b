#include "src/launch/interposing.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <cstdlib>
#include <filesystem>

#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

std::string before_existing(const char* variable, const std::string& ours) {
  const char* const existing = std::getenv(variable);
  return existing == nullptr || *existing == '\0' ? ours : ours + ":" + existing;
}

void add_preload(Variables& variables) {
  const fs::path library = installed_file("lib/libredscope_pmpi.so");
  if (!fs::exists(library))
    throw UserError(fmt::format("the interposer is missing from {}", library.string()));
  // LD_PRELOAD breaks at spaces, and LD_LIBRARY_PATH does not.
  const bool has_space = library.string().find(' ') != std::string::npos;
  if (has_space)
    variables["LD_LIBRARY_PATH"] = before_existing("LD_LIBRARY_PATH", library.parent_path());
  variables["LD_PRELOAD"] = before_existing("LD_PRELOAD", has_space ? library.filename() : library);
}

}  // namespace

InterposedCommand::InterposedCommand(std::vector<std::string> command,
                                     const InterposerSettings& settings, Variables more)
    : words(std::move(command)), variables(settings.variables()) {
  if (words.empty()) throw UserError("give the command to run after --");
  variables.merge(more);
  add_preload(variables);
#ifdef OPEN_MPI  // its launcher passes on to other nodes only the variables that it is told to
  const std::string launcher = fs::path(words[0]).stem();
  if (launcher != "mpirun" && launcher != "mpiexec") return;
  for (const auto& variable : variables) words.insert(words.begin() + 1, {"-x", variable.first});
#endif
}

}  // namespace redscope

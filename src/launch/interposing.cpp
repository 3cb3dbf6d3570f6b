#include "src/launch/interposing.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <cstdlib>
#include <filesystem>

#include "src/launch/carried_variables.hpp"
#include "src/launch/guard/protocol.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

std::string before_existing(const char* variable, const std::string& ours) {
  const char* const existing = std::getenv(variable);
  return existing == nullptr || *existing == '\0' ? ours : ours + ":" + existing;
}

/// LD_PRELOAD breaks at spaces, and LD_LIBRARY_PATH does not.
bool needs_library_path() { return contains(installed_file("lib").string(), ' '); }

/// As LD_PRELOAD can name it.
std::string own_library(const std::string& name) {
  const fs::path library = installed_file("lib/" + name);
  if (!fs::exists(library))
    throw UserError(fmt::format("a part of redscope is missing: {}", library.string()));
  return needs_library_path() ? name : library.string();
}

std::string interposer_library() { return own_library("libredscope_pmpi.so"); }

Variables variables_of(const InterposerSettings& settings) {
  Variables variables = settings.variables();
  if (const char* const seconds = std::getenv(kStartSecondsVariable))
    variables[kStartSecondsVariable] = seconds;
  return variables;
}

#ifdef OPEN_MPI
/// Has any mpirun that the command may start take the variables to all its ranks. The launchers of
/// other libraries, and srun, pass on the whole environment.
void carry_to_other_nodes(Variables& variables) {
  const std::string starter = installed_file("lib/redscope/start-rank");
  // Open MPI breaks an agent's name at spaces, and hands it to a remote shell.
  if (starter.find_first_of(" \t\n\"'`\\$&;|<>()") != std::string::npos) return;
  for (const auto& [name, value] : Variables(variables))
    variables[std::string(kCarriedPrefix) + name] = value;
  for (const char* agent : {"OMPI_MCA_orte_fork_agent", "PRTE_MCA_odls_base_exec_agent"}) {  // 4, 5
    const char* const own = std::getenv(agent);
    variables[agent] = own == nullptr || *own == '\0' ? starter : own + (" " + starter);
  }
}
#endif

/// The last step: every process, on every node, gets these libraries and the variables.
void preload(const std::string& libraries, Variables& variables) {
  if (needs_library_path())
    variables["LD_LIBRARY_PATH"] = before_existing("LD_LIBRARY_PATH", installed_file("lib"));
  variables["LD_PRELOAD"] = before_existing("LD_PRELOAD", libraries);
  // For a program whose own __asan_default_options hides that of sanitizer_options.cpp.
  variables["ASAN_OPTIONS"] = before_existing("ASAN_OPTIONS", "verify_asan_link_order=0");
#ifdef OPEN_MPI
  carry_to_other_nodes(variables);
#endif
}

}  // namespace

InterposedCommand::InterposedCommand(std::vector<std::string> command,
                                     const InterposerSettings& settings, Variables more)
    : words(std::move(command)), variables(variables_of(settings)) {
  if (words.empty()) throw UserError("give the command to run after --");
  variables.merge(more);
  preload(interposer_library(), variables);
}

std::string guard_library() { return own_library("libredscope_guard.so"); }

GuardedCommand::GuardedCommand(std::vector<std::string> command,
                               const std::optional<InterposerSettings>& settings,
                               const std::string& run_folder, const std::string& home,
                               Variables more)
    : words(std::move(command)), variables(settings ? variables_of(*settings) : Variables()) {
  // So that the guard is there when the first program starts, and can see whether that takes it.
  words.insert(words.begin(), installed_file("lib/redscope/start-rank"));
  variables.merge(more);
  variables[guard::kFolderVariable] = run_folder;
  // No run would find the caches of the one before, and they are no output.
  variables["PYTHONDONTWRITEBYTECODE"] = "1";
  preload(settings ? interposer_library() + ":" + guard_library() : guard_library(), variables);
  variables["PWD"] = home;
}

}  // namespace redscope

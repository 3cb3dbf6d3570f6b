#include "src/launch/interposing.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <cstdlib>
#include <filesystem>

#include "src/launch/carried_variables.hpp"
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

}  // namespace

InterposedCommand::InterposedCommand(std::vector<std::string> command,
                                     const InterposerSettings& settings, Variables more)
    : words(std::move(command)), variables(settings.variables()) {
  if (words.empty()) throw UserError("give the command to run after --");
  variables.merge(more);
  add_preload(variables);
  if (const char* const seconds = std::getenv(kStartSecondsVariable))
    variables[kStartSecondsVariable] = seconds;
#ifdef OPEN_MPI
  carry_to_other_nodes(variables);
#endif
}

}  // namespace redscope

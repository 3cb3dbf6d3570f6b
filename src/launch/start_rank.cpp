// Open MPI starts each rank through this program, which sets the carried variables and becomes the
// rank. A run under the guard starts through it too.

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "src/launch/carried_variables.hpp"
#include "support/launcher_cores.hpp"

namespace {

/// A value that the rank already has stands. But its own preloads must not push out ours.
void restore(const std::string& name, const std::string& carried) {
  const char* const own = std::getenv(name.c_str());
  if (own == nullptr) {
    setenv(name.c_str(), carried.c_str(), 1);
  } else if (name == "LD_PRELOAD") {
    std::string missing;
    for (std::size_t start = 0, end = 0; start < carried.size(); start = end + 1) {
      end = std::min(carried.find(':', start), carried.size());
      const std::string library = carried.substr(start, end - start);
      if (library.find("libredscope_") != std::string::npos && !std::strstr(own, library.c_str()))
        missing += library + ":";
    }
    setenv(name.c_str(), (missing + own).c_str(), 1);
  }
}

/// Libraries start a thread for each core that they may use, and results depend on that count. So
/// it stays what the binding made it.
void unbind() {
  const unsigned bound = redscope::bound_cores();
  redscope::take_cores_of_launcher();
  if (redscope::bound_cores() > bound) setenv("OMP_NUM_THREADS", std::to_string(bound).c_str(), 0);
}

}  // namespace

int main(int argc, char** argv) {
  using redscope::kCarriedPrefix;
  if (argc < 2) {
    std::fputs("redscope: give the program to start\n", stderr);
    return 2;
  }
  std::vector<std::string> carried;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with(kCarriedPrefix))
      carried.emplace_back(*entry + kCarriedPrefix.size());
  }
  for (const std::string& entry : carried)
    restore(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
  if (std::getenv(redscope::kSharesCoresVariable) != nullptr) unbind();
  execvp(argv[1], argv + 1);
  if (errno == ENOENT || errno == EACCES) execv(argv[1], argv + 1);  // mpirun looks here too
  std::perror((std::string("redscope: cannot run ") + argv[1]).c_str());
  return 2;
}

// observe, perturb and fix: each sets the interposer's variables, and becomes the user's program.

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "analysis/trees/reducer_file.hpp"
#include "plots/wording.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/interposing.hpp"
#include "src/launch/named_files.hpp"
#include "src/launch/start_signs.hpp"
#include "src/program/output.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

bool is_running(pid_t process) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status);
  return !status.empty() && status.substr(status.rfind(')'), 3) != ") Z";
}

/// Empty if the folder cannot take one.
std::string new_start_sign(const std::filesystem::path& folder) {
  std::string sign = folder / fmt::format("{}start-XXXXXX", kOwnFilePrefix);
  const bool is_made = folder.is_absolute() && sign.find(':') == std::string::npos &&
                       close(mkstemp(sign.data())) == 0;
  return is_made ? sign : "";
}

/// Ranks on other nodes may share the current folder or the user's home, but seldom the temporary
/// folder.
std::string new_start_signs() {
  namespace fs = std::filesystem;
  std::error_code ignored;
  std::vector signs{new_start_sign(fs::current_path(ignored))};
  if (const char* const home = std::getenv("HOME")) {
    const fs::path cache = fs::path(home) / ".cache";
    signs.push_back(new_start_sign(fs::is_directory(cache, ignored) ? cache : home));
  }
  std::erase(signs, "");
  return signs.empty() ? new_start_sign(fs::temp_directory_path(ignored)) : joined(signs, ":");
}

/// MPICH's launcher ends a job when a rank's socket closes, but fails to if it has collected that
/// rank before. So the watcher must not hold the socket open, and it keeps only standard error.
void close_inherited_files() {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
    numbers.push_back(std::stoi(entry.path().filename()));
  for (const int number : numbers) {
    if (number != STDERR_FILENO) close(number);
  }
}

/// Leaves a process behind that speaks up if this one ends before the interposer has removed one of
/// the files whose names are returned. The program can then have this process, with its signals and
/// its status, to itself; a second fork keeps the watcher from being its child.
std::string watch_for_start() {
  std::string signs = new_start_signs();
  if (signs.empty()) return signs;
  const pid_t program = getpid();
  const pid_t middle = fork();
  if (middle != 0) {
    waitpid(middle, nullptr, 0);
    return signs;
  }
  close_inherited_files();
  if (fork() != 0) _exit(0);
  for (const int ending : {SIGHUP, SIGINT, SIGTERM}) std::signal(ending, SIG_IGN);  // to tidy up
  constexpr std::uint64_t kNapsPerLook = 100;  // spares a shared file system while a job is queued
  const auto is_gone = [](const std::string& sign) { return access(sign.c_str(), F_OK) != 0; };
  for (std::uint64_t naps = 1; is_running(program); ++naps) {
    if (naps % kNapsPerLook == 0 && std::ranges::any_of(start_signs_in(signs), is_gone)) break;
    usleep(3000);
  }
  if (remove_start_signs(signs)) {
    tell(fmt::format(
        "nothing was intercepted on this node, or on any that shares this folder or your home. {}",
        kWhyNothingIntercepted));
  }
  _exit(0);
}

struct Launch {
  InterposerSettings settings;
  std::string rounding;
  Output output;
  std::vector<std::string> command;

  Status run(const Job& job) {
    if (!rounding.empty())
      settings.rounding = find_named(all_values<RoundingMode>(), rounding, "rounding mode");
    settings.check_flip();
    site_ids(settings.sites);
    site_ids(settings.fixed_sites);
    reducer_from(settings.chosen_reducer());
    reducer_from(settings.elsewhere);
    if (job.is_first()) {
      Output{.json = "", .pictures = output.pictures, .look = output.look}.check();
      std::vector<std::string> inputs = paths_named_in(command);
      inputs.insert(inputs.end(), {settings.reducer, settings.elsewhere});
      output.check_beside_program(inputs);
    }
    settings.json = output.json;
    settings.pictures = output.pictures;
    // An empty variable counts as none, so an empty title travels as a blank.
    if (const auto& title = output.look.title) settings.title = title->empty() ? " " : *title;
    if (output.look.size) settings.size = output.look.size->text;
    Variables sign;
    if (job.is_first()) sign[kStartSignVariable] = watch_for_start();
    try {
      const InterposedCommand interposed(command, settings, sign);
      become(interposed.words, interposed.variables);
    } catch (const UserError&) {
      remove_start_signs(sign[kStartSignVariable]);
      throw;
    }
  }
};

Command launch_command(CommandLine options, Mode mode, const std::string& examples) {
  const auto launch = std::make_shared<Launch>();
  InterposerSettings& settings = launch->settings;
  settings.mode = mode;
  options.rest("PROGRAM", launch->command, "The program and its arguments, after --");
  if (mode == Mode::perturb) {
    options.text("--reducer R", settings.reducer,
                 "rora (default), another reducer, or a revealed file");
    options.count("--seed S", settings.seed, {}, "Picks the trees (default: 1)");
    options.flag("--one-tree", settings.keeps_one_tree,
                 "One tree for the run, not one for each call");
    options.list("--fix-sites ID,...", settings.fixed_sites, "Make these sites exact instead");
    options.text("--flip WHAT", settings.flip, "Flip one bit of an operand or of a result");
    options.count("--flip-call N", settings.flip_call, {1},
                  "In which call at the chosen sites (default: 1)");
    options.count("--flip-bit B", settings.flip_bit, {0, kAnyBit - 1},
                  "(default: by the seed, like the rank and the element)");
    options.needs("--flip", {"--flip-call", "--flip-bit"});
  }
  if (mode == Mode::observe) {
    options.count("--trace-from N", settings.trace_from, {0, kDigestMask},
                  "The first call that diff can name (default: 0)");
    options.count("--trace-calls N", settings.trace_calls, {0, kMostTracedCalls},
                  "How many it can name (default: 20000)");
  } else {
    options.list("--sites ID,...", settings.sites,
                 "Only at these sites, as observe or blame names them");
    options.text("--elsewhere R", settings.elsewhere,
                 "The reducer at other sites (default: native)");
    options.flag("--traced", settings.is_traced, "Measure and trace the sums, as observe does");
  }
  options.text("--rounding MODE", launch->rounding,
               "Round up, down or toward zero (default: nearest)");
  options.count("--rounding-after N", settings.rounding_after, {},
                "Only after this many reductions over all ranks (default: from the start)");
  options.count("--clock-tick NS", settings.clock_tick, {},
                "Give the program a clock that advances by about this much at each reading");
  options.count("--clock-date K", settings.clock_date, {},
                "Which date that clock starts at (default: 0)");
  options.flag("--one-thread", settings.has_one_thread, "Give OpenMP and BLAS one thread");
  options.text("--record-arrivals FOLDER", settings.record_arrivals,
               "Save the order in which messages arrive");
  options.text("--replay-arrivals FOLDER", settings.replay_arrivals, "Take messages in that order");
  options.excludes("--record-arrivals", {"--replay-arrivals"});
  options.count("--depth N", settings.depth, {1, kMostFrames},
                "Frames that tell sites apart (default: 32)");
  launch->output.declare(options);
  options.flag("--quiet", settings.is_quiet,
               "Print no report; a result that is only saved has no names yet");
  options.examples(examples);
  return [launch](const Job& job) { return launch->run(job); };
}

}  // namespace

Command observe_command(CommandLine options) {
  return launch_command(std::move(options), Mode::observe,
                        "  mpirun -np 4 redscope observe --plot sites.html -- ./app ARGS\n"
                        "  redscope sample redscope-observe.json");
}

Command perturb_command(CommandLine options) {
  return launch_command(std::move(options), Mode::perturb,
                        "  mpirun -np 4 redscope perturb --seed 7 -- ./app ARGS");
}

Command fix_command(CommandLine options) {
  return launch_command(std::move(options), Mode::fix, "  mpirun -np 4 redscope fix -- ./app ARGS");
}

}  // namespace redscope

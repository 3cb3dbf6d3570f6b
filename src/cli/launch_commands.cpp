// observe, perturb and fix: each sets the interposer's variables, and becomes the user's program.

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "analysis/trees/reducer_file.hpp"
#include "src/cli/commands.hpp"
#include "src/launch/interposing.hpp"
#include "src/launch/named_files.hpp"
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

/// In the current folder if it can be, since ranks on other nodes have a temporary one of their
/// own.
std::string new_start_sign() {
  std::error_code ignored;
  for (const auto& folder :
       {std::filesystem::current_path(ignored), std::filesystem::temp_directory_path(ignored)}) {
    std::string sign = folder / fmt::format("{}start-XXXXXX", kOwnFilePrefix);
    if (close(mkstemp(sign.data())) == 0) return sign;
  }
  return "";
}

/// Leaves a process behind that speaks up if this one ends before the interposer has removed the
/// file whose name is returned. The program can then have this process, with its signals and its
/// status, to itself; a second fork keeps the watcher from being its child.
std::string watch_for_start() {
  std::string sign = new_start_sign();
  const pid_t program = getpid();
  const pid_t middle = fork();
  if (middle != 0) {
    waitpid(middle, nullptr, 0);
    return sign;
  }
  if (fork() != 0) _exit(0);
  for (const int ending : {SIGHUP, SIGINT, SIGTERM}) std::signal(ending, SIG_IGN);  // to tidy up
  constexpr std::uint64_t kNapsPerLook = 100;  // spares a shared file system while a job is queued
  for (std::uint64_t naps = 1; is_running(program); ++naps) {
    if (naps % kNapsPerLook == 0 && access(sign.c_str(), F_OK) != 0) break;
    usleep(3000);
  }
  if (unlink(sign.c_str()) == 0)
    tell(fmt::format("nothing was intercepted. {}", kWhyNothingIntercepted));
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
      unlink(sign[kStartSignVariable].c_str());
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

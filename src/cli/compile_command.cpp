// compile: runs the user's compiler with the plugin, and links what a rebuilt program needs.

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "src/cli/commands.hpp"
#include "src/compiler/compiler_command.hpp"
#include "src/compiler/compiler_identity.hpp"
#include "src/compiler/loop_runtime/schedule.hpp"
#include "support/child_process.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

std::filesystem::path plugin_sources() {
  return installed_file("share/redscope/src/compiler/plugin");
}

std::filesystem::path find_plugin(std::string named) {
  const char* const variable = std::getenv("REDSCOPE_PLUGIN");
  if (named.empty() && variable != nullptr) named = variable;
  std::filesystem::path plugin = named.empty() ? installed_file("lib/redscope") / kPluginFile
                                               : std::filesystem::absolute(named);
  if (plugin.filename() != kPluginFile)
    throw UserError(fmt::format("the plugin must be a file named {}, not {}", kPluginFile, named));
  if (std::filesystem::exists(plugin)) return plugin;
  throw UserError(fmt::format(
      "the plugin {} is missing. {}build it for your GCC: {}", plugin.string(),
      named.empty() ? "redscope was built without GCC's plugin headers. Install gcc-N-plugin-dev "
                      "for your GCC N and rebuild redscope, or with those headers "
                    : "Correct the path, or ",
      how_to_build_plugin(plugin_sources())));
}

void check_knobs(const std::string& text) {
  try {
    const Knobs knobs = loops::checked_knobs(text);
    for (const auto& [name, value] : knobs.all()) {
      if (loops::KnobName(name).loop.empty() || name.find('/') != std::string::npos)
        throw std::invalid_argument("a loop is FILE:LINE, without a folder, and not " + name);
    }
  } catch (const std::invalid_argument& fault) {
    throw UserError(fmt::format("--knobs: {}", fault.what()));
  }
}

/// ccache sees neither the options in the environment nor the plugin, and would return stale
/// objects. If its call of the preprocessor fails, it stores nothing and becomes the compiler, so
/// a build goes on. Only in its depend mode does the user see this message.
void refuse_ccache_as_caller() {
  std::error_code ignored;
  const auto caller =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", getppid()), ignored);
  if (caller.filename() == "ccache")
    throw UserError(
        "ccache cannot see redscope's options; write redscope compile -- ccache COMPILER");
}

struct Compilation {
  CompileOptions options;
  std::string plugin;
  std::vector<std::string> words;

  /// The status is the compiler's own.
  Status run() {
    if (words.empty()) throw UserError("give the compiler and its arguments after --");
    const CompilerArguments arguments(words);
    if (arguments.is_query()) become(words, {});
    refuse_ccache_as_caller();
    check_knobs(options.baked_knobs);
    options.plugin = find_plugin(plugin);
    options.libraries = installed_file("lib");
    const std::vector<std::string> command = compiler_command(words, arguments, options);
    const std::string note = overridden_flags_note(arguments);
    if (!note.empty() && options.makes_sums_exact()) tell(note);
    const int status = ChildProcess(command, {}).wait();
    if (status != 0) {
      const std::string cause =
          why_plugin_does_not_fit(words, arguments.compiler, options.plugin, plugin_sources());
      if (!cause.empty()) tell(cause);
    }
    return static_cast<Status>(status);
  }
};

}  // namespace

std::vector<std::string> spelled_out(std::vector<std::string> words) {
  constexpr std::string_view kStart = "redscope-";
  const std::string name = std::filesystem::path(words.at(0)).filename();
  std::error_code ignored;
  // The program's own file may have been renamed, as to redscope-0.1.
  if (!name.starts_with(kStart) ||
      name == std::filesystem::read_symlink("/proc/self/exe", ignored).filename())
    return words;
  words[0] = name.substr(kStart.size());
  const char* const variable = std::getenv("REDSCOPE_COMPILE_OPTIONS");
  std::istringstream options(variable != nullptr ? variable : "");
  std::vector<std::string> full = words_in(options);
  full.insert(full.begin(), {"redscope", "compile"});
  full.emplace_back("--");
  full.insert(full.end(), words.begin(), words.end());
  return full;
}

Command compile_command(CommandLine options) {
  const auto given = std::make_shared<Compilation>();
  options.rest("COMPILER", given->words,
               "gcc, g++, gfortran or an MPI wrapper of one, and its arguments, after --");
  options.flag("--list", given->options.lists_sums,
               "List each sum or loop, and what was done with it");
  options.texts(
      "--include GLOB", given->options.included,
      "In these files or functions, or at FILE:LINE, make the sums independent of their order, "
      "and let the program see the rounded totals");
  options.texts(
      "--exclude GLOB", given->options.excluded,
      "In these files or functions, or at FILE:LINE, leave the sums, loops or statements alone");
  options.flag(
      "--trace", given->options.traces,
      "Let redscope explain name the statement at which two runs part, and leave sums alone");
  options.flag("--perforate", given->options.perforates,
               "Make loops tunable by redscope-approx tune, and leave sums alone");
  options.text("--knobs TEXT", given->options.baked_knobs,
               "With --perforate: bake in the knobs that the tuner chose");
  options.needs("--perforate", {"--knobs"});
  options.excludes("--perforate", {"--include"});
  options.excludes("--trace", {"--include", "--perforate", "--list"});
  options.text("--plugin FILE", given->plugin,
               "A redscope_gcc.so for another GCC (default: $REDSCOPE_PLUGIN, or redscope's own)");
  options.examples(
      "  redscope compile -- mpicc -O2 app.c -o app\n"
      "  redscope compile --trace -- mpif90 -O2 -g app.f90 -o app\n"
      "  redscope compile --perforate -- cc -O2 app.c -o app\n"
      "  make CC=redscope-mpicc FC=redscope-mpif90\n"
      "  REDSCOPE_COMPILE_OPTIONS=--list make CXX=redscope-g++");
  return [given](const Job&) { return given->run(); };
}

}  // namespace redscope

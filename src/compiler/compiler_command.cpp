#include "src/compiler/compiler_command.hpp"

#include <algorithm>

#include "support/user_error.hpp"

namespace redscope {
namespace {

using CommandWords = std::vector<std::string>;

/// Every object that the plugin rebuilds refers to this hidden symbol, and only our links define
/// it. Any other link fails, and the linker's message is the remedy.
constexpr const char* kLinkSymbol = "put_redscope_compile_before_the_link_command_too";

/// GCC 12 cuts a plugin's argument short by one character for each = in its value. So that one is
/// spelled as the class that lacks all other visible characters.
std::string without_equals_signs(const std::string& glob) {
  std::string spelled;
  for (const char c : glob) spelled += c == '=' ? "[! -<>-~]" : std::string(1, c);
  return spelled;
}

void add_plugin(CommandWords& words, const CompileOptions& options) {
  const std::string argument = "-fplugin-arg-redscope_gcc-";
  words.push_back("-fplugin=" + options.plugin.string());
  if (options.lists_sums) words.push_back(argument + "list");
  if (options.traces) words.push_back(argument + "trace");
  if (options.perforates) {
    std::string knobs = options.baked_knobs;
    std::ranges::replace(knobs, '=', '/');  // for the same reason
    words.push_back(argument + "perforate" + (knobs.empty() ? "" : "=") + knobs);
  }
  for (const std::string& glob : options.included)
    words.push_back(argument + "include=" += without_equals_signs(glob));
  for (const std::string& glob : options.excluded)
    words.push_back(argument + "exclude=" += without_equals_signs(glob));
}

/// Always all of them, since a wrapper may add -ffast-math unseen. But for the first, they are
/// GCC's defaults. Unsafe optimizations include vector forms of sin and exp, whose bits differ from
/// those in a loop's scalar remainder.
void add_float_flags(CommandWords& words, const CompilerArguments& arguments) {
  words.insert(words.end(),
               {"-ffp-contract=off", "-fno-unsafe-math-optimizations", "-fno-associative-math",
                "-fno-reciprocal-math", "-fno-finite-math-only", "-fsigned-zeros"});
  // The second flag has turned it back on.
  if (arguments.has_no_trapping_math) words.emplace_back("-fno-trapping-math");
}

/// With -flto the plugin's passes would wait for the link, and a plain link would skip them.
void turn_off_lto(CommandWords& words, const CompilerArguments& arguments) {
  // On a link, -fno-lto would also refuse the LTO objects of libraries that were not rebuilt.
  if (!arguments.links()) words.emplace_back("-fno-lto");
  std::erase_if(
      words, [](const std::string& word) { return word == "-flto" || word.starts_with("-flto="); });
}

CommandWords shared_library(const std::string& name, bool is_always_needed) {
  return {is_always_needed ? "-Wl,--push-state,-Bdynamic,--no-as-needed"
                           : "-Wl,--push-state,-Bdynamic,--as-needed",
          "-l" + name, "-Wl,--pop-state"};
}

void add_libraries(CommandWords& words, const CompilerArguments& arguments,
                   const CompileOptions& options) {
  const std::string folder = options.libraries;
  const auto insert = [&](std::size_t place, const CommandWords& more) {
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(place), more.begin(), more.end());
  };
  // It has the interposer without its wrappers of the C library, which every program would need.
  insert(words.size(), {"-L" + folder + "/redscope"});
  // -Wl would split the folder at a comma.
  insert(words.size(), {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder});
#ifdef __SANITIZE_ADDRESS__  // then our libraries need its runtime, ahead of the C library
  insert(words.size(), shared_library("asan", true));
#endif
  if (options.traces) return insert(words.size(), shared_library("redscope_trace", true));
  // A tunable program tells the tuner of itself even if it has no loop.
  if (options.perforates)
    return insert(words.size(), shared_library("redscope_loops", options.baked_knobs.empty()));
  insert(words.size(), shared_library("redscope_compile", true));
  insert(words.size(), {std::string("-Wl,--defsym=") + kLinkSymbol + "=0"});
  // A wrapper puts the MPI library last. For one that is not known by its name, such as Cray's cc,
  // the linker finds out whether the program calls MPI.
  const bool uses_mpi = arguments.is_mpi_wrapper || arguments.first_mpi_library;
  insert(arguments.first_mpi_library.value_or(words.size()),
         shared_library("redscope_pmpi", uses_mpi));
}

}  // namespace

std::vector<std::string> compiler_command(std::vector<std::string> words,
                                          const CompilerArguments& arguments,
                                          const CompileOptions& options) {
  if (arguments.is_query()) return words;
  if (arguments.links() && arguments.is_static) {
    throw UserError(
        "a rebuilt program needs redscope's shared libraries; link it without -static. "
        "-Wl,-Bstatic still links single libraries statically");
  }
  add_plugin(words, options);
  if (options.makes_sums_exact()) add_float_flags(words, arguments);
  if (arguments.links()) add_libraries(words, arguments, options);
  turn_off_lto(words, arguments);  // last, since it moves words from their places
  return words;
}

std::string overridden_flags_note(const CompilerArguments& arguments) {
  if (arguments.is_query() || arguments.unsafe_flags.empty()) return "";
  std::string note = "despite";
  for (const std::string& flag : arguments.unsafe_flags) note += " " + flag;
  return note +
         ", contraction, reassociation, reciprocals, finite-only math and unsigned zeros are off, "
         "as they would undo exact sums";
}

}  // namespace redscope

#include "src/compiler/compiler_arguments.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string_view>
#include <utility>

namespace redscope {
namespace {

// Lists of words, with a space between them.
constexpr std::string_view kLaunchers = "env ccache sccache distcc icecc nice time";
constexpr std::string_view kLauncherOptionsWithValue = "-u --unset -C --chdir -n";
constexpr std::string_view kOptionsWithValue =
    "-o -x -l -I -L -D -U -A -B -J -T -e -u -z -MF -MT -MQ -include -imacros -isystem -iquote "
    "-idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib -Xlinker -Xassembler "
    "-Xpreprocessor -aux-info -dumpbase -dumpbase-ext -dumpdir -specs -wrapper --param --sysroot "
    "-fintrinsic-modules-path";
constexpr std::string_view kEarlyStops = "-c -S -E -M -MM -fsyntax-only -r";
constexpr std::string_view kQueries =
    "--version --help --target-help -dumpversion -dumpfullversion -dumpmachine -dumpspecs "
    "-compile_info -compile-info -link_info -link-info";
constexpr std::string_view kUnsafeFlags =
    "-ffast-math -Ofast -funsafe-math-optimizations -fassociative-math -freciprocal-math "
    "-ffinite-math-only -fno-signed-zeros -ffp-contract=fast -ffp-contract=on";
constexpr std::string_view kHeaderSuffixes = ".h .hh .H .hp .hxx .hpp .HPP .h++ .tcc";
/// By their whole names, since serial programs have libraries such as mpi_stubs.
constexpr std::string_view kMpiLibraries =
    "mpi mpi_cxx mpi_mpifh mpi_usempi mpi_usempif08 mpi_usempi_ignore_tkr mpich mpichcxx mpichfort "
    "mpicxx mpifort";
constexpr int kDeepestResponseFile = 16;  // one may name itself

bool is_listed(std::string_view list, std::string_view word) {
  for (std::size_t at = 0, end = 0; at < list.size(); at = end + 1) {
    end = std::min(list.find(' ', at), list.size());
    if (list.substr(at, end - at) == word) return true;
  }
  return false;
}

std::string last_name_in(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::size_t place_of_compiler(const std::vector<std::string>& words) {
  std::size_t place = 0;
  while (place < words.size() && is_listed(kLaunchers, last_name_in(words[place]))) {
    for (++place; place < words.size(); ++place) {
      const std::string& word = words[place];
      if (!word.starts_with('-') && word.find('=') >= word.find('/')) break;
      if (is_listed(kLauncherOptionsWithValue, word)) ++place;
    }
  }
  return std::min(place, words.size() - 1);
}

/// An argument, and the place of the word that brought it.
using PlacedArgument = std::pair<std::string, std::size_t>;

void expand_into(std::vector<PlacedArgument>& arguments, const std::string& word, std::size_t place,
                 int depth = 0) {
  std::error_code ignored;
  // Reading a pipe would leave the compiler nothing.
  if (!word.starts_with('@') || depth == kDeepestResponseFile ||
      !std::filesystem::is_regular_file(word.substr(1), ignored)) {
    arguments.emplace_back(word, place);
    return;
  }
  std::ifstream file(word.substr(1));
  for (const std::string& inner : words_in(file)) expand_into(arguments, inner, place, depth + 1);
}

/// Takes -lmpi, -l:libmpi.so.40, /usr/lib/libmpi.so, or -Wl, with any of them.
bool names_mpi_library(const std::string& word) {
  if (word.starts_with("-Wl,")) {
    std::istringstream parts(word.substr(4));
    for (std::string part; std::getline(parts, part, ',');) {
      if (names_mpi_library(part)) return true;
    }
  }
  if (word.starts_with("-l:")) return names_mpi_library(word.substr(3));
  if (word.starts_with('-'))
    return word.starts_with("-l") && is_listed(kMpiLibraries, word.substr(2));
  const std::string file = last_name_in(word);
  const std::size_t suffix = file.find(".so");
  return file.starts_with("lib") && suffix != std::string::npos &&
         is_listed(kMpiLibraries, file.substr(3, suffix - 3));
}

bool is_query_flag(const std::string& word) {
  const std::string name = word.substr(word.starts_with("--") ? 1 : 0);
  return is_listed(kQueries, word) || word.starts_with("--help=") || name.starts_with("-print-") ||
         name == "-show" || name.starts_with("-showme") || name.starts_with("-show-");
}

void note_flag(CompilerArguments& found, const std::string& flag) {
  found.asks_only |= is_query_flag(flag);
  found.stops_early |= is_listed(kEarlyStops, flag);
  found.is_static |= is_listed("-static --static -static-pie", flag);
  found.has_input |= flag.starts_with("-l");
  if (is_listed("-ftrapping-math -fno-trapping-math", flag))
    found.has_no_trapping_math = flag == "-fno-trapping-math";
  if (is_listed(kUnsafeFlags, flag) && std::ranges::count(found.unsafe_flags, flag) == 0)
    found.unsafe_flags.push_back(flag);
}

/// `language` is that of the last -x.
bool is_header(const std::string& file, const std::string& language) {
  return language == "none"
             ? is_listed(kHeaderSuffixes, std::filesystem::path(file).extension().string())
             : language.ends_with("-header");
}

}  // namespace

std::vector<std::string> words_in(std::istream& text) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (char c = 0; text.get(c);) {
    if (c == '\\') {
      if (text.get(c)) words.back() += c;
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

CompilerArguments::CompilerArguments(const std::vector<std::string>& words)
    : compiler(place_of_compiler(words)),
      is_mpi_wrapper(last_name_in(words[compiler]).starts_with("mpi")) {
  const std::string name = last_name_in(words[compiler]);
  asks_only = name.starts_with("gcc-ar") || name.starts_with("gcc-ranlib");  // they compile nothing

  std::vector<PlacedArgument> arguments;
  for (std::size_t place = compiler + 1; place < words.size(); ++place)
    expand_into(arguments, words[place], place);

  std::string language = "none";
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    auto [word, place] = arguments[i];
    if (is_listed(kOptionsWithValue, word) && i + 1 < arguments.size())
      word = (word == "-Xlinker" ? "-Wl," : word) + arguments[++i].first;
    if (!first_mpi_library && names_mpi_library(word)) first_mpi_library = place;
    if (word.starts_with("-x")) {
      language = word.substr(2);
    } else if (word.starts_with('-') && word != "-") {
      note_flag(*this, word);
    } else {
      (is_header(word, language) ? has_header : has_input) = true;
    }
  }
}

}  // namespace redscope

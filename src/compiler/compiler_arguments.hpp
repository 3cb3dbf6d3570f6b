#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace redscope {

/// By GCC's rules for a response file: white space parts the words, unless it is in quotes or after
/// a backslash.
std::vector<std::string> words_in(std::istream& text);

/// What a command line of GCC, or of a wrapper around it, asks for. Response files are read.
struct CompilerArguments {
  /// `words` must not be empty.
  explicit CompilerArguments(const std::vector<std::string>& words);

  [[nodiscard]] bool is_query() const { return asks_only || (!has_input && !has_header); }
  [[nodiscard]] bool links() const { return !is_query() && has_input && !stops_early; }

  std::size_t compiler = 0;  ///< its place among the words, after any launcher such as ccache
  bool is_mpi_wrapper = false;
  std::optional<std::size_t> first_mpi_library;  ///< the place of the word that brings it in

  bool asks_only = false;    ///< as --version does
  bool has_input = false;    ///< other than a header
  bool has_header = false;   ///< to precompile
  bool stops_early = false;  ///< before the last link, as -c does
  bool is_static = false;
  bool has_no_trapping_math = false;
  std::vector<std::string> unsafe_flags;  ///< those that let the compiler change a sum
};

}  // namespace redscope

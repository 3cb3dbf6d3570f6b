#pragma once

#include <string>
#include <vector>

#include "analysis/compare/field_file.hpp"
#include "support/mapping.hpp"
#include "support/secrets.hpp"

namespace redscope {

/// Which of a program's outputs are compared, and how. docs/runs.md describes the options.
struct Selection {
  std::vector<std::string> files;  ///< names, globs or folders
  bool has_all_files = false;      ///< that a run writes
  bool has_stdout = true;
  bool has_stderr = false;
  std::string match;
  std::string number;                ///< LINE:K
  std::vector<std::string> ignored;  ///< patterns of lines, variables and files
  std::string decimal;               ///< "point" or "comma"; empty to tell from the text
  double abs_tol = 0;                ///< a difference up to this is none
  std::string test;                  ///< if given, only this command's status is compared
  bool tells_zeros_apart = false;    ///< 0 from -0; it is not saved
  RawFormat raw = {};                ///< of binary files that have no format of their own
};

inline void map_value(Mapping& json, Selection& selection) {
  json("files", selection.files);
  json.unless_empty("all_files", selection.has_all_files);
  json("stdout", selection.has_stdout);
  json("stderr", selection.has_stderr);
  json.unless_empty("match", selection.match);
  json.unless_empty("number", selection.number);
  json.unless_empty("ignore", selection.ignored);
  json.unless_empty("decimal", selection.decimal);
  json.unless_empty("raw", selection.raw.type);
  json.unless_empty("byte_order", selection.raw.byte_order);
  json.unless_empty("skip_bytes", selection.raw.skip_bytes);
  json.unless_empty("abs_tol", selection.abs_tol);
  std::string test = json.is_reading() ? "" : without_secrets({"--test", selection.test})[1];
  json.unless_empty("test", json.is_reading() ? selection.test : test);
}

inline constexpr const char* kStdout = "standard output";
inline constexpr const char* kStderr = "standard error";

/// In the name of a file, these stand for a value of --over and for the number of a rank.
inline constexpr std::string_view kSettingMark = "{}";
inline constexpr std::string_view kRankMark = "{rank}";

/// Whether this names the ranks' files, taken one after the other.
inline bool joins_ranks(std::string_view name) { return name.find(kRankMark) < name.size(); }

}  // namespace redscope

#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

// Which files of two runs hold the same thing. Each is known by a template: its name, with {} for
// the setting and {rank} for a rank's number. The ranks' files together make one.
namespace redscope {

/// The names of the files that a run wrote, and what may stand for {} in them.
struct NamesOfRun {
  std::vector<std::string> names;
  std::vector<std::string> settings = {};
  int ranks = 0;  ///< 0 if it is not known
};

/// The templates that fit each of these runs, one of each setting. A name that all share needs
/// none.
std::vector<std::string> shared_templates(const std::vector<NamesOfRun>& runs);

/// A run's names by what they are paired under, in the order of ranks. `known` are the templates
/// and names of the reference. A name that fits none stands for itself. If the run's rank count is
/// not known, {} may be any number.
std::map<std::string, std::vector<std::string>> pair_names(const NamesOfRun& run,
                                                           const std::vector<std::string>& known);

}  // namespace redscope

#pragma once

#include "analysis/compare/selection.hpp"
#include "src/launch/outputs/pairing.hpp"
#include "src/launch/run_output.hpp"

namespace redscope {

/// The files of a run that the user's rules take in.
struct SelectedFiles {
  /// `setting` stands for {} in the patterns.
  SelectedFiles(const RunOutput& output, const Selection& selection, const std::string& setting);

  [[nodiscard]] std::vector<std::string> names() const;

  std::map<std::string, WrittenFile> files;  ///< by name, as --file spells it
  std::vector<std::string> left_out;
  std::string missing;  ///< the first value of --file that names none of them
};

}  // namespace redscope

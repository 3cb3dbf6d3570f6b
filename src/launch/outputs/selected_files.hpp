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

/// The pieces that a parallel VTK file names: those that the run wrote, or else those that lie
/// where it says. None for any other file, or if one is missing.
std::vector<WrittenFile> pieces_of(const RunOutput& output, const WrittenFile& file);

}  // namespace redscope

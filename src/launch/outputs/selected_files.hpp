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

/// Finds the pieces of a run's parallel VTK files.
class PieceFinder {
 public:
  explicit PieceFinder(const RunOutput& output);

  /// Those that the run wrote, or else those that lie where the file says. None for any other file,
  /// or if one is missing.
  [[nodiscard]] std::vector<WrittenFile> pieces_of(const WrittenFile& file) const;

 private:
  const RunOutput& output_;
  std::map<std::string, const WrittenFile*> written_;  // by origin
};

}  // namespace redscope

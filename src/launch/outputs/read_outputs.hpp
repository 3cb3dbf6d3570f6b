#pragma once

#include "analysis/compare/reference_run.hpp"
#include "src/launch/outputs/selected_files.hpp"

namespace redscope {

/// A file under the name by which it is paired with other runs', or the ranks' files as one.
struct PairedFile {
  std::string name;
  std::vector<WrittenFile> parts;
  bool has_partner = true;  ///< if not, it is only named, and its text is not read
};

std::vector<PairedFile> paired_files(const SelectedFiles& selected, const NamesOfRun& run,
                                     const std::vector<std::string>& known);

/// Of the streams and files that are compared.
std::vector<std::string> names_of(const Selection& selection, const RunOutput& run,
                                  const std::vector<PairedFile>& files);

/// The names of the files among these outputs.
std::vector<std::string> file_names_in(const Outputs& outputs);

/// Those that the user ignores, and the launcher's own unless standard error was asked for.
Patterns lines_left_out(const std::string& source, const Selection& selection);

/// Reads a run's streams, and each file as text, variables or bytes. If there is a `reference`, its
/// decimal marks hold for this run too, and what it compares by bytes is compared so here.
Outputs read_outputs(const RunOutput& run, const std::vector<PairedFile>& files,
                     const Selection& selection, const Outputs* reference);

/// Of the files, one after the other.
std::string digest_of_bytes(const std::vector<std::string>& paths, std::uint64_t offset = 0);

}  // namespace redscope

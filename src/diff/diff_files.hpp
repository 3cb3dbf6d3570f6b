#pragma once

#include "analysis/compare/selection.hpp"
#include "analysis/files/files_result.hpp"

namespace redscope {

/// Two files to compare. A path is empty if that side lacks the file.
struct FilePair {
  std::string name;  ///< within the folders; empty if two files were given
  std::array<std::string, 2> paths;
};

/// The pairs of two files, of two folders, or of a file and its namesake in a folder.
std::vector<FilePair> pair_files(std::array<std::string, 2> paths, FilesResult& result);

/// Adds their items, under the result's rules. `reading` says how files are read.
void diff_files(const std::vector<FilePair>& pairs, Selection reading, FilesResult& result);

}  // namespace redscope

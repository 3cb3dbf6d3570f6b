#pragma once

#include <map>
#include <optional>
#include <string>

#include "src/launch/run_output.hpp"

namespace redscope {

/// What the user would call the file at an absolute path: by a link in their folder if one leads
/// there, by its path from their folder if it is in or beside that, and else by the path itself.
std::string name_of_file(const std::string& origin, const std::string& home,
                         const std::map<std::string, std::string>& links_out);

/// The files in the current folder that may have one of these names or templates (pairing.hpp).
std::vector<std::string> existing_names(const std::vector<std::string>& templates);

/// A value of --file: a name, a glob or a folder.
class FilePattern {
 public:
  FilePattern(const std::string& pattern, const std::string& home);

  /// The file's name as the pattern spells it, if the pattern takes it in.
  [[nodiscard]] std::optional<std::string> match(const WrittenFile& file) const;

  /// Whether it is this very name, which --ignore then does not leave out.
  [[nodiscard]] bool is_exactly(const std::string& name) const { return name == pattern_; }

 private:
  [[nodiscard]] bool takes(const std::string& name) const;

  std::string pattern_;
  std::string start_;         // its folders up to the first wildcard
  std::string start_origin_;  // those as an absolute path, free of links
};

}  // namespace redscope

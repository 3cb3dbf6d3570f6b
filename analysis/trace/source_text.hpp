#pragma once

#include "analysis/trace/statement.hpp"
#include "analysis/trace/trace_result.hpp"

namespace redscope::traced {

/// The source files, where they still are.
class SourceFiles {
 public:
  /// A Fortran statement of several lines is given by its first.
  SourcePlace place_of(const Statement& statement);
  SourcePlace place_at(const std::string& folder, SourcePlace place);

  void add_context(const std::string& folder, Origin& origin);

 private:
  const std::vector<std::string>& lines_of(const std::string& folder, const std::string& file);

  std::map<std::string, std::vector<std::string>> files_;
};

/// The compiler knows only the subscripts of a Fortran array that vary. Returns the element as the
/// statement's text has it, if just one there fits.
std::string spelled_as_in(const std::string& text, const std::string& name);

}  // namespace redscope::traced

#pragma once

#include <set>

#include "analysis/files/files_result.hpp"
#include "support/patterns.hpp"

namespace redscope {

/// Collects the items of a result, file by file, and knows which ones the user wants.
class ItemList {
 public:
  explicit ItemList(FilesResult& result) : result_(result), ignored_(result.rules.ignored) {}

  [[nodiscard]] const DiffRules& rules() const { return result_.rules; }

  /// The file that the next items are in. False if the rules leave it out.
  bool start_file(const std::string& name);

  /// Whether a variable or column is to be compared. Its attributes go with it.
  bool takes(const std::string& name);

  void leave_out(const std::string& name);

  /// The reference holds until the next call.
  ComparedItem& add(ComparedItem::Kind kind, const std::string& name = "");

  /// The values of --variable that have taken nothing so far.
  [[nodiscard]] std::vector<std::string> unmatched() const;

 private:
  FilesResult& result_;
  Patterns ignored_;
  std::string file_;
  std::set<std::string> matched_;
};

}  // namespace redscope

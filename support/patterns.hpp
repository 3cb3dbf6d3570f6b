#pragma once

#include <regex.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace redscope {

/// Extended regular expressions, as grep -E takes them.
class Patterns {
 public:
  /// Throws a UserError for one that is not valid.
  explicit Patterns(const std::vector<std::string>& expressions = {});

  [[nodiscard]] bool is_any_in(std::string_view text) const;

 private:
  std::vector<std::shared_ptr<regex_t>> compiled_;
};

}  // namespace redscope

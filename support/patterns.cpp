#include "support/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/user_error.hpp"

namespace redscope {

Patterns::Patterns(const std::vector<std::string>& expressions) {
  for (const std::string& expression : expressions) {
    auto regex = std::make_unique<regex_t>();
    if (const int error = regcomp(regex.get(), expression.c_str(), REG_EXTENDED | REG_NOSUB)) {
      std::array<char, 200> cause{};
      regerror(error, regex.get(), cause.data(), cause.size());
      throw UserError(fmt::format("\"{}\" is no regular expression as grep -E takes it: {}",
                                  expression, cause.data()));
    }
    compiled_.emplace_back(regex.release(), [](regex_t* owned) {
      regfree(owned);
      delete owned;
    });
  }
}

bool Patterns::is_any_in(std::string_view text) const {
  if (compiled_.empty()) return false;
  const std::string terminated(text);
  return std::ranges::any_of(compiled_, [&](const auto& regex) {
    return regexec(regex.get(), terminated.c_str(), 0, nullptr, 0) == 0;
  });
}

}  // namespace redscope

#include "reducers/numbers/decimal_mark.hpp"

#include <array>

#include "reducers/numbers/parse_real.hpp"
#include "support/characters.hpp"

namespace redscope {

DecimalMark decimal_mark_of(std::string_view text) {
  const auto reads_with = [&](char mark) {
    return parse_real(text, FloatType::f64, mark) || without_thousands(text, mark);
  };
  if (reads_with('.')) return reads_with(',') ? DecimalMark::either : DecimalMark::point;
  return reads_with(',') ? DecimalMark::comma : DecimalMark::neither;
}

std::optional<std::string> without_thousands(std::string_view text, char decimal) {
  std::string plain(text);
  replace_all(plain, "\u2212", "-");
  const std::size_t start = is_sign(plain[0]) ? 1 : 0;
  std::size_t at = plain.find_first_not_of("0123456789", start);
  if (at == start || at > start + 3 || plain[start] == '0') return std::nullopt;
  const std::array<std::string_view, 7> separators{
      decimal == '.' ? "," : ".", " ", "'", "\u2019", "\u00A0", "\u2009", "\u202F"};
  for (const std::string_view separator : separators) {
    if (plain.compare(at, separator.size(), separator) != 0) continue;
    std::string digits = plain.substr(0, at);
    for (; plain.compare(at, separator.size(), separator) == 0; at += separator.size() + 3) {
      const std::string group = plain.substr(at + separator.size(), 3);
      if (group.size() < 3 || !all_digits(group)) return std::nullopt;
      digits += group;
    }
    if (at < plain.size() && (plain[at] != decimal || !all_digits(plain.substr(at + 1)))) break;
    return digits + plain.substr(at);
  }
  return std::nullopt;
}

}  // namespace redscope

#include "src/input/fields/held_array.hpp"

#include <fmt/core.h>

#include "src/input/fields/number_decoder.hpp"
#include "src/input/number_parser.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

void take_precision(std::string_view number, PrintedPrecision& printed) {
  const std::string_view mantissa = number.substr(0, number.find_first_not_of("+-.0123456789"));
  const std::size_t first = mantissa.find_first_of("123456789");
  if (first == std::string_view::npos || mantissa.size() > 1000) return;
  std::string_view power = number.substr(std::min(mantissa.size() + 1, number.size()));
  if (power.starts_with('+')) power.remove_prefix(1);
  std::int16_t exponent = 0;
  std::from_chars(power.data(), power.data() + power.size(), exponent);
  const std::size_t decimals =
      mantissa.size() - std::min(mantissa.find('.'), mantissa.size() - 1) - 1;
  printed.digits = std::max(
      printed.digits, static_cast<int>(std::ranges::count_if(mantissa.substr(first), is_digit)));
  printed.last_place = std::min(printed.last_place, exponent - static_cast<int>(decimals));
}

}  // namespace

void HeldArray::store_as(const StoredMember& member) {
  content = member.kind == StoredMember::Kind::real ? FieldVariable::Content::real
            : member.is_number()                    ? FieldVariable::Content::integer
                                                    : FieldVariable::Content::other;
  type = member.type;
}

std::uint64_t HeldArray::values_in(std::uint64_t tuples) const {
  constexpr std::uint64_t kMostValues = std::uint64_t{1} << 48;
  if (components == 0 || components > kMostValues || tuples > kMostValues / components)
    throw UserError(fmt::format("no array has {} tuples of {} components", tuples, components));
  return tuples * components;
}

void HeldArray::add_binary(std::string_view bytes, const StoredMember& member) {
  const std::size_t start = values.size();
  values.resize(start + bytes.size() / member.size);
  NumberDecoder(member).decode(bytes.data(), member.size, std::span(values).subspan(start));
  if (member.kind == StoredMember::Kind::real || member.size < 8) return;
  for (std::size_t i = start; i < values.size(); ++i) {
    if (std::abs(values[i]) < 0x1p53) continue;
    add_text(fmt::format("{:.0f}", stored_number(member, &bytes[(i - start) * member.size])));
    values[i] = values.back();
    values.pop_back();
  }
}

void HeldArray::add_number(std::string_view word) {
  const std::optional<Rounded> number = parse_real(word, type);
  if (!number) {
    const bool is_overflow = word.find("**") != std::string_view::npos;
    throw UserError(word.empty()  ? "a number is missing"
                    : is_overflow ? why_not_a_number(word)
                                  : fmt::format("\"{}\" is not a number", excerpt(word)));
  }
  // A sample is enough, since one format prints them all.
  if (content == FieldVariable::Content::real && (values.size() < 1000 || values.size() % 31 == 0))
    take_precision(word, printed);
  if (content != FieldVariable::Content::real && std::abs(number->value) >= 0x1p53) {
    add_text(word);
  } else {
    values.push_back(number->value);
  }
}

void HeldArray::add_numbers(TextCursor& text, std::uint64_t count) {
  values.reserve(values.size() + std::min(count, text.rest().size() / 2 + 1));
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string_view word = text.word();
    if (word.empty())
      throw UserError(fmt::format("it is cut short, after {} of {} values", i, count));
    add_number(word);
  }
}

void HeldArray::add_text(std::string_view text) {
  content = FieldVariable::Content::other;
  values.push_back(static_cast<double>(Digest().add_text(text).value() >> 11));
}

void require_room_for(double values, std::string_view name) {
  if (values > 1e6)
    require_memory(16 * values, fmt::format("{:.3g} values of {}", values, excerpt(name)));
}

}  // namespace redscope

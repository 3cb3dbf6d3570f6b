#pragma once

#include <array>
#include <string>
#include <string_view>

#include "support/user_error.hpp"

namespace redscope {

/// An enum names its values by declaring `words_of(Enum)`: an array, in the enumerators' order.
template <class Enum>
concept NamedEnum = requires(Enum value) {
  words_of(value);
};

template <NamedEnum Enum>
constexpr std::string_view name(Enum value) {
  return words_of(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr auto all_values() {
  std::array<Enum, words_of(Enum{}).size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

/// "a, b, c", for choices that have a `name`.
template <class Choices>
std::string list_names(const Choices& choices) {
  std::string list;
  for (const auto& choice : choices) list.append(list.empty() ? "" : ", ").append(name(choice));
  return list;
}

/// The choice called `word`, or an error that lists the choices. `what` is a noun such as "type".
template <class Choices>
auto find_named(const Choices& choices, std::string_view word, std::string_view what) {
  for (const auto& choice : choices) {
    if (name(choice) == word) return choice;
  }
  throw UserError("there is no " + std::string(what) + " \"" + std::string(word) +
                  "\"; choose from " + list_names(choices));
}

}  // namespace redscope

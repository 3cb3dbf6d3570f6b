#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/names.hpp"

namespace redscope {

using Json = nlohmann::ordered_json;

/// Ties a C++ value to a place in a JSON document, for writing or for reading. A struct declares
/// its keys once, for both directions:
///
///     void map_value(Mapping& json, Point& point) {
///       json("x", point.x);
///       json("label", point.label);  // a std::optional is left out if it is empty
///     }
///
/// Reading a key that is missing or of another type throws a UserError that gives its path.
class Mapping {
 public:
  static Mapping writing(Json& json) { return {&json, false}; }
  static Mapping reading(const Json& json) { return {const_cast<Json*>(&json), true}; }

  [[nodiscard]] bool is_reading() const { return is_reading_; }

  template <class T>
  void operator()(std::string_view key, T& value) {
    Mapping place = member(key);
    map_value(place, value);
  }

  template <class T>
  void operator()(std::string_view key, std::optional<T>& value) {
    if (is_reading_ && has(key)) value = T();
    if (value) (*this)(key, *value);
  }

  /// A key that is written only if `applies`. If it is missing, reading leaves `value` alone.
  template <class T>
  void only_if(bool applies, std::string_view key, T& value) {
    if (is_reading_ ? has(key) : applies) (*this)(key, value);
  }

  /// A key that is left out while its list or text is empty, its flag false or its number 0.
  template <class T>
  void unless_empty(std::string_view key, T& value) {
    if constexpr (requires { value.empty(); }) {
      only_if(!value.empty(), key, value);
    } else {
      only_if(value != T{}, key, value);
    }
  }

  /// A key that follows from others. It is written for users' scripts, and never read.
  template <class T>
  void derived(std::string_view key, T value) {
    if (!is_reading_) (*this)(key, value);
  }

  template <class T>
  void derived(std::string_view key, std::optional<T> value) {
    if (value) derived(key, *value);
  }

  /// The keys of `part` among this object's own. They are there if the key `marker` is.
  template <class T>
  void inlined(std::string_view marker, std::optional<T>& part) {
    if (is_reading_ && has(marker)) part = T();
    if (part) map_value(*this, *part);
  }

  /// A list that is saved as an object, with each item under its member `name`.
  template <class T>
  void by_name(std::string_view key, std::vector<T>& items, std::string T::*name) {
    Mapping place = member(key);
    for (std::string& found : place.open_object()) items.emplace_back().*name = std::move(found);
    for (T& item : items) place(item.*name, item);
  }

  /// Maps this place to a list of exactly these values.
  template <class... T>
  void as_list(T&... values) {
    if (open_list(0) != sizeof...(T) && is_reading_)
      refuse("a list of " + std::to_string(sizeof...(T)));
    std::size_t index = 0;
    (map_item(index++, values), ...);
  }

  /// Maps this place to the `name` of one of the choices.
  template <class T, class Choices>
  void as_choice(T& value, const Choices& choices) {
    std::string word(name(value));
    as_text(word);
    for (const T& choice : choices) {
      if (name(choice) != word) continue;
      value = choice;
      return;
    }
    refuse("one of " + list_names(choices));
  }

  /// When reading, refuses `key` unless it `is_valid`. `expected` completes "it should be".
  void require(bool is_valid, std::string_view key, std::string_view expected);
  [[noreturn]] void refuse(std::string_view expected) const;

  /// The place of a key, for a group of keys that has no struct of its own. When writing, finish
  /// with it before mapping the next key. It must not outlive this mapping or `key`.
  Mapping member(std::string_view key);
  [[nodiscard]] bool has(std::string_view key) const;

  // What the mappings of plain values and containers are made of.
  void as_flag(bool& value);
  void as_text(std::string& value);
  void as_number(double& value);
  void as_integer(std::int64_t& value, std::int64_t least, std::int64_t most);
  void as_count(std::uint64_t& value, std::uint64_t most);
  void as_digits(std::string& digits);

  /// Returns the length of the list that is being read, and else `length`.
  std::size_t open_list(std::size_t length);

  template <class T>
  void map_item(std::size_t index, T& value) {
    Mapping place = item(index);
    map_value(place, value);
  }

  /// An object takes ten times as much memory as its text, so those of a long list are kept as
  /// text, in a binary value, once they are written.
  static constexpr std::size_t kLongList = 1000;
  void pack_item(std::size_t index);

  /// Null if it is missing.
  [[nodiscard]] Json* json() const { return json_; }

 private:
  Mapping(Json* json, bool is_reading) : json_(json), is_reading_(is_reading) {}

  Mapping item(std::size_t index);
  std::vector<std::string> open_object();  ///< returns the keys that are being read
  [[nodiscard]] std::string path() const;

  Json* json_;
  bool is_reading_;
  const Mapping* parent_ = nullptr;
  std::string_view key_;  // empty in a list
  std::size_t index_ = 0;
};

/// A whole number of any size, such as a count of trees.
struct BigCount {
  std::string digits = "0";

  [[nodiscard]] long double rounded() const;
  bool operator==(const BigCount&) const = default;
};

inline void map_value(Mapping& json, bool& value) { json.as_flag(value); }
inline void map_value(Mapping& json, std::string& value) { json.as_text(value); }

/// One that is not finite is saved as "inf", "-inf" or "nan".
inline void map_value(Mapping& json, double& value) { json.as_number(value); }

/// A count past 2^53, which a double would round, is saved as a decimal string.
inline void map_value(Mapping& json, BigCount& value) { json.as_digits(value.digits); }

template <std::integral T>
void map_value(Mapping& json, T& value) {
  if constexpr (std::is_signed_v<T>) {
    std::int64_t wide = value;
    json.as_integer(wide, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    value = static_cast<T>(wide);
  } else {
    std::uint64_t wide = value;
    json.as_count(wide, std::numeric_limits<T>::max());
    value = static_cast<T>(wide);
  }
}

template <NamedEnum Enum>
void map_value(Mapping& json, Enum& value) {
  json.as_choice(value, all_values<Enum>());
}

template <class T>
void map_value(Mapping& json, std::vector<T>& items) {
  items.resize(json.open_list(items.size()));
  for (std::size_t i = 0; i < items.size(); ++i) {
    json.map_item(i, items[i]);
    if (i >= Mapping::kLongList) json.pack_item(i);
  }
}

template <class Key, class T>
void map_value(Mapping& json, std::pair<Key, T>& pair) {
  json.as_list(pair.first, pair.second);
}

/// As a list of pairs.
template <class Key, class T>
void map_value(Mapping& json, std::map<Key, T>& map) {
  std::vector<std::pair<Key, T>> pairs(map.begin(), map.end());
  map_value(json, pairs);
  if (json.is_reading()) map = {pairs.begin(), pairs.end()};
}

template <class T, std::size_t N>
void map_value(Mapping& json, std::array<T, N>& items) {
  if (json.open_list(N) != N) json.refuse("a list of " + std::to_string(N));
  for (std::size_t i = 0; i < N; ++i) json.map_item(i, items[i]);
}

}  // namespace redscope

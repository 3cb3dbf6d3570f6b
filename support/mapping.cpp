#include "support/mapping.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::uint64_t kLargestPlainCount = std::uint64_t{1} << 53;

/// The library's object copies every member in depth when it grows, so this moves them first.
Json& add_member(Json& object, std::string_view key) {
  auto& members = object.get_ref<Json::object_t&>();
  if (members.size() == members.capacity()) {
    Json::object_t larger;
    larger.reserve(2 * members.size() + 4);
    for (auto& [name, value] : members) larger.emplace_back(name, std::move(value));
    members.swap(larger);
  }
  return members[std::string(key)];
}

Json number_as_saved(double value) {
  if (std::isfinite(value)) return value;
  if (std::isnan(value)) return "nan";
  return value > 0 ? "inf" : "-inf";
}

}  // namespace

Mapping Mapping::member(std::string_view key) {
  Mapping place(nullptr, is_reading_);
  place.parent_ = this;
  place.key_ = key;
  if (!is_reading_) {
    open_object();
    place.json_ = &add_member(*json_, key);
  } else if (has(key)) {
    place.json_ = &*json_->find(key);
  }
  return place;
}

bool Mapping::has(std::string_view key) const {
  if (json_ == nullptr || !json_->is_object()) refuse("an object");
  const auto found = json_->find(key);
  return found != json_->end() && !found->is_null();
}

Mapping Mapping::item(std::size_t index) {
  Json& value = (*json_)[index];
  if (value.is_binary()) value = Json::parse(value.get_binary());
  Mapping place(is_reading_ && value.is_null() ? nullptr : &value, is_reading_);
  place.parent_ = this;
  place.index_ = index;
  return place;
}

void Mapping::pack_item(std::size_t index) {
  Json& value = (*json_)[index];
  if (is_reading_ || !value.is_object()) return;
  const std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (text.find("\"subtype\":") != std::string::npos) return;  // it holds a packed list itself
  value = Json::binary({text.begin(), text.end()});
}

std::size_t Mapping::open_list(std::size_t length) {
  if (!is_reading_) *json_ = Json::array();
  if (json_ == nullptr || !json_->is_array()) refuse("a list");
  return is_reading_ ? json_->size() : length;
}

std::vector<std::string> Mapping::open_object() {
  if (!is_reading_ && json_->is_null()) *json_ = Json::object();
  if (json_ == nullptr || !json_->is_object()) refuse("an object");
  std::vector<std::string> keys;
  if (!is_reading_) return keys;
  for (const auto& found : json_->items()) keys.push_back(found.key());
  return keys;
}

void Mapping::as_flag(bool& value) {
  if (!is_reading_) {
    *json_ = value;
    return;
  }
  if (json_ == nullptr || !json_->is_boolean()) refuse("true or false");
  value = json_->get<bool>();
}

void Mapping::as_text(std::string& value) {
  if (!is_reading_) {
    *json_ = value;
    return;
  }
  if (json_ == nullptr || !json_->is_string()) refuse("text");
  value = json_->get<std::string>();
}

void Mapping::as_number(double& value) {
  if (!is_reading_) {
    *json_ = number_as_saved(value);
  } else if (json_ != nullptr && json_->is_number()) {
    value = json_->get<double>();
  } else if (json_ != nullptr && (*json_ == "inf" || *json_ == "-inf" || *json_ == "nan")) {
    value = std::stod(json_->get<std::string>());
  } else {
    refuse("a number");
  }
}

void Mapping::as_integer(std::int64_t& value, std::int64_t least, std::int64_t most) {
  if (!is_reading_) {
    *json_ = value;
    return;
  }
  if (json_ == nullptr || !json_->is_number_integer()) refuse("a whole number");
  value = json_->get<std::int64_t>();
  if (value < least || value > most || (value < 0 && json_->is_number_unsigned()))
    refuse(fmt::format("from {} to {}", least, most));
}

void Mapping::as_count(std::uint64_t& value, std::uint64_t most) {
  if (!is_reading_) {
    *json_ = value <= kLargestPlainCount ? Json(value) : Json(std::to_string(value));
  } else if (json_ != nullptr && json_->is_number_unsigned()) {
    value = json_->get<std::uint64_t>();
  } else {
    std::string digits;
    as_digits(digits);
    const std::optional<std::uint64_t> count = parse_count(digits);
    if (!count) refuse("a count of fewer digits");
    value = *count;
  }
  if (value > most) refuse(fmt::format("at most {}", most));
}

void Mapping::as_digits(std::string& digits) {
  if (!is_reading_) {
    const std::optional<std::uint64_t> count = parse_count(digits);
    *json_ = count && *count <= kLargestPlainCount ? Json(*count) : Json(digits);
    return;
  }
  if (json_ == nullptr || !json_->is_primitive()) refuse("a count");
  digits = json_->is_string() ? json_->get<std::string>() : json_->dump();
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    refuse("a count");
  if (std::isinf(BigCount{digits}.rounded())) refuse("a count of fewer digits");
}

void Mapping::require(bool is_valid, std::string_view key, std::string_view expected) {
  if (is_reading_ && !is_valid) member(key).refuse(expected);
}

std::string Mapping::path() const {
  if (parent_ == nullptr) return "";
  const std::string before = parent_->path();
  return before + (before.empty() ? "" : ".") +
         (key_.empty() ? std::to_string(index_) : std::string(key_));
}

void Mapping::refuse(std::string_view expected) const {
  const std::string quoted =
      Json(path().substr(0, 120)).dump(-1, ' ', true, Json::error_handler_t::replace);
  throw UserError(fmt::format("the result is damaged: {} {} {}; save it again with --json", quoted,
                              json_ == nullptr ? "is missing, and should be" : "should be",
                              expected));
}

long double BigCount::rounded() const { return std::strtold(digits.c_str(), nullptr); }

}  // namespace redscope

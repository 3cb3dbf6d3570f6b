#include "plots/legacy/field.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

#include "plots/wording.hpp"
#include "support/user_error.hpp"

namespace redscope {

Field::Field(const Json* value, const Field& parent, std::string key)
    : value_(value),
      key_(std::move(key)),
      path_(parent.path_.empty() ? key_ : parent.path_ + "." + key_) {}

Field Field::operator[](std::string_view key) const {
  if (value_ == nullptr) return {nullptr, *this, std::string(key)};
  if (!value_->is_object()) refuse("an object");
  const auto found = value_->find(std::string(key));
  return {found == value_->end() || found->is_null() ? nullptr : &*found, *this, std::string(key)};
}

std::vector<Field> Field::items() const {
  if (!is_list()) refuse("a list");
  std::vector<Field> items;
  for (const Json& item : *value_)
    items.push_back({item.is_null() ? nullptr : &item, *this, std::to_string(items.size())});
  return items;
}

std::vector<Field> Field::members() const {
  if (value_ == nullptr || !value_->is_object()) refuse("an object");
  std::vector<Field> members;
  for (const auto& member : value_->items()) {
    members.push_back({&member.value(), *this, member.key()});
  }
  return members;
}

std::vector<std::string> Field::texts() const {
  std::vector<std::string> texts;
  if (value_ == nullptr) return texts;
  for (const Field& item : items()) texts.push_back(item.text());
  return texts;
}

std::vector<double> Field::numbers() const {
  std::vector<double> numbers;
  for (const Field& item : items()) numbers.push_back(item.number());
  return numbers;
}

bool Field::is_list() const { return value_ != nullptr && value_->is_array(); }

std::string Field::key() const { return printable(key_); }

double Field::number() const {
  if (value_ == nullptr) refuse("a number");
  if (!value_->is_number() && *value_ != "inf" && *value_ != "-inf" && *value_ != "nan") {
    refuse("a number");
  }
  return number_in(*value_);
}

bool Field::is_true() const {
  if (value_ != nullptr && !value_->is_boolean()) refuse("true or false");
  return value_ != nullptr && value_->get<bool>();
}

Wide Field::count() const {
  const Wide count = std::strtold(count_digits().c_str(), nullptr);
  if (std::isinf(count)) refuse("a count of fewer digits");
  return count;
}

std::string Field::count_digits() const {
  if (value_ == nullptr || !value_->is_primitive()) refuse("a count");
  std::string digits = value_->is_string() ? value_->get<std::string>() : value_->dump();
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) {
    refuse("a count");
  }
  return digits;
}

std::string Field::text() const { return printable(raw_text()); }

std::string Field::raw_text() const {
  if (value_ == nullptr || !value_->is_string()) refuse("text");
  return Json::parse(document_text(*value_)).get<std::string>();  // as a saved copy has it
}

std::string Field::json_text() const {
  if (value_ == nullptr) refuse("present");
  return value_->dump(-1, ' ', true, Json::error_handler_t::replace);
}

void Field::refuse(std::string_view expected) const {
  throw UserError(fmt::format(
      "the result is damaged: \"{:.120}\" {} {}; save it again with --json", printable(path_),
      value_ == nullptr ? "is missing, and should be" : "should be", expected));
}

}  // namespace redscope

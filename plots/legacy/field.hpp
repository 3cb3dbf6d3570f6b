#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/figure.hpp"
#include "support/document.hpp"

namespace redscope {

/// A place in a document, which may be absent. Reading what is not there throws a UserError that
/// names the place. The document must outlive it.
class Field {
 public:
  explicit Field(const Json& document) : value_(&document) {}

  Field operator[](std::string_view key) const;
  explicit operator bool() const { return value_ != nullptr; }

  /// The elements of a list, or the members of an object.
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<Field> members() const;
  /// The items of a list of text, or none if it is absent.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] std::string key() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] Wide count() const;
  [[nodiscard]] std::string count_digits() const;

  /// Valid UTF-8 without control characters; `raw_text` keeps the latter.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string raw_text() const;

  /// As compact JSON.
  [[nodiscard]] std::string json_text() const;

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  Field(const Json* value, const Field& parent, std::string key);

  const Json* value_;
  std::string key_;
  std::string path_;
};

}  // namespace redscope

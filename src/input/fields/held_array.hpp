#pragma once

#include "src/input/fields/stored_array.hpp"
#include "src/input/fields/text_cursor.hpp"

namespace redscope {

/// An array that is held in memory, as tuples of `components` values. A UserError has only the
/// cause.
struct HeldArray {
  std::string name;
  std::size_t components = 1;
  FieldVariable::Content content = FieldVariable::Content::real;
  FloatType type = FloatType::f64;
  /// A digest stands for a text, or for an integer that no double holds. The content is then
  /// `other`.
  std::vector<double> values = {};
  PrintedPrecision printed = {};

  /// Takes its content and type from how the numbers are stored.
  void store_as(const StoredMember& member);

  [[nodiscard]] std::size_t tuples() const { return values.size() / components; }

  /// The values in so many tuples. Refuses a count that no file can hold.
  [[nodiscard]] std::uint64_t values_in(std::uint64_t tuples) const;

  void add_binary(std::string_view bytes, const StoredMember& member);
  void add_number(std::string_view word);
  void add_numbers(TextCursor& text, std::uint64_t count);
  void add_text(std::string_view text);
};

/// `require_memory` for so many more doubles, if they are enough to be worth the asking.
void require_room_for(double values, std::string_view name);

}  // namespace redscope

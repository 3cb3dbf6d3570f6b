#include "src/input/fields/stored_fields.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "src/input/fields/boxes.hpp"
#include "src/input/fields/number_decoder.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"
#include "support/memory_limit.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

using MemberKind = StoredMember::Kind;

constexpr std::uint64_t kCachedElements = 1 << 16;
constexpr std::uint64_t kMostCachedBoxes = 1 << 16;
// Chosen limits on one load, which keep its memory small.
constexpr std::uint64_t kLoadBytes = 4 << 20;
constexpr std::uint64_t kLoadChunks = 1024;    // HDF5 keeps a selection for each
constexpr std::uint64_t kLoadPointers = 4096;  // each has an allocation of unknown size

Shape64 joined_axes(Shape64 outer, std::span<const std::uint64_t> inner) {
  outer.insert(outer.end(), inner.begin(), inner.end());
  return outer;
}

bool is_plain_number(const StoredType& type) {
  return type.members.size() == 1 && type.members[0].is_number() && type.members[0].suffix.empty();
}

std::string stored_text(const StoredMember& member, const char* bytes) {
  if (member.kind == MemberKind::c_string) {
    const char* text = nullptr;
    std::memcpy(&text, bytes, sizeof text);
    return text == nullptr ? "" : text;
  }
  std::string text(bytes, member.size);
  for (std::size_t at = 0; member.is_swapped && at < text.size(); at += 4) {
    std::ranges::reverse(std::span(text).subspan(at, 4));
  }
  return text.erase(text.find_last_not_of('\0') + 1);
}

/// A line for each string.
std::string attribute_text(const StoredArray& attribute, const StoredMember& member) {
  std::string text;
  if (element_count(attribute.shape) == 0 || member.size == 0) return text;
  const Shape64 count = joined_axes(joined_axes(attribute.shape, member.shape), Shape64{1});
  const Shape64 strides = joined_axes(
      joined_axes(dense_strides(attribute.shape, attribute.type.size), member.strides), Shape64{0});
  attribute.load(whole_box(attribute.shape), [&](const char* bytes) {
    for_each_box_row(count, strides, strides, [&](std::uint64_t at, std::uint64_t) {
      text += (at == 0 ? "" : "\n") + stored_text(member, bytes + member.offset + at);
    });
  });
  return text;
}

std::vector<long double> attribute_numbers(const StoredArray& attribute) {
  std::vector<long double> numbers(element_count(attribute.shape));
  if (numbers.empty()) return numbers;
  attribute.load(whole_box(attribute.shape), [&](const char* bytes) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = stored_number(attribute.type.members[0], bytes + i * attribute.type.size);
    }
  });
  return numbers;
}

/// Classic NetCDF has no unsigned types, and marks them with the attribute _Unsigned = "true".
bool marks_unsigned(const StoredArray& attribute) {
  if (attribute.attribute != "_Unsigned" || attribute.type.members.size() != 1 ||
      !attribute.type.members[0].is_text() || element_count(attribute.shape) != 1) {
    return false;
  }
  std::string text;
  attribute.load(whole_box(attribute.shape),
                 [&](const char* bytes) { text = stored_text(attribute.type.members[0], bytes); });
  return lower_case(text) == "true";
}

/// Applies valid_range, or else valid_min and valid_max. As in Python's netCDF4, a limit counts
/// only if the stored type holds it exactly. Reals beside packed integers are in the unpacked
/// units, and do not count either.
void apply_valid_range(const StoredMember& member, std::span<StoredArray> attributes,
                       const std::function<long double(long double)>& as_stored,
                       NumberDecoder& decoder) {
  const bool is_real = member.kind == MemberKind::real;
  const auto is_held = [&](long double limit) {
    if (is_real)
      return member.size > 8 || round_to(member.type, static_cast<double>(limit)) == limit;
    const long double span = std::ldexp(1.0L, 8 * static_cast<int>(member.size));
    const long double least = member.kind == MemberKind::signed_integer ? -span / 2 : 0;
    return limit == std::floor(limit) && limit >= least && limit < least + span;
  };
  for (const std::string_view name : {"valid_min", "valid_max", "valid_range"}) {
    const auto attribute = std::ranges::find(attributes, name, &StoredArray::attribute);
    if (attribute == attributes.end() || !is_plain_number(attribute->type) ||
        element_count(attribute->shape) != (name == "valid_range" ? 2U : 1U)) {
      continue;
    }
    if (decoder.packing && !is_real && attribute->type.members[0].kind == MemberKind::real)
      continue;
    const std::vector<long double> limits = attribute_numbers(*attribute);
    if (!std::ranges::all_of(limits, is_held)) continue;
    if (name != "valid_max") decoder.least_valid = as_stored(limits.front());
    if (name != "valid_min") decoder.most_valid = as_stored(limits.back());
    attribute->type.members.clear();
  }
}

/// Empties the type of each attribute that it applies, so that no variable is made of it.
NumberDecoder decoder_for(const StoredArray& array, const StoredMember& member,
                          std::span<StoredArray> attributes) {
  NumberDecoder decoder(member);
  if (!member.is_number()) return decoder;
  if (!is_plain_number(array.type)) attributes = {};
  const bool is_made_unsigned =
      member.kind == MemberKind::signed_integer && std::ranges::any_of(attributes, marks_unsigned);
  if (is_made_unsigned) decoder.member.kind = MemberKind::unsigned_integer;
  const auto as_stored = [&](long double number) {
    return is_made_unsigned && number < 0
               ? number + std::ldexp(1.0L, 8 * static_cast<int>(member.size))
               : number;
  };
  const auto add_fill = [&](long double fill) { decoder.add_fill(as_stored(fill)); };

  bool has_fill_attribute = false;
  bool is_single = member.size <= 2 || member.type == FloatType::f32;  // a float holds it
  for (StoredArray& attribute : attributes) {
    if (!is_plain_number(attribute.type)) continue;
    const std::string& name = attribute.attribute;
    if (name == "_FillValue" || name == "missing_value") {
      has_fill_attribute |= name == "_FillValue";
      std::ranges::for_each(attribute_numbers(attribute), add_fill);
    } else if ((name == "scale_factor" || name == "add_offset") &&
               element_count(attribute.shape) == 1) {
      NumberDecoder::Packing packing = decoder.packing.value_or(NumberDecoder::Packing{});
      double& setting = name == "add_offset" ? packing.offset : packing.scale;
      setting = static_cast<double>(attribute_numbers(attribute)[0]);
      is_single &= attribute.type.members[0].type == FloatType::f32;
      packing.type = is_single ? FloatType::f32 : FloatType::f64;
      decoder.packing = packing;
    } else {
      continue;
    }
    attribute.type.members.clear();
  }
  apply_valid_range(member, attributes, as_stored, decoder);
  if (!has_fill_attribute && !array.fill.empty()) {
    const long double fill = stored_number(member, array.fill.data() + member.offset);
    if (fill != 0) add_fill(fill);  // zero is HDF5's default, and is also data
  }
  return decoder;
}

/// Adds the bits that rounding to a double would lose.
void add_wide_number(Digest& digest, long double number) {
  if (std::isnan(number) || static_cast<double>(number) == number) return;
  int exponent = 0;
  const long double fraction = std::frexp(number, &exponent);
  const auto high = static_cast<double>(fraction);
  const auto middle = static_cast<double>(fraction - high);
  digest.add(exponent, bits(high), bits(middle),
             bits(static_cast<double>(fraction - high - middle)));
}

void add_stored(Digest& digest, const StoredMember& member, const char* bytes) {
  if (member.is_number()) {
    const long double number = stored_number(member, bytes);
    add_wide_number(digest.add(bits(static_cast<double>(number))), number);
  } else if (member.is_text()) {
    digest.add_text(stored_text(member, bytes));
  } else if (member.kind == MemberKind::bytes) {
    digest.add_text({bytes, member.size});
  } else if (member.kind == MemberKind::sequence) {
    struct {
      std::size_t length;
      const char* items;
    } sequence{};
    std::memcpy(&sequence, bytes, sizeof sequence);
    digest.add(sequence.length);
    for (const StoredMember& item : member.items) {
      const Shape64 strides =
          joined_axes(joined_axes({member.item_size}, item.strides), Shape64{0});
      for_each_box_row(joined_axes(joined_axes({sequence.length}, item.shape), Shape64{1}), strides,
                       strides, [&](std::uint64_t at, std::uint64_t) {
                         add_stored(digest, item, sequence.items + item.offset + at);
                       });
    }
  } else {
    throw UserError("it holds references to other objects, which are not read");
  }
}

class StoredFields final : public FieldFile {
 public:
  StoredFields(std::string path, StoredFile file)
      : path_(std::move(path)), arrays_(std::move(file.arrays)) {
    for (auto array = arrays_.begin(); array != arrays_.end(); ++array) {
      const bool is_attribute = !array->attribute.empty();
      const std::string name = is_attribute ? array->name + "@" + array->attribute : array->name;
      const auto end = std::find_if(array + 1, arrays_.end(), [&](const StoredArray& next) {
        return is_attribute || next.attribute.empty() || next.name != name;
      });
      for (const StoredMember& member : array->type.members) {
        if (is_attribute && (member.is_text() || member.kind == MemberKind::reference)) continue;
        naming_faults(name, [&] {
          add(name, *array, decoder_for(*array, member, {array + 1, end}));
        });
      }
    }
  }

  [[nodiscard]] const std::vector<FieldVariable>& variables() const override { return variables_; }

  [[nodiscard]] std::vector<std::string> notes(std::size_t variable) const override {
    return sources_.at(variable).array->notes;
  }

  [[nodiscard]] std::vector<FieldBox> boxes(std::size_t variable) const override {
    const auto& [array, decoder] = sources_.at(variable);
    const Shape64 chunk =
        joined_axes(array->chunk.empty() ? Shape64(array->shape.size(), 1) : array->chunk,
                    decoder.member.shape);
    // Small boxes stay in the processor's cache. But they should not cut a chunk, or be too many.
    const std::uint64_t limit = std::min(
        kBoxElements,
        std::max(
            {array->has_quick_load && array->chunk.empty() ? kCachedElements / 4 : kCachedElements,
             element_count(chunk), element_count(variables_[variable].shape) / kMostCachedBoxes}));
    std::vector<FieldBox> boxes;
    cover_with_boxes(whole_box(variables_[variable].shape), chunk,
                     array->is_column_major ? kBoxElements : limit, array->is_column_major,
                     [&](const FieldBox& box) { boxes.push_back(box); });
    return boxes;
  }

  void read(std::size_t variable, const FieldBox& box, std::span<double> values) override {
    const Shape64& shape = variables_.at(variable).shape;
    const NumberDecoder& decoder = sources_[variable].decoder;
    bool fits = box.start.size() == shape.size() && box.count.size() == shape.size() &&
                element_count(box.count) <= values.size();
    for (std::size_t axis = 0; fits && axis < shape.size(); ++axis) {
      fits = box.start[axis] + box.count[axis] <= shape[axis];
    }
    if (!fits || !decoder.member.is_number())
      throw std::logic_error("not a block of numbers of " + variables_[variable].name);
    load_rows(variable, box,
              [&](const char* bytes, std::size_t stride, std::size_t at, std::size_t count) {
                decoder.decode(bytes, stride, values.subspan(at, count));
              });
  }

  bool read_wide(std::size_t variable, const FieldBox& box,
                 std::span<long double> values) override {
    const NumberDecoder& decoder = sources_.at(variable).decoder;
    load_rows(variable, box,
              [&](const char* bytes, std::size_t stride, std::size_t at, std::size_t count) {
                for (std::size_t i = 0; i < count; ++i) {
                  double value = 0;
                  decoder.decode(bytes + i * stride, 0, {&value, 1});
                  values[at + i] = is_fill(value) || decoder.packing
                                       ? value
                                       : stored_number(decoder.member, bytes + i * stride);
                }
              });
    return true;
  }

  [[nodiscard]] std::vector<TextAttribute> text_attributes() const override {
    std::vector<TextAttribute> texts;
    for (const StoredArray& array : arrays_) {
      for (const StoredMember& member : array.type.members) {
        if (array.attribute.empty() || !member.is_text()) continue;
        texts.push_back({array.name + "@" + array.attribute + member.suffix,
                         [&] { return attribute_text(array, member); }});
      }
    }
    return texts;
  }

  /// A sum over the elements of a digest of index and value, so the order of reading does not show.
  std::uint64_t digest(std::size_t variable) override {
    const NumberDecoder& decoder = sources_.at(variable).decoder;
    const bool fits_double = variables_[variable].fits_double;
    std::uint64_t sum = 0;
    load_rows(variable, whole_box(variables_[variable].shape),
              [&](const char* bytes, std::size_t stride, std::size_t at, std::size_t count) {
                for (std::size_t i = 0; i < count; ++i) {
                  const char* const element = bytes + i * stride;
                  Digest digest;
                  digest.add(at + i);
                  if (decoder.member.is_number()) {
                    double value = 0;
                    decoder.decode(element, 0, {&value, 1});
                    digest.add(is_fill(value) ? kFillBits : bits(value));
                    if (!fits_double && !is_fill(value))
                      add_wide_number(digest, stored_number(decoder.member, element));
                  } else {
                    add_stored(digest, decoder.member, element);
                  }
                  sum += digest.value();
                }
              });
    return sum;
  }

 private:
  struct Source {
    const StoredArray* array;
    NumberDecoder decoder;
  };

  void naming_faults(const std::string& name, const std::function<void()>& work) const {
    try {
      work();
    } catch (const UserError& error) {
      throw UserError(
          fmt::format("{}: variable {} cannot be read: {}", path_, excerpt(name), error.what()));
    }
  }

  void add(const std::string& name, const StoredArray& array, const NumberDecoder& decoder) {
    const StoredMember& member = decoder.member;
    const bool is_real = member.kind == MemberKind::real;
    FieldVariable variable{name + member.suffix, joined_axes(array.shape, member.shape)};
    double count = 1;
    for (const std::uint64_t extent : variable.shape) count *= static_cast<double>(extent);
    // A sparse dataset can declare any size. 128 bytes is roughly one FieldBox.
    require_memory(128 * count / kBoxElements,
                   fmt::format("a list of the blocks of {:.3g} values", count));
    variable.content = is_real || decoder.packing ? FieldVariable::Content::real
                       : member.is_number()       ? FieldVariable::Content::integer
                                                  : FieldVariable::Content::other;
    variable.type = decoder.packing ? decoder.packing->type : member.type;
    variable.fits_double = member.is_number() && member.size <= (is_real ? 8U : 4U);
    variables_.push_back(std::move(variable));
    sources_.push_back({&array, decoder});
  }

  /// Calls `use(bytes, stride, at, count)` for rows that cover the box. `at` counts the elements
  /// of the box before the row.
  template <class Use>
  void load_rows(std::size_t variable, const FieldBox& box, Use use) const {
    const StoredArray& array = *sources_[variable].array;
    const StoredMember& member = sources_[variable].decoder.member;
    if (element_count(box.count) == 0) return;
    // The array's axes come first, and then those of the member.
    const std::size_t rank = array.shape.size();
    FieldBox outer = box;
    outer.start.resize(rank);
    outer.count.resize(rank);
    const Shape64 to_strides = dense_strides(box.count, 1);
    const bool loads_whole = !array.attribute.empty();

    const auto load = [&](const FieldBox& piece) {
      const Shape64 count = joined_axes(piece.count, std::span(box.count).subspan(rank));
      const Shape64 start = joined_axes(piece.start, std::span(box.start).subspan(rank));
      const FieldBox loaded = loads_whole ? whole_box(array.shape) : piece;
      const Shape64 strides = joined_axes(
          dense_strides(loaded.count, array.type.size, array.is_column_major), member.strides);
      const std::uint64_t first =
          member.offset + offset_of(start, strides) - offset_of(loaded.start, strides);
      const std::uint64_t before = offset_of(start, to_strides) - offset_of(box.start, to_strides);
      array.load(loaded, [&](const char* bytes) {
        // Rows that follow each other on both sides make one.
        if (count.size() > 1 && strides == dense_strides(count, strides.back()) &&
            to_strides == dense_strides(count, 1)) {
          return use(bytes + first, strides.back(), before, element_count(count));
        }
        for_each_box_row(count, strides, to_strides, [&](std::uint64_t from, std::uint64_t to) {
          use(bytes + first + from, count.empty() ? 0 : strides.back(), before + to,
              count.empty() ? 1 : count.back());
        });
      });
    };
    std::uint64_t limit = std::max<std::uint64_t>(1, kLoadBytes / array.type.size);
    if (!array.chunk.empty()) limit = std::min(limit, kLoadChunks * element_count(array.chunk));
    if (array.type.has_pointers()) limit = std::min(limit, kLoadPointers);
    naming_faults(variables_[variable].name, [&] {
      cover_with_boxes(outer, array.chunk, limit, array.is_column_major, load);
    });
  }

  std::string path_;
  std::vector<StoredArray> arrays_;
  std::vector<FieldVariable> variables_;
  std::vector<Source> sources_;  ///< of each variable
};

}  // namespace

std::unique_ptr<FieldFile> fields_of(std::string path, StoredFile file) {
  return std::make_unique<StoredFields>(std::move(path), std::move(file));
}

}  // namespace redscope

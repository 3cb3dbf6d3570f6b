#include "src/input/fields/number_decoder.hpp"

#include <boost/endian/conversion.hpp>
#include <cstring>

#include "src/input/binary_words.hpp"
#include "src/input/fields/plain_reals.hpp"

namespace redscope {
namespace {

template <class T>
T load_stored(const char* bytes, bool is_swapped) {
  using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  if constexpr (sizeof(T) == sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return std::bit_cast<T>(is_swapped ? boost::endian::endian_reverse(word) : word);
  }
  std::array<char, sizeof(T)> swapped;
  if (is_swapped) {
    std::reverse_copy(bytes, bytes + sizeof(T), swapped.begin());
    bytes = swapped.data();
  }
  T number;
  std::memcpy(&number, bytes, sizeof(T));
  return number;
}

/// Calls `use` with a function that loads a number of the member's own type.
template <class Use>
void with_loader(const StoredMember& member, Use use) {
  const bool is_swapped = member.is_swapped;
  const auto as = [&]<class T>(T) {
    use([=](const char* bytes) { return load_stored<T>(bytes, is_swapped); });
  };
  if (member.kind == StoredMember::Kind::real) {
    if (member.size == 2 && member.type == FloatType::bf16) {
      return use([=](const char* bytes) {
        const std::uint32_t upper_half = load_stored<std::uint16_t>(bytes, is_swapped);
        return std::bit_cast<float>(upper_half << 16);
      });
    }
    switch (member.size) {
      case 2:
        return use([=](const char* bytes) {
          return from_half(load_stored<std::uint16_t>(bytes, is_swapped));
        });
      case 4: return as(0.0F);
      case 8: return as(0.0);
      default: return as(0.0L);
    }
  }
  const bool is_signed = member.kind == StoredMember::Kind::signed_integer;
  switch (member.size) {
    case 1: return is_signed ? as(std::int8_t{}) : as(std::uint8_t{});
    case 2: return is_signed ? as(std::int16_t{}) : as(std::uint16_t{});
    case 4: return is_signed ? as(std::int32_t{}) : as(std::uint32_t{});
    default: return is_signed ? as(std::int64_t{}) : as(std::uint64_t{});
  }
}

}  // namespace

long double stored_number(const StoredMember& member, const char* bytes) {
  long double number = 0;
  with_loader(member, [&](auto load) { number = static_cast<long double>(load(bytes)); });
  return number;
}

void NumberDecoder::add_fill(long double fill) {
  // A missing_value such as 1e20 is often written as a double beside an array of floats.
  if (member.type != FloatType::f64) fill = round_to(member.type, static_cast<double>(fill));
  if (std::isnan(fill)) {
    is_nan_fill_ = true;
  } else {
    fills_.push_back({static_cast<double>(fill), fill});
  }
}

std::size_t NumberDecoder::decode_quickly(const char* bytes, std::size_t stride,
                                          std::span<double> values) const {
  constexpr std::size_t kFewest = 8;
  if (values.size() < kFewest || member.kind != StoredMember::Kind::real || member.is_swapped ||
      stride != member.size || (stride != sizeof(float) && stride != sizeof(double)) ||
      fills_.size() > 2) {
    return 0;
  }
  PlainFills fills{{NAN, NAN}, is_nan_fill_};
  for (std::size_t i = 0; i < fills_.size(); ++i) {
    if (fills_[i].rounded == fills_[i].exact) fills.values[i] = fills_[i].rounded;
  }
  return decode_plain_reals(bytes, stride, fills, values);
}

void NumberDecoder::decode(const char* bytes, std::size_t stride, std::span<double> values) const {
  const std::size_t done = decode_quickly(bytes, stride, values);
  with_loader(member, [&](auto load) {
    if (fills_.empty() && !is_nan_fill_) {
      for (std::size_t i = done; i < values.size(); ++i)
        values[i] = static_cast<double>(load(bytes + i * stride));
      return;
    }
    for (std::size_t i = done; i < values.size(); ++i) {
      const auto stored = load(bytes + i * stride);
      const auto value = static_cast<double>(stored);
      bool is_absent = is_nan_fill_ && std::isnan(value);
      for (const Fill& fill : fills_) {
        is_absent |= value == fill.rounded && static_cast<long double>(stored) == fill.exact;
      }
      values[i] = is_absent ? std::bit_cast<double>(kFillBits) : value;
    }
  });
  if (least_valid > -HUGE_VALL || most_valid < HUGE_VALL) {
    with_loader(member, [&](auto load) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto stored = static_cast<long double>(load(bytes + i * stride));
        if (stored < least_valid || stored > most_valid)
          values[i] = std::bit_cast<double>(kFillBits);
      }
    });
  }
  if (!packing) return;
  for (double& value : values) {
    if (is_fill(value)) continue;
    value = round_to(packing->type, value * packing->scale);
    if (packing->offset != 0) value = round_to(packing->type, value + packing->offset);  // keeps -0
  }
}

}  // namespace redscope

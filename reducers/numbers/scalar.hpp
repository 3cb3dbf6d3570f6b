#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace redscope {

#if LDBL_MANT_DIG == 113
using Quadruple = long double;
#else
using Quadruple = __float128;
#endif

/// What MPI's datatypes are made of. An `opaque` byte may be part of anything, even of padding.
enum class Scalar { i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, long_double, quad, opaque };

constexpr bool is_real(Scalar scalar) { return scalar >= Scalar::f32 && scalar <= Scalar::quad; }

/// Consecutive scalars of one type, within a packed element.
struct Field {
  Scalar scalar;
  std::size_t count = 1;
};

/// Calls `body` with a zero of the type.
template <class Body>
decltype(auto) with_scalar(Scalar scalar, Body&& body) {
  switch (scalar) {
    case Scalar::i8: return body(std::int8_t{});
    case Scalar::i16: return body(std::int16_t{});
    case Scalar::i32: return body(std::int32_t{});
    case Scalar::i64: return body(std::int64_t{});
    case Scalar::u16: return body(std::uint16_t{});
    case Scalar::u32: return body(std::uint32_t{});
    case Scalar::u64: return body(std::uint64_t{});
    case Scalar::f32: return body(float{});
    case Scalar::f64: return body(double{});
    case Scalar::long_double: return body(0.0L);
    case Scalar::quad: return body(Quadruple{});
    case Scalar::u8:
    case Scalar::opaque: break;
  }
  return body(std::uint8_t{});
}

inline std::size_t scalar_bytes(Scalar scalar) {
  return with_scalar(scalar, [](auto zero) { return sizeof zero; });
}

/// The x87's long double is 10 bytes and some padding.
template <class T>
constexpr std::size_t kValueBytes = std::is_same_v<T, long double>&& LDBL_MANT_DIG == 64
                                        ? 10
                                        : sizeof(T);

/// These need no alignment.
template <class T>
T load_scalar(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void store_scalar(std::byte* place, T value) {
  std::memcpy(place, &value, kValueBytes<T>);
  std::memset(place + kValueBytes<T>, 0, sizeof value - kValueBytes<T>);
}

}  // namespace redscope

#include "reducers/joins/predefined_join.hpp"

#include "reducers/joins/extreme_join.hpp"
#include "reducers/joins/integer_join.hpp"
#include "reducers/joins/wide_join.hpp"

namespace redscope {
namespace {

template <class Value>
Join located_join(bool is_max, Scalar index) {
  if (index == Scalar::i32)
    return is_max ? Extreme<Value, std::int32_t, true>::join()
                  : Extreme<Value, std::int32_t, false>::join();
  return is_max ? Extreme<Value, Value, true>::join() : Extreme<Value, Value, false>::join();
}

template <class T>
std::optional<Join> real_join(PredefinedOp op, bool is_complex) {
  using enum PredefinedOp;
  if (op == min && !is_complex) return Extreme<T, NoIndex, false>::join();
  if (op == max && !is_complex) return Extreme<T, NoIndex, true>::join();
  if (op != sum && op != prod) return std::nullopt;
  const Operation operation = op == sum ? Operation::sum : Operation::product;
  if constexpr (sizeof(T) > sizeof(double)) {
    return is_complex ? WideReals<T, 2>::join(operation) : WideReals<T, 1>::join(operation);
  } else if constexpr (sizeof(T) == sizeof(double)) {
    return float_join(is_complex ? ElementType::c128 : ElementType::f64, operation);
  } else {
    return float_join(is_complex ? ElementType::c64 : ElementType::f32, operation);
  }
}

template <class T>
std::optional<Join> join_of(PredefinedOp op, std::span<const Field> fields) {
  using enum PredefinedOp;
  if ((op == minloc || op == maxloc) != (fields.size() == 2)) return std::nullopt;
  if constexpr (!std::is_unsigned_v<T> && sizeof(T) > 1) {
    if (fields.size() == 2) return located_join<T>(op == maxloc, fields[1].scalar);
  }
  if constexpr (std::is_integral_v<T>) {
    const bool is_bitwise = op == band || op == bor || op == bxor;
    if (fields.size() == 2 || (fields[0].scalar == Scalar::opaque && !is_bitwise))
      return std::nullopt;
    return Integers<T>::join(op);
  } else {
    return real_join<T>(op, fields[0].count == 2);
  }
}

}  // namespace

std::optional<Join> predefined_join(PredefinedOp op, std::span<const Field> fields) {
  std::optional<Join> join =
      with_scalar(fields[0].scalar, [&]<class T>(T) { return join_of<T>(op, fields); });
  if (join) join->fields = fields;
  return join;
}

}  // namespace redscope

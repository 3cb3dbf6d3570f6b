#include "reducers/joins/predefined_join.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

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

/// A byte each: the op, the first field's type and count, and 1 + the type of an index.
std::uint32_t code_of(PredefinedOp op, Field first, std::optional<Scalar> index = {}) {
  return static_cast<std::uint32_t>(op) | static_cast<std::uint32_t>(first.scalar) << 8 |
         static_cast<std::uint32_t>(first.count) << 16 |
         (index ? 1 + static_cast<std::uint32_t>(*index) : 0) << 24;
}

struct LastingJoin {
  std::vector<Field> fields;
  std::optional<Join> join;

  explicit LastingJoin(std::uint32_t code) {
    const auto op = static_cast<PredefinedOp>(code & 255);
    fields = {{static_cast<Scalar>(code >> 8 & 255), code >> 16 & 255}};
    if (code >> 24 != 0) fields.push_back({static_cast<Scalar>((code >> 24) - 1)});
    const auto is_known = [](const Field& field) {
      return field.scalar <= Scalar::opaque && (field.count == 1 || field.count == 2);
    };
    if (op <= PredefinedOp::maxloc && std::ranges::all_of(fields, is_known))
      join = predefined_join(op, fields);
  }
};

}  // namespace

std::optional<Join> predefined_join(PredefinedOp op, std::span<const Field> fields) {
  std::optional<Join> join =
      with_scalar(fields[0].scalar, [&]<class T>(T) { return join_of<T>(op, fields); });
  if (!join) return join;
  join->fields = fields;
  join->code =
      fields.size() == 2 ? code_of(op, fields[0], fields[1].scalar) : code_of(op, fields[0]);
  return join;
}

std::uint32_t code_of(const Join& join) {
  if (!join.floats) return join.code;
  const auto [type, operation] = *join.floats;
  return code_of(operation == Operation::sum ? PredefinedOp::sum : PredefinedOp::prod,
                 {is_double(type) ? Scalar::f64 : Scalar::f32, is_complex(type) ? 2U : 1U});
}

const Join* join_with_code(std::uint32_t code) {
  static std::mutex mutex;
  static auto& joins = *new std::map<std::uint32_t, LastingJoin>;  // outlives exit handlers
  const std::lock_guard lock(mutex);
  const std::optional<Join>& join = joins.try_emplace(code, code).first->second.join;
  return join ? &*join : nullptr;
}

}  // namespace redscope

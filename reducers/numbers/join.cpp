#include "reducers/numbers/join.hpp"

#include <algorithm>
#include <functional>

namespace redscope {
namespace {

template <class T, class Function>
void join_arrays(const void*, const std::byte* left, const std::byte* right, std::byte* joined,
                 std::size_t count) {
  const auto* const first = reinterpret_cast<const T*>(left);
  std::transform(first, first + count, reinterpret_cast<const T*>(right),
                 reinterpret_cast<T*>(joined), Function{});
}

template <class T>
constexpr Field kFloatField{is_double(element_type<T>()) ? Scalar::f64 : Scalar::f32};

template <class T, class Function, Operation operation>
constexpr Join kFloatJoin{.element_bytes = sizeof(T),
                          .apply = join_arrays<T, Function>,
                          .is_commutative = true,
                          .floats = FloatOperation{element_type<T>(), operation},
                          .kind = JoinKind::floats,
                          .fields = {&kFloatField<T>, 1}};

}  // namespace

const Join& float_join(ElementType type, Operation operation) {
  return with_element(type, [&]<class T>(T) -> const Join& {
    return operation == Operation::sum ? kFloatJoin<T, std::plus<T>, Operation::sum>
                                       : kFloatJoin<T, std::multiplies<T>, Operation::product>;
  });
}

void reduce_in_fixed_order(const Join& join, const Rows& operands, std::byte* results) {
  if (join.reduce_exactly != nullptr) return join.reduce_exactly(join.context, operands, results);
  std::copy_n(operands.data, operands.width * join.element_bytes, results);
  for (std::size_t row = 1; row < operands.count; ++row)
    join.apply(join.context, results, operands.row<std::byte>(row), results, operands.width);
}

}  // namespace redscope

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

template <class T, class Function, Operation operation>
constexpr Join kFloatJoin{.element_bytes = sizeof(T),
                          .apply = join_arrays<T, Function>,
                          .is_commutative = true,
                          .floats = FloatOperation{element_type<T>(), operation}};

}  // namespace

const Join& float_join(ElementType type, Operation operation) {
  return with_element(type, [&]<class T>(T) -> const Join& {
    return operation == Operation::sum ? kFloatJoin<T, std::plus<T>, Operation::sum>
                                       : kFloatJoin<T, std::multiplies<T>, Operation::product>;
  });
}

}  // namespace redscope

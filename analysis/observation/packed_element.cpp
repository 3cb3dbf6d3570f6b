#include "analysis/observation/packed_element.hpp"

#include <fmt/core.h>

#include "reducers/joins/wide_float_environment.hpp"

namespace redscope {
namespace {

[[gnu::noinline]] double scalar_as_double(Scalar scalar, const std::byte* place) {
  return with_scalar(scalar,
                     [&]<class T>(T) { return static_cast<double>(load_scalar<T>(place)); });
}

[[gnu::noinline]] std::string scalar_text(Scalar scalar, const std::byte* place, bool in_full) {
  if (scalar == Scalar::quad) {
    const auto value = load_scalar<Quadruple>(place);
    const auto head = static_cast<long double>(value);
    return in_full ? fmt::format("{} {:+.3g}", head, static_cast<long double>(value - head))
                   : fmt::format("{}", head);
  }
  return with_scalar(scalar, [&]<class T>(T) {
    using Printed = std::conditional_t<(sizeof(T) > sizeof(double)), long double, T>;
    return fmt::format("{}", +static_cast<Printed>(load_scalar<T>(place)));
  });
}

}  // namespace

void digest_scalar(Digest& digest, Scalar scalar, const std::byte* place) {
  with_scalar(scalar, [&]<class T>(T) {
    std::array<std::uint64_t, (sizeof(T) + 7) / 8> words{};
    std::memcpy(words.data(), place, kValueBytes<T>);
    for (const std::uint64_t word : words) digest.add(word);
  });
}

void digest_element(Digest& digest, const Join& join, const std::byte* element) {
  for_each_scalar(join, [&](Scalar scalar, std::size_t offset) {
    digest_scalar(digest, scalar, element + offset);
  });
}

double leading_value(const Join& join, const std::byte* element) {
  const Scalar scalar = join.fields.front().scalar;
  const WideFloatEnvironment environment(scalar == Scalar::long_double);
  return scalar_as_double(scalar, element);
}

std::string element_text(const Join& join, const std::byte* element, bool in_full) {
  const WideFloatEnvironment environment;
  std::string text;
  for_each_scalar(join, [&](Scalar scalar, std::size_t offset) {
    text += (offset == 0 ? "" : ", ") + scalar_text(scalar, element + offset, in_full);
  });
  return text;
}

}  // namespace redscope

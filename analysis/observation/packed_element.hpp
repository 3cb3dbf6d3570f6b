#pragma once

#include <string>

#include "reducers/numbers/join.hpp"
#include "support/digest.hpp"

// Reads one element of any join, as its fields describe it.
namespace redscope {

/// Calls `visit(scalar, offset)` for each number in an element.
template <class Visit>
void for_each_scalar(const Join& join, Visit visit) {
  for (std::size_t offset = 0; offset < join.element_bytes;) {
    for (const auto& [scalar, count] : join.fields) {
      const std::size_t bytes = scalar_bytes(scalar);
      for (std::size_t i = 0; i < count; ++i, offset += bytes) visit(scalar, offset);
    }
  }
}

/// Overlooks a long double's padding.
void digest_scalar(Digest& digest, Scalar scalar, const std::byte* place);

void digest_element(Digest& digest, const Join& join, const std::byte* element);

/// The nearest double to the element's first number. It raises no trap of the x87.
double leading_value(const Join& join, const std::byte* element);

/// Such as "6.6", or "2.5, 3" for a value and its index. A quadruple prints as a long double, and
/// `in_full` adds what that leaves out.
std::string element_text(const Join& join, const std::byte* element, bool in_full);

}  // namespace redscope

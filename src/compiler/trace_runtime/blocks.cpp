// What the program calls after it has copied or filled a struct or an array.

#include <array>

#include "src/compiler/trace_runtime/parts.hpp"

namespace redscope::compiled {

using namespace traced;

void redscope_compile_trace_block(void* statement, const char* line, const void* to,
                                  const void* from, std::size_t bytes, std::size_t element_bytes) {
  const StatementKind kind = from != nullptr ? StatementKind::copies : StatementKind::sets;
  const std::array parts{&part_of(*static_cast<Record*>(statement), line, kind, sizeof(double)),
                         &part_of(*static_cast<Record*>(statement), line, kind, sizeof(float))};
  const auto target = reinterpret_cast<Address>(to);
  const auto source = reinterpret_cast<Address>(from);
  const auto take = [&](std::size_t offset, std::size_t size, auto...) {
    const std::uint64_t bits = bits_at(to, offset, size);
    trace_value(*parts[size == sizeof(float) ? 1 : 0], bits, target + offset,
                {bits, source + offset});
  };
  if (element_bytes == 0 && from != nullptr) return for_each_written(to, source, bytes, take);
  if (element_bytes == 0) return forget_writers(to, bytes);
  const std::size_t count = bytes / element_bytes;
  for (std::size_t i = 0; i < count; ++i)  // as memmove does
    take((target > source ? count - 1 - i : i) * element_bytes, element_bytes);
}

}  // namespace redscope::compiled

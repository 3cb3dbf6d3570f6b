#pragma once

#include <initializer_list>

#include "src/compiler/trace_runtime/threads.hpp"

// A call of MPI, a copy of a struct and a memset each write many values. Each value is an event of
// a statement that the runtime makes, one for each kind and type.

namespace redscope::traced {

struct Part {
  Record record{};
  const char* line = nullptr;
};

/// `whole` is the record of the call or the block.
Part& part_of(Record& whole, const char* line, StatementKind kind, std::size_t bytes);

/// Does for one value what the plugin's code does. Returns where `words` went, if it is recorded.
std::uint64_t* trace_value(Part& part, std::uint64_t bits, Address address,
                           std::initializer_list<std::uint64_t> words);

/// Of a float or a double.
std::uint64_t bits_at(const void* first, std::size_t offset, std::size_t bytes);

/// Calls `visit(offset, bytes, writer)` for each float and double at `values` that a traced
/// statement wrote at `written`.
template <class Visit>
void for_each_written(const void* values, Address written, std::size_t bytes, Visit visit) {
  for (std::size_t offset = 0; offset + sizeof(float) <= bytes;) {
    std::size_t step = sizeof(float);
    for (const std::uint32_t size : {8U, 4U}) {
      if (offset + size > bytes || offset % size != 0) continue;
      const Stamp writer{process.writer_of(written + offset, size == sizeof(float),
                                           bits_at(values, offset, size))};
      if (writer.statement() == 0 || writer.is_open_receive()) continue;
      visit(offset, size, writer);
      step = size;
      break;
    }
    offset += step;
  }
}

/// For bytes that no traced statement has written, even if their bits are the same as before.
void forget_writers(const void* first, std::size_t bytes);

}  // namespace redscope::traced

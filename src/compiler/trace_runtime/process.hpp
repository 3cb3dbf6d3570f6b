#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "analysis/trace/trace_format.hpp"
#include "src/compiler/runtime/abi.hpp"

// What all threads of a traced process share: its plan, its statements, its shadow and its folder.
// Nothing that a statement calls may use operator new, which may be the program's own and traced.

namespace redscope::traced {

using compiled::Address;

/// The plugin gives each statement this much memory, which starts as zeros.
struct Record {
  std::uint32_t number;  ///< 0 until it has run
  bool is_float;
  bool is_sampled;
  std::uint8_t operands;
  std::uint8_t indices;
  std::uint32_t from_memory;  ///< a bit for each operand
  std::uint32_t narrow;       ///< likewise, for floats
  std::uint64_t key;
  struct Parts* parts;  ///< of a block or a call of MPI
};

static_assert(sizeof(Record) == compiled::kStatementWords * sizeof(Address));

/// The last traced write of a float or a double. Far addresses share an entry.
struct Shadow {
  std::uint64_t bits;
  std::uint64_t stamp;
};

enum class Phase { before_stretch, recording, after_stretch };

struct Process {
  Plan plan;
  std::span<const Stretch> stretches;
  Shadow* doubles = nullptr;
  Shadow* floats = nullptr;
  Address shadow_mask = 0;
  ProcessHeader header;
  std::atomic<Phase> phase = Phase::before_stretch;

  alignas(64) std::atomic<std::uint64_t> position = 0;
  std::atomic<std::uint64_t> reductions = 0;
  std::atomic<std::uint32_t> last_reduction = 0;
  std::atomic<std::uint32_t> statements = 0;

  [[nodiscard]] Shadow& shadow_of(Address address, bool is_float) const {
    return is_float ? floats[address / sizeof(float) & shadow_mask]
                    : doubles[address / sizeof(double) & shadow_mask];
  }

  [[nodiscard]] std::uint64_t writer_of(Address address, bool is_float, std::uint64_t bits) const {
    const Shadow& shadow = shadow_of(address, is_float);
    return Stamp{shadow.stamp}.clock() == 0 || shadow.bits == bits ? shadow.stamp
                                                                   : Stamp::kUntraced;
  }
};

inline constinit Process process;

inline bool is_on() { return compiled::redscope_compile_is_tracing != 0; }

/// Zeroed, and taken from the system only where it is used.
void* reserve(std::size_t bytes);

/// Gives the statement its number, unless another thread just has. False if there are too many.
bool enrol(Record& record, std::string_view line);

/// Starts or ends the stretch, if the process has got that far.
void move_to(std::uint64_t position);

/// To a file of the process's folder. If that fails, the recording ends.
void append(const char* name, const void* data, std::size_t bytes);
void save_header(std::span<const std::uint64_t> visits = {});

/// Of the calling thread.
void save_stack();

}  // namespace redscope::traced

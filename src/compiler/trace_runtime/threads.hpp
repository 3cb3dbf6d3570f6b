#pragma once

#include <array>

#include "src/compiler/trace_runtime/process.hpp"

namespace redscope::traced {

/// What one thread records. When it ends, the next new thread goes on with it.
struct Thread {
  /// A thread adds to the process's position this many statements at a time.
  static constexpr std::uint64_t kTick = 256;
  static constexpr std::size_t kLongestEvent = 2 + 2 * kMostOperands + kMostIndices;

  std::uint64_t number;
  std::uint64_t clock;
  std::uint64_t position;  ///< of the process, at the last tick
  std::uint32_t level;     ///< of sampling

  /// In the runtime, or filling in an event. A signal handler's statements are then passed over.
  volatile bool is_busy;

  // The event whose operands the program is filling in.
  const Record* open_record;
  Address open_address;

  // The call of MPI that it is in, or made last.
  const char* call_line;
  Record* call;
  std::uint64_t call_visit;

  bool has_events;
  std::size_t words_used;
  std::size_t samples_used;
  std::uint64_t samples_at_level;
  std::array<std::uint64_t, 1 << 12> recent_samples;
  std::array<Sample, 1 << 10> samples;
  std::array<std::uint64_t, 1 << 15> words;
  std::array<std::uint64_t, kMostStatements> visits;

  [[nodiscard]] std::uint64_t stamp(const Record& record) const {
    return Stamp::of(record.number, number, clock).word;
  }

  void tick();
  void take_sample(const Record& record, std::uint64_t bits, std::uint64_t hash);
  void start_events();
  void flush();
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Thread* own_thread = nullptr;

/// Sets `own_thread`. Null if too many threads are alive.
Thread* start_thread();

}  // namespace redscope::traced

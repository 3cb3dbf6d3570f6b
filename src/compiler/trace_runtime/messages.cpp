// What the interposer calls. Its events are at the line of the thread's latest call of MPI.

#include <bit>

#include "src/compiler/trace_runtime/parts.hpp"
#include "src/compiler/trace_runtime/tracing.hpp"

namespace redscope::traced {
namespace {

using compiled::Reduced;
using compiled::Residual;

/// Those that are under way. A word names one by its count, so that many may overlap.
struct Reduction {
  Record* call;
  const char* line;
  std::uint64_t visit;
  bool is_sum;
};

std::array<Reduction, 1 << 12> reductions{};

/// Null unless it has made a call of MPI in rebuilt code.
const Thread* calling_thread() {
  return is_on() && own_thread != nullptr && own_thread->call != nullptr ? own_thread : nullptr;
}

void for_each_value(const void* first, std::size_t bytes, void* context,
                    void (*visit)(void* context, const Residual&)) {
  if (!is_on()) return;
  for_each_written(first, reinterpret_cast<Address>(first), bytes,
                   [&](std::size_t offset, std::uint32_t size, Stamp writer) {
                     const Stamp from_here =
                         Stamp::of(process.header.rank, writer.thread(), writer.clock());
                     visit(context, {offset, size, 0, std::bit_cast<double>(from_here.word)});
                   });
}

void note_received(const void* first, const Residual& value) {
  const Thread* const thread = calling_thread();
  if (thread == nullptr) return;
  const Address address = reinterpret_cast<Address>(first) + value.offset;
  const std::uint64_t bits = bits_at(first, value.offset, value.bytes);
  Part& part = part_of(*thread->call, thread->call_line, StatementKind::receives, value.bytes);
  if (std::uint64_t* const slots = trace_value(part, bits, address, {bits, address}))
    slots[1] = std::bit_cast<std::uint64_t>(value.amount);
}

/// Only the recorded stretch needs it.
void note_open_receive(const void* first, std::size_t bytes, bool is_open) {
  const Thread* const thread = calling_thread();
  if (thread == nullptr || process.phase != Phase::recording) return;
  const auto start = reinterpret_cast<Address>(first);
  for (Address at = start; at < start + bytes; at += sizeof(float)) {
    for (const bool is_float : {false, true}) {
      std::uint64_t& stamp = process.shadow_of(at, is_float).stamp;
      if (is_open) {
        stamp = Stamp::of(thread->call->number, thread->number, 0).word;
      } else if (Stamp{stamp}.is_open_receive()) {
        stamp = Stamp::kUntraced;
      }
    }
  }
}

void note_rank(std::uint64_t job, int rank) {
  process.header.job = job;
  process.header.rank = static_cast<std::uint64_t>(rank);
  save_header();
}

std::uint64_t note_operands(const Reduced& operands, bool is_sum) {
  const Thread* const thread = calling_thread();
  if (thread == nullptr) return 0;
  Part& part =
      part_of(*thread->call, thread->call_line, StatementKind::contributes, operands.bytes);
  const std::uint64_t before = process.reductions++;
  if (process.plan.takes_samples != 0 && before < kMostMarkedReductions) {
    const std::uint64_t position = process.position + thread->clock % Thread::kTick;
    append(kReductionsFile, &position, sizeof position);
  }
  reductions[before % reductions.size()] = {thread->call, thread->call_line, thread->call_visit,
                                            is_sum};
  for (std::size_t i = 0; i < operands.count; ++i) {
    const std::size_t offset = i * operands.stride;
    const std::uint64_t bits = bits_at(operands.first, offset, operands.bytes);
    trace_value(part, bits, 0,
                {bits, reinterpret_cast<Address>(operands.first) + offset, thread->call_visit,
                 operands.element + i, before});
  }
  process.last_reduction = thread->call->number;
  return before + 1;
}

void note_results(std::uint64_t count, const Reduced& results) {
  if (count == 0 || process.reductions - count >= reductions.size() || !is_on())
    return forget_writers(results.first, results.count * results.stride);
  const Reduction& reduction = reductions[(count - 1) % reductions.size()];
  Part& part = part_of(*reduction.call, reduction.line,
                       reduction.is_sum ? StatementKind::gets_sum : StatementKind::gets_extreme,
                       results.bytes);
  for (std::size_t i = 0; i < results.count; ++i) {
    const std::size_t offset = i * results.stride;
    trace_value(part, bits_at(results.first, offset, results.bytes),
                reinterpret_cast<Address>(results.first) + offset,
                {reduction.visit, results.element + i, count - 1});
  }
}

}  // namespace
}  // namespace redscope::traced

extern "C"
    [[gnu::visibility("default")]] const redscope::compiled::Tracing redscope_compile_tracing{
        .operands = {.may_have_sums = [](const void*,
                                         std::size_t) { return redscope::traced::is_on(); },
                     .add_sum_behind = nullptr,
                     .forget = redscope::traced::forget_writers,
                     .for_each_residual = redscope::traced::for_each_value,
                     .keep = redscope::traced::note_received,
                     .for_each_doubt = nullptr,
                     .note_interposer = nullptr,
                     .note_open_receive = redscope::traced::note_open_receive},
        .note_rank = redscope::traced::note_rank,
        .note_operands = redscope::traced::note_operands,
        .note_results = redscope::traced::note_results,
        .is_on = [] { return !redscope::traced::process.stretches.empty(); }};

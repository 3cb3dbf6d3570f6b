// What the interposer calls. Each value that MPI writes, or takes for a reduction, is a statement
// of its own, at the line of the thread's call.

#include <bit>
#include <cstring>
#include <map>
#include <mutex>

#include "src/compiler/trace_runtime/threads.hpp"
#include "src/compiler/trace_runtime/tracing.hpp"

namespace redscope::traced {
namespace {

using compiled::Reduced;
using compiled::Residual;

// The word that names a reduction has its call's statement, its kind, and the call's visit.
constexpr int kSumBit = kVisitBits;
constexpr int kCallShift = kSumBit + 1;

struct Part {
  Record record{};
  std::string line;
};

struct Calls {
  std::mutex mutex;
  std::map<std::uint32_t, std::string> lines;
  std::map<std::tuple<std::uint32_t, StatementKind, std::size_t>, Part> parts;
};

Calls& calls() {
  static auto* const all = new Calls;  // MPI_Finalize may be called by a destructor
  return *all;
}

bool is_on() { return compiled::redscope_compile_is_tracing != 0; }

/// The statement of the call that this thread is in; 0 if it has made none in rebuilt code.
std::uint32_t current_call() {
  if (!is_on() || own_thread == nullptr || own_thread->call == nullptr) return 0;
  const std::lock_guard lock(calls().mutex);
  return calls().lines.try_emplace(own_thread->call->number, own_thread->call_line).first->first;
}

Part& part_of(std::uint32_t call, StatementKind kind, std::size_t bytes) {
  const std::lock_guard lock(calls().mutex);
  Part& part = calls().parts[{call, kind, bytes}];
  if (!part.line.empty()) return part;
  const char type = bytes == sizeof(float) ? 'f' : 'd';
  part.line = std::string{static_cast<char>(kind), type} + calls().lines[call].substr(2);
  if (kind != StatementKind::receives) part.line += "visit element reductions ";
  if (kind == StatementKind::receives || kind == StatementKind::contributes)
    part.line += std::string("\tm") + type;
  return part;
}

std::uint64_t bits_at(const void* first, std::size_t offset, std::size_t bytes) {
  const std::byte* const place = static_cast<const std::byte*>(first) + offset;
  if (bytes == sizeof(float)) {
    std::uint32_t bits = 0;
    return std::memcpy(&bits, place, sizeof bits), bits;
  }
  std::uint64_t bits = 0;
  return std::memcpy(&bits, place, sizeof bits), bits;
}

/// As the plugin's code does. Returns the event's operands and indices, if it is recorded.
std::uint64_t* trace(Part& part, std::uint64_t bits, Address address,
                     std::initializer_list<std::uint64_t> words) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const slots = reinterpret_cast<std::uint64_t*>(
      compiled::redscope_compile_trace(&part.record, part.line.c_str(), bits, address));
  if (slots == nullptr) return nullptr;
  std::ranges::copy(words, slots);
  compiled::redscope_compile_trace_operands();
  return slots;
}

void for_each_value(const void* first, std::size_t bytes, void* context,
                    void (*visit)(void* context, const Residual&)) {
  const auto start = reinterpret_cast<Address>(first);
  for (std::size_t offset = 0; is_on() && offset + sizeof(float) <= bytes;) {
    std::size_t step = sizeof(float);
    for (const std::uint32_t size : {8U, 4U}) {
      if (offset + size > bytes || offset % size != 0) continue;
      const Stamp writer{
          process.writer_of(start + offset, size == sizeof(float), bits_at(first, offset, size))};
      if (writer.statement() == 0) continue;
      const Stamp from_here = Stamp::of(process.header.rank, writer.thread(), writer.clock());
      visit(context, {offset, size, 0, std::bit_cast<double>(from_here.word)});
      step = size;
      break;
    }
    offset += step;
  }
}

/// What a message has overwritten has no traced writer, even if its bits are the same.
void forget_writers(const void* first, std::size_t bytes) {
  const auto start = reinterpret_cast<Address>(first);
  for (Address at = start; is_on() && at < start + bytes; at += sizeof(float)) {
    for (const bool is_float : {false, true}) {
      Shadow& shadow = process.shadow_of(at, is_float);
      if (shadow.stamp != Stamp::kNever) shadow.stamp = Stamp::kUntraced;
    }
  }
}

void note_received(const void* first, const Residual& value) {
  const std::uint32_t call = current_call();
  if (call == 0) return;
  const Address address = reinterpret_cast<Address>(first) + value.offset;
  const std::uint64_t bits = bits_at(first, value.offset, value.bytes);
  if (std::uint64_t* const slots = trace(part_of(call, StatementKind::receives, value.bytes), bits,
                                         address, {bits, address}))
    slots[1] = std::bit_cast<std::uint64_t>(value.amount);
}

void note_rank(std::uint64_t job, int rank) {
  process.header.job = job;
  process.header.rank = static_cast<std::uint64_t>(rank);
  save_header();
}

std::uint64_t note_operands(const Reduced& operands, bool is_sum) {
  const std::uint32_t call = current_call();
  if (call == 0) return 0;
  Part& part = part_of(call, StatementKind::contributes, operands.bytes);
  const std::uint64_t before = process.reductions++;
  for (std::size_t i = 0; i < operands.count; ++i) {
    const std::size_t offset = i * operands.stride;
    const std::uint64_t bits = bits_at(operands.first, offset, operands.bytes);
    trace(part, bits, 0,
          {bits, reinterpret_cast<Address>(operands.first) + offset, own_thread->call_visit,
           operands.element + i, before});
  }
  process.last_reduction = call;
  return std::uint64_t{call} << kCallShift | std::uint64_t{is_sum} << kSumBit |
         own_thread->call_visit;
}

void note_results(std::uint64_t reduction, const Reduced& results) {
  if (reduction == 0 || !is_on()) return;
  Part& part = part_of(
      static_cast<std::uint32_t>(reduction >> kCallShift),
      (reduction >> kSumBit & 1) != 0 ? StatementKind::gets_sum : StatementKind::gets_extreme,
      results.bytes);
  for (std::size_t i = 0; i < results.count; ++i) {
    const std::size_t offset = i * results.stride;
    trace(part, bits_at(results.first, offset, results.bytes),
          reinterpret_cast<Address>(results.first) + offset,
          {reduction % (std::uint64_t{1} << kVisitBits), results.element + i,
           process.reductions - 1});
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
                     .note_interposer = nullptr},
        .note_rank = redscope::traced::note_rank,
        .note_operands = redscope::traced::note_operands,
        .note_results = redscope::traced::note_results,
        .is_on = [] { return !redscope::traced::process.stretches.empty(); }};

// What each statement of the program calls.

#include "src/compiler/trace_runtime/threads.hpp"

namespace redscope::traced {
namespace {

bool is_enrolled(Record& record) {
  return std::atomic_ref(record.number).load(std::memory_order_acquire) != 0;
}

[[gnu::noinline]] Address open_event(Thread& thread, const Record& record, std::uint64_t bits,
                                     Address address) {
  if (!thread.has_events) thread.start_events();
  if (thread.words_used + Thread::kLongestEvent > thread.words.size()) thread.flush();
  std::uint64_t* const event = &thread.words[thread.words_used];
  event[0] = std::uint64_t{record.number} << kVisitBits | thread.visits[record.number];
  event[1] = bits;
  thread.open_record = &record;
  thread.open_address = address;
  return reinterpret_cast<Address>(event + 2);
}

void save_stack_if_due(const Thread& thread, const Record& record) {
  const Plan& plan = process.plan;
  if (record.key != plan.stack_key || thread.number != plan.stack_thread ||
      process.header.rank != plan.stack_rank)
    return;
  compiled::redscope_compile_is_tracing = 0;
  save_stack();
}

/// All that happens rarely is here, so that the usual way needs no registers saved.
[[gnu::noinline]] Address trace_slowly(Record& record, const char* line, std::uint64_t bits,
                                       Address address) {
  Thread* const thread = own_thread != nullptr ? own_thread : start_thread();
  if (thread == nullptr || thread->is_busy) return 0;
  thread->is_busy = true;
  if (!is_enrolled(record) && !enrol(record, line)) return thread->is_busy = false, 0;
  if (++thread->clock % Thread::kTick == 0) thread->tick();
  if (++thread->visits[record.number] == process.plan.stack_visit)
    save_stack_if_due(*thread, record);
  const std::uint64_t hash = sampling_hash(record.key, bits, record.is_float);
  if (record.is_sampled && is_sampled(hash, thread->level)) thread->take_sample(record, bits, hash);
  if (process.phase.load(std::memory_order_relaxed) == Phase::recording)
    return open_event(*thread, record, bits, address);
  if (address != 0) process.shadow_of(address, record.is_float) = {bits, thread->stamp(record)};
  thread->is_busy = false;
  return 0;
}

}  // namespace
}  // namespace redscope::traced

namespace redscope::compiled {

using namespace traced;

Address redscope_compile_trace(void* statement, const char* line, std::size_t bits,
                               Address address) {
  Record& record = *static_cast<Record*>(statement);
  Thread* const thread = own_thread;
  if (thread == nullptr || !is_enrolled(record) || (thread->clock + 1) % Thread::kTick == 0 ||
      process.phase.load(std::memory_order_relaxed) == Phase::recording ||
      thread->visits[record.number] + 1 == process.plan.stack_visit ||
      (record.is_sampled &&
       is_sampled(sampling_hash(record.key, bits, record.is_float), thread->level)))
    return trace_slowly(record, line, bits, address);
  ++thread->clock;
  ++thread->visits[record.number];
  if (address != 0) process.shadow_of(address, record.is_float) = {bits, thread->stamp(record)};
  return 0;
}

void redscope_compile_trace_operands() {
  Thread& thread = *own_thread;
  const Record& record = *thread.open_record;
  const std::uint64_t result = thread.words[thread.words_used + 1];
  std::uint64_t* word = &thread.words[thread.words_used + 2];
  for (unsigned i = 0; i < record.operands; ++i) {
    const std::uint64_t bits = *word++;
    if ((record.from_memory >> i & 1) == 0) continue;
    *word = process.writer_of(*word, (record.narrow >> i & 1) != 0, bits);
    ++word;
  }
  thread.words_used = static_cast<std::size_t>(word - thread.words.data()) + record.indices;
  if (thread.open_address != 0)
    process.shadow_of(thread.open_address, record.is_float) = {result, thread.stamp(record)};
  thread.is_busy = false;
}

void redscope_compile_trace_call(void* statement, const char* line) {
  Record& record = *static_cast<Record*>(statement);
  Thread* const thread = own_thread != nullptr ? own_thread : start_thread();
  if (thread == nullptr || (!is_enrolled(record) && !enrol(record, line))) return;
  thread->call = &record;
  thread->call_line = line;
  thread->call_visit = ++thread->visits[record.number];
}

}  // namespace redscope::compiled

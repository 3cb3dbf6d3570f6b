#include "src/compiler/trace_runtime/threads.hpp"

#include <pthread.h>

#include <cstdio>
#include <utility>
#include <vector>

extern "C" [[gnu::weak, gnu::visibility("default")]] int omp_get_thread_num();

namespace redscope::traced {
namespace {

/// After this many samples a thread keeps half as many, so they grow with the logarithm of a run.
constexpr std::uint64_t kSamplesPerLevel = 1 << 16;

struct Slot {
  std::atomic<bool> is_taken;
  Thread* thread;
};

constinit std::array<Slot, kMostThreads> slots{};

void append_to_own(const Thread& thread, const char* kind, const void* data, std::size_t bytes) {
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "%u.%s", static_cast<unsigned>(thread.number), kind);
  append(name.data(), data, bytes);
}

pthread_key_t key_that_frees_slots() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* slot) {
      own_thread = nullptr;
      static_cast<Slot*>(slot)->is_taken = false;
    });
    return made;
  }();
  return key;
}

[[gnu::destructor]] void finish() {
  compiled::redscope_compile_is_tracing = 0;
  if (process.stretches.empty() || process.statements == 0) return;
  std::vector<std::uint64_t> visits(process.statements);
  for (const Slot& slot : slots) {
    if (slot.thread == nullptr) continue;
    slot.thread->flush();
    process.header.statements += slot.thread->clock;
    for (std::size_t i = 0; i < visits.size(); ++i) visits[i] += slot.thread->visits[i + 1];
  }
  save_header(visits);
}

}  // namespace

Thread* start_thread() {
  for (std::size_t number = 0; number < slots.size(); ++number) {
    Slot& slot = slots[number];
    if (slot.is_taken || slot.is_taken.exchange(true)) continue;
    if (slot.thread == nullptr) slot.thread = static_cast<Thread*>(reserve(sizeof(Thread)));
    if (slot.thread == nullptr) return nullptr;
    slot.thread->number = number;
    pthread_setspecific(key_that_frees_slots(), &slot);
    return own_thread = slot.thread;
  }
  return nullptr;
}

void Thread::tick() {
  position = process.position.fetch_add(kTick, std::memory_order_relaxed) + kTick;
  move_to(position);
  if (process.phase == Phase::after_stretch && words_used > 0) flush();
  if ((clock + kTick) >> Stamp::kClockBits != 0) compiled::redscope_compile_is_tracing = 0;
}

void Thread::take_sample(const Record& record, std::uint64_t bits, std::uint64_t hash) {
  // A field that is the same in most cells would crowd out all else.
  const std::uint64_t identity = mixed(hash, bits);
  if (std::exchange(recent_samples[identity % recent_samples.size()], identity) == identity) return;
  samples[samples_used++] = {record.number, level, bits, position + clock % kTick};
  if (samples_used == samples.size()) flush();
  if (++samples_at_level < kSamplesPerLevel || level == 32) return;
  samples_at_level = 0;
  ++level;
}

void Thread::start_events() {
  const int in_team = omp_get_thread_num != nullptr ? omp_get_thread_num() : 0;
  const StreamHeader header{clock, process.position, process.reductions, process.last_reduction,
                            in_team > 0 ? static_cast<std::uint64_t>(in_team) : number};
  append_to_own(*this, "events", &header, sizeof header);
  has_events = true;
}

void Thread::flush() {
  if (words_used > 0)
    append_to_own(*this, "events", words.data(), words_used * sizeof(std::uint64_t));
  if (samples_used > 0)
    append_to_own(*this, "samples", samples.data(), samples_used * sizeof(Sample));
  words_used = samples_used = 0;
}

}  // namespace redscope::traced

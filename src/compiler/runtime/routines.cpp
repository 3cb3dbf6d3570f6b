// What the plugin's code calls. A float travels as a double, with its size in `bytes`; a null
// shadow means that the value is all there is. src/compiler/plugin/routines.cpp declares the same.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdarg>

#include "src/compiler/runtime/abi.hpp"
#include "src/compiler/runtime/blas.hpp"
#include "src/compiler/runtime/buffer.hpp"
#include "src/compiler/runtime/memory.hpp"
#include "src/compiler/runtime/operands.hpp"
#include "src/compiler/runtime/warning.hpp"

namespace redscope::compiled {
namespace {

/// The value is compared on arrival, in case a wrapper between the two functions changed it.
struct Passed {
  const Shadow* shadow;
  double value;

  [[nodiscard]] const Shadow* shadow_for(double arrived) const {
    return std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(arrived) ? shadow
                                                                                        : nullptr;
  }
};

struct CallRecord {
  std::uintptr_t is_claimed;
  Passed result;
  const char* result_key;  ///< for a struct, the first of as many keys as it has bytes
  std::size_t result_bytes;
  std::size_t argument_count;
  std::array<Passed, kMostFloatArguments> arguments;
};

static_assert(sizeof(CallRecord) <= kRecordWords * sizeof(void*));
static_assert(offsetof(CallRecord, is_claimed) == kRecordClaimed * sizeof(void*));
static_assert(offsetof(CallRecord, result) == kRecordResult * sizeof(void*));

/// One addition's count of the totals that it has started since the last reduction.
struct StartingSite {
  std::size_t starts;
  std::size_t reduction;
  void* last_total;
};

static_assert(sizeof(StartingSite) == kSiteWords * sizeof(void*));

[[gnu::tls_model("initial-exec")]] thread_local CallRecord* offered_record = nullptr;

std::atomic<std::size_t> reductions;
std::atomic<bool> has_interposer;

bool add_sum_behind(const void* address, std::size_t bytes, ExactSum& total) {
  reductions.fetch_add(1, std::memory_order_relaxed);
  Shadow found;
  if (!memory::find(address, bytes, found) || found.root) return false;
  total += found.sum;
  return true;
}

/// A program that was not linked by `redscope compile` may have its MPI calls go past us.
[[gnu::destructor]] void check_for_interposer() {
  const auto initialized = reinterpret_cast<int (*)(int*)>(dlsym(RTLD_DEFAULT, "PMPI_Initialized"));
  int used_mpi = 0;
  if (has_interposer || initialized == nullptr || initialized(&used_mpi) != 0 || used_mpi == 0)
    return;
  warn("%s",
       "the exact sums did not reach MPI (link with redscope compile, or run under redscope fix)");
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

extern const Operands redscope_compile_operands;
const Operands redscope_compile_operands{memory::may_have, add_sum_behind, memory::forget,
                                         [] { has_interposer = true; }};

// Memory.

const Shadow* redscope_compile_find(void* key, void* address, std::size_t bytes) {
  if (!memory::may_have(address, 1)) return nullptr;
  Shadow& found = slot(key);
  return memory::find(address, bytes, found) ? &found : nullptr;
}

void redscope_compile_keep(void* address, std::size_t bytes, const Shadow* shadow) {
  memory::keep(address, bytes, *shadow);
}

void redscope_compile_copy(void* to, void* from, std::size_t bytes) {
  memory::copy(to, from, bytes);
}

void redscope_compile_forget(void* first, std::size_t bytes) {
  if (first != nullptr) memory::forget(first, bytes);
}

/// After a call of code that was not rebuilt. It takes `count` pairs of an address and a size,
/// which is 0 where it is unknown.
void redscope_compile_forget_lent(std::size_t count, ...) {
  std::va_list pairs;
  va_start(pairs, count);
  for (; count > 0; --count) {
    const void* const first = va_arg(pairs, void*);
    const std::size_t bytes = va_arg(pairs, std::size_t);
    bytes == 0 ? memory::forget_run(first) : memory::forget(first, bytes);
  }
  va_end(pairs);
}

void redscope_compile_forget_strided(void* first, std::ptrdiff_t stride, std::size_t count,
                                     std::size_t bytes) {
  memory::forget_strided(first, stride, count, bytes);
}

// Single operations.

const Shadow* redscope_compile_hold(void* key, const Shadow* shadow) {
  return &(slot(key) = *shadow);
}

double redscope_compile_rounded(const Shadow* shadow, std::size_t bytes) {
  return shadow->rounded(bytes);
}

const Shadow* redscope_compile_add(void* key, double x, const Shadow* x_shadow, double y,
                                   const Shadow* y_shadow, std::size_t is_negated) {
  Shadow& result = slot(key);
  result.clear();
  add_term(result.sum, x, x_shadow, false);
  add_term(result.sum, y, y_shadow, is_negated != 0);
  return &result;
}

const Shadow* redscope_compile_multiply(void* key, double x, const Shadow* x_shadow, double y,
                                        const Shadow* y_shadow) {
  Shadow& result = slot(key);
  result.clear();
  if (x_shadow != nullptr && y_shadow != nullptr) {
    const bool is_square_of_root = x_shadow->root && y_shadow->root && x == y &&
                                   x_shadow->sum.rounded() == y_shadow->sum.rounded();
    result.sum = x_shadow->sum;
    return is_square_of_root ? &result : nullptr;
  }
  const Shadow& shadow = x_shadow != nullptr ? *x_shadow : *y_shadow;
  return !shadow.root && add_multiple(result.sum, shadow.sum, x_shadow != nullptr ? y : x)
             ? &result
             : nullptr;
}

const Shadow* redscope_compile_root(void* key, double root, const Shadow* shadow) {
  return shadow->root ? nullptr : &(slot(key) = {shadow->sum, root});
}

void redscope_compile_add_atomically(void* address, std::size_t bytes, double term,
                                     const Shadow* shadow, std::size_t is_negated) {
  if (shadow != nullptr) reductions.fetch_add(1, std::memory_order_relaxed);
  memory::add_atomically(address, bytes, term, shadow, is_negated != 0);
}

std::size_t redscope_compile_add_in_place(void* address, std::size_t bytes, double plain,
                                          double term, const Shadow* shadow, std::size_t is_negated,
                                          std::size_t may_start) {
  return memory::add_in_place(address, bytes, plain, term, shadow, is_negated != 0, may_start != 0);
}

void redscope_compile_count_start(StartingSite* site, void* total, const char* where) {
  if (std::atomic_ref(site->last_total).exchange(total) == total) return;
  const std::size_t now = reductions.load(std::memory_order_relaxed);
  const std::atomic_ref starts(site->starts);
  if (std::atomic_ref(site->reduction).exchange(now) != now) starts = 0;
  if (++starts == kMostTotalsPerSite)
    warn("%s adds to over %zu totals, and further ones are plain sums", where, kMostTotalsPerSite);
}

const Shadow* redscope_compile_blas(void* key, std::size_t routine, std::size_t bytes,
                                    std::ptrdiff_t count, void* x, std::ptrdiff_t x_stride, void* y,
                                    std::ptrdiff_t y_stride) {
  Shadow& result = slot(key);
  const auto run = [&]<class Float>(Float) {
    run_blas<Float>(static_cast<Blas>(routine), count, {static_cast<Float*>(x), x_stride},
                    {static_cast<Float*>(y), y_stride}, result);
  };
  bytes == sizeof(float) ? run(0.0F) : run(0.0);
  return &result;
}

// Loops.

void redscope_compile_open(Buffer* buffer, double start, const Shadow* shadow) {
  add_term(buffer->open().sum, start, shadow, false);
}

void redscope_compile_open_at(Buffer* buffer, void* address, std::size_t bytes) {
  Shadow& total = buffer->open();
  if (memory::find(address, bytes, total) && !total.root) return;
  total.clear();
  total.sum += memory::load(address, bytes);
}

void redscope_compile_flush(Buffer* buffer, std::size_t count) { buffer->flush(count); }

void redscope_compile_absorb(Buffer* buffer, double term, const Shadow* shadow,
                             std::size_t is_negated) {
  add_term(buffer->total->sum, term, shadow, is_negated != 0);
}

const Shadow* redscope_compile_close(Buffer* buffer, std::size_t count) {
  buffer->close(count);
  return buffer->total;
}

/// With `adds_start`, the place still holds what it did before the loop.
const Shadow* redscope_compile_close_at(Buffer* buffer, std::size_t count, void* address,
                                        std::size_t bytes, std::size_t adds_start) {
  buffer->close(count);
  if (adds_start != 0) {
    add_term(buffer->total->sum, memory::load(address, bytes),
             redscope_compile_find(&buffer->bins, address, bytes), false);
  }
  memory::store(address, bytes, buffer->total->rounded(bytes));
  memory::keep(address, bytes, *buffer->total);
  return buffer->total;
}

// Calls. The caller offers a record to one function, which claims it as it starts.

[[gnu::tls_model("initial-exec")]] thread_local void* redscope_compile_callee = nullptr;

/// Returns the callee, so that the optimiser cannot part the call from the offer.
void* redscope_compile_offer(CallRecord* record, void* callee, const char* result_key,
                             std::size_t result_bytes) {
  record->is_claimed = 0;
  record->result.shadow = nullptr;
  record->result_key = result_key;
  record->result_bytes = result_bytes;
  record->argument_count = 0;
  offered_record = record;
  return redscope_compile_callee = callee;
}

/// In rising order of `index`.
void redscope_compile_pass(CallRecord* record, std::size_t index, double value,
                           const Shadow* shadow) {
  while (record->argument_count < index) record->arguments[record->argument_count++] = {};
  record->arguments[record->argument_count++] = {shadow, value};
}

CallRecord* redscope_compile_claim() {
  redscope_compile_callee = nullptr;
  offered_record->is_claimed = 1;
  return offered_record;
}

const Shadow* redscope_compile_argument(CallRecord* record, std::size_t index, double value) {
  return index < record->argument_count ? record->arguments[index].shadow_for(value) : nullptr;
}

void redscope_compile_give(CallRecord* record, double value, const Shadow* shadow) {
  if (record->result_key != nullptr)
    record->result = {&(slot(record->result_key) = *shadow), value};
}

const Shadow* redscope_compile_take(CallRecord* record, double value) {
  return record->result.shadow_for(value);
}

void redscope_compile_give_struct(CallRecord* record, void* address, std::size_t bytes) {
  if (record->result_bytes != bytes) return;
  memory::copy(record->result_key, address, bytes);
  record->result.shadow = &slot(record->result_key);
}

void redscope_compile_take_struct(CallRecord* record, void* address) {
  memory::copy(address, record->result_key, record->result_bytes);
  memory::forget(record->result_key, record->result_bytes);
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace redscope::compiled

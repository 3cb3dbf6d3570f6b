#include "tests/src/pmpi/residual_stand_in.hpp"

#include <cmath>
#include <map>
#include <mutex>

namespace {

using redscope::compiled::Doubt;
using redscope::compiled::Residual;

constexpr std::uint32_t kMarks = 0x80000007;

std::mutex mutex;
std::map<std::uintptr_t, Residual> residuals;

std::uintptr_t number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// The totals that these bytes overlap.
auto touched(const void* first, std::size_t bytes) {
  auto begin = residuals.lower_bound(std::max<std::uintptr_t>(number(first), 7) - 7);
  const auto end = residuals.lower_bound(number(first) + bytes);
  while (begin != end && begin->first + begin->second.bytes <= number(first)) ++begin;
  return std::pair(begin, end);
}

constexpr redscope::compiled::Operands kStandIn{
    [](const void* first, std::size_t bytes) {
      const std::lock_guard lock(mutex);
      const auto [begin, end] = touched(first, bytes);
      return begin != end;
    },
    [](const void*, std::size_t, redscope::ExactSum&) { return false; },
    [](const void* first, std::size_t bytes) {
      const std::lock_guard lock(mutex);
      const auto [begin, end] = touched(first, bytes);
      residuals.erase(begin, end);
    },
    [](const void* first, std::size_t bytes, void* context, void (*visit)(void*, const Residual&)) {
      const std::lock_guard lock(mutex);
      for (auto [next, end] = touched(first, bytes); next != end; ++next) {
        Residual residual = next->second;
        residual.offset = next->first - number(first);
        if (next->first >= number(first) && residual.offset + residual.bytes <= bytes)
          visit(context, residual);
      }
    },
    [](const void* first, const Residual& residual) {
      const std::lock_guard lock(mutex);
      if (residual.marks == kMarks) residuals[number(first) + residual.offset] = residual;
    },
    [](void* context, void (*visit)(void*, const Doubt&)) {
      for (const Doubt& doubt : stand_in_doubts) visit(context, doubt);
    },
    [] {}};

}  // namespace

#ifndef WITHOUT_RUNTIME
extern "C" [[gnu::visibility("default")]] const auto redscope_compile_operands = kStandIn;
#endif

void set_residual(const void* total, int bytes, double amount) {
  kStandIn.keep(total, {0, static_cast<std::uint32_t>(bytes), kMarks, amount});
}

double residual_of(const void* total) {
  const std::lock_guard lock(mutex);
  const auto found = residuals.find(number(total));
  return found == residuals.end() ? std::nan("") : found->second.amount;
}

void drop_residual(const void* total) { kStandIn.forget(total, 1); }

void clear_residuals() {
  const std::lock_guard lock(mutex);
  residuals.clear();
}

#include "src/compiler/runtime/shadow.hpp"

#include <pthread.h>

#include <cmath>
#include <unordered_map>

namespace redscope::compiled {
namespace {

struct Slots {
  std::unordered_map<const void*, Shadow> shadows;
  std::unordered_map<const void*, ExponentBins> bins;
};

/// Not a thread_local object, which the main thread would destroy before the program's statics.
[[gnu::tls_model("initial-exec")]] thread_local Slots* own_slots = nullptr;

Slots* new_slots() {
  static const pthread_key_t owner = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* slots) {
      delete static_cast<Slots*>(slots);
      own_slots = nullptr;
    });
    return key;
  }();
  auto* const slots = new Slots;
  pthread_setspecific(owner, slots);
  return slots;
}

Slots& slots() {
  if (own_slots == nullptr) own_slots = new_slots();
  return *own_slots;
}

}  // namespace

double Shadow::rounded(std::size_t bytes) const {
  if (root) return *root;
  return bytes == sizeof(float) ? sum.rounded_float() : sum.rounded();
}

Shadow& slot(const void* key) { return slots().shadows[key]; }
ExponentBins& bins_slot(const void* key) { return slots().bins[key]; }

bool add_multiple(ExactSum& total, const ExactSum& sum, double factor) {
  double part = sum.rounded();
  if (!std::isfinite(part) || !std::isfinite(factor)) return false;
  ExactSum rest = sum;
  do {
    total.add_product(part, factor);
    rest += -part;
    part = rest.rounded();
  } while (part != 0);
  return true;
}

void add_term(ExactSum& total, double value, const Shadow* shadow, bool is_negated) {
  if (shadow == nullptr || shadow->root) {
    total += is_negated ? -value : value;
  } else if (!is_negated) {
    total += shadow->sum;
  } else if (!add_multiple(total, shadow->sum, -1)) {
    total += -value;
  }
}

}  // namespace redscope::compiled

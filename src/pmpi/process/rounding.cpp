#include "src/pmpi/process/rounding.hpp"

#include <cfenv>

#include "reducers/exact/default_float_environment.hpp"
#include "src/pmpi/host/loaded_modules.hpp"

namespace redscope::pmpi {
namespace {

int fenv_mode(RoundingMode mode) {
  constexpr std::array kFenvModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  return kFenvModes[static_cast<std::size_t>(mode)];
}

}  // namespace

bool is_in_force(RoundingMode mode) {
#ifdef __x86_64__
  // fegetround reads only the x87 unit. MXCSR has the same two bits, three places higher.
  if (static_cast<int>(_MM_GET_ROUNDING_MODE() >> 3) != fenv_mode(mode)) return false;
#endif
  return std::fegetround() == fenv_mode(mode);
}

void impose_rounding(RoundingMode mode) {
  imposed_rounding = mode;
  std::fesetround(fenv_mode(mode));
}

void impose_rounding_on_team(RoundingMode mode) {
  impose_rounding(mode);
  const auto follow = [](void*) { std::fesetround(fenv_mode(imposed_rounding)); };
  // What `#pragma omp parallel` calls. The runtimes of LLVM and Intel have it too.
  using Parallel = void (*)(void (*body)(void*), void* data, unsigned threads, unsigned flags);
  for (void* const parallel : other_definitions("GOMP_parallel"))
    reinterpret_cast<Parallel>(parallel)(follow, nullptr, 0, 0);
}

NearestRounding::NearestRounding() : lifted_(imposed_rounding.load(std::memory_order_relaxed)) {
  if (lifted_ != RoundingMode::nearest && is_in_force(lifted_)) {
    std::fesetround(FE_TONEAREST);
  } else {
    lifted_ = RoundingMode::nearest;
  }
}

NearestRounding::~NearestRounding() {
  if (lifted_ != RoundingMode::nearest) std::fesetround(fenv_mode(lifted_));
}

}  // namespace redscope::pmpi

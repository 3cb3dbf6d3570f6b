// For inline code that adds with no test of its numbers, and so may raise a flag.

#include <cfenv>

#include "src/compiler/runtime/abi.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace redscope::compiled {

#ifdef __x86_64__

std::size_t redscope_compile_environment() {
  const unsigned state = _mm_getcsr();
  return (state & _MM_MASK_MASK) == _MM_MASK_MASK ? state : 0;
}

void redscope_compile_restore_flags(std::size_t environment) {
  constexpr unsigned kOurs = _MM_EXCEPT_INVALID | _MM_EXCEPT_DENORM;
  _mm_setcsr((_mm_getcsr() & ~kOurs) | (static_cast<unsigned>(environment) & kOurs));
}

#else

std::size_t redscope_compile_environment() {
  if (fegetexcept() > 0) return 0;
  return std::fetestexcept(FE_INVALID) != 0 ? 2 : 1;
}

void redscope_compile_restore_flags(std::size_t environment) {
  if (environment == 1) std::feclearexcept(FE_INVALID);
}

#endif

}  // namespace redscope::compiled

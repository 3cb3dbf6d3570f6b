// The mathematical functions that a directed mode moves by far more than a rounding error.

#include "src/pmpi/system/nearest.hpp"

namespace redscope::pmpi {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists

// Programs mean "the nearest whole number" by these.
#define TO_WHOLE_NUMBER(suffix, Real)                   \
  UNDER_NEAREST(Real, rint##suffix, (Real x), (x))      \
  UNDER_NEAREST(Real, nearbyint##suffix, (Real x), (x)) \
  UNDER_NEAREST(long, lrint##suffix, (Real x), (x))     \
  UNDER_NEAREST(long long, llrint##suffix, (Real x), (x))

TO_WHOLE_NUMBER(f, float)
TO_WHOLE_NUMBER(, double)
TO_WHOLE_NUMBER(l, long double)

#ifdef __x86_64__

// glibc's vector functions reduce their arguments by adding a large number, which has to round to
// nearest. A name gives the instruction set, the lanes, and a `v` for each argument. Only a
// vector's width matters to how it is passed.

using Vector128 = double __attribute__((vector_size(16)));
using Vector256 = double __attribute__((vector_size(32)));
using Vector512 = double __attribute__((vector_size(64)));

#define VECTOR_FUNCTION(set, result, name, parameters, arguments)                 \
  extern "C" [[gnu::target(set)]] result wrapped##name parameters asm(#name);     \
  [[gnu::target(set)]] result wrapped##name parameters {                          \
    static constinit NextFunction<result parameters> next{#name, "libmvec.so.1"}; \
    CALL_UNDER_NEAREST(next, arguments)                                           \
  }

#define OF_ONE(set, V, doubles, floats, name)                  \
  VECTOR_FUNCTION(set, V, _ZGV##doubles##v_##name, (V x), (x)) \
  VECTOR_FUNCTION(set, V, _ZGV##floats##v_##name##f, (V x), (x))

#define OF_TWO(set, V, doubles, floats, name)                           \
  VECTOR_FUNCTION(set, V, _ZGV##doubles##vv_##name, (V x, V y), (x, y)) \
  VECTOR_FUNCTION(set, V, _ZGV##floats##vv_##name##f, (V x, V y), (x, y))

#define AT_ALL_WIDTHS(FORM, name)         \
  FORM("sse2", Vector128, bN2, bN4, name) \
  FORM("avx", Vector256, cN4, cN8, name)  \
  FORM("avx2", Vector256, dN4, dN8, name) \
  FORM("avx512f", Vector512, eN8, eN16, name)

AT_ALL_WIDTHS(OF_ONE, acos)
AT_ALL_WIDTHS(OF_ONE, acosh)
AT_ALL_WIDTHS(OF_ONE, asin)
AT_ALL_WIDTHS(OF_ONE, asinh)
AT_ALL_WIDTHS(OF_ONE, atan)
AT_ALL_WIDTHS(OF_ONE, atanh)
AT_ALL_WIDTHS(OF_ONE, cbrt)
AT_ALL_WIDTHS(OF_ONE, cos)
AT_ALL_WIDTHS(OF_ONE, cosh)
AT_ALL_WIDTHS(OF_ONE, erf)
AT_ALL_WIDTHS(OF_ONE, erfc)
AT_ALL_WIDTHS(OF_ONE, exp)
AT_ALL_WIDTHS(OF_ONE, exp10)
AT_ALL_WIDTHS(OF_ONE, exp2)
AT_ALL_WIDTHS(OF_ONE, expm1)
AT_ALL_WIDTHS(OF_ONE, log)
AT_ALL_WIDTHS(OF_ONE, log10)
AT_ALL_WIDTHS(OF_ONE, log1p)
AT_ALL_WIDTHS(OF_ONE, log2)
AT_ALL_WIDTHS(OF_ONE, sin)
AT_ALL_WIDTHS(OF_ONE, sinh)
AT_ALL_WIDTHS(OF_ONE, tan)
AT_ALL_WIDTHS(OF_ONE, tanh)
AT_ALL_WIDTHS(OF_TWO, atan2)
AT_ALL_WIDTHS(OF_TWO, hypot)
AT_ALL_WIDTHS(OF_TWO, pow)

// sincos takes two addresses for each lane, in 2, 4 or 8 vectors of type P.
#define SINCOS_2(set, name, V) VECTOR_FUNCTION(set, void, name, (V x, V a, V b), (x, a, b))
#define SINCOS_4(set, name, V, P) \
  VECTOR_FUNCTION(set, void, name, (V x, P a, P b, P c, P d), (x, a, b, c, d))
#define SINCOS_8(set, name, V, P)                                                 \
  VECTOR_FUNCTION(set, void, name, (V x, P a, P b, P c, P d, P e, P f, P g, P h), \
                  (x, a, b, c, d, e, f, g, h))

SINCOS_2("sse2", _ZGVbN2vvv_sincos, Vector128)
SINCOS_4("avx", _ZGVcN4vvv_sincos, Vector256, Vector128)
SINCOS_2("avx2", _ZGVdN4vvv_sincos, Vector256)
SINCOS_2("avx512f", _ZGVeN8vvv_sincos, Vector512)
SINCOS_4("sse2", _ZGVbN4vvv_sincosf, Vector128, Vector128)
SINCOS_8("avx", _ZGVcN8vvv_sincosf, Vector256, Vector128)
SINCOS_4("avx2", _ZGVdN8vvv_sincosf, Vector256, Vector256)
SINCOS_4("avx512f", _ZGVeN16vvv_sincosf, Vector512, Vector512)

#endif

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace redscope::pmpi

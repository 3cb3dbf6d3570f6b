#include "src/pmpi/reductions/program_rounding.hpp"

#include "reducers/exact/default_float_environment.hpp"

namespace redscope::pmpi {
namespace {

bool is_default_arithmetic() {
#ifdef __x86_64__  // the x87 unit, which only long double uses, keeps the program's mode anyway
  return (_mm_getcsr() & ~unsigned{_MM_MASK_MASK | _MM_EXCEPT_MASK}) == 0;
#else
  return false;
#endif
}

}  // namespace

InProgramRounding::InProgramRounding(const Call& given, const Reducer& reducer) : given_(given) {
  if (reducer.kind() == Reducer::Kind::exact || is_default_arithmetic()) return;
  if (given.join->kind == JoinKind::user)
    return;  // such an op runs in the program's environment anyway
  std::fenv_t with_traps{};
  std::feholdexcept(&with_traps);
  Rounded& rounded = rounded_.emplace(Rounded{given, *given.join});
  std::fegetenv(&rounded.environment);
  std::fesetenv(&with_traps);
  rounded.join.apply = apply;
  rounded.join.context = this;
  rounded.call.join = &rounded.join;
}

void InProgramRounding::apply(const void* context, const std::byte* left, const std::byte* right,
                              std::byte* joined, std::size_t count) {
  const auto& self = *static_cast<const InProgramRounding*>(context);
  std::fenv_t before{};
  std::fegetenv(&before);
  std::fesetenv(&self.rounded_->environment);
  const Join& plain = *self.given_.join;
  plain.apply(plain.context, left, right, joined, count);
  std::fesetenv(&before);
}

}  // namespace redscope::pmpi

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

InProgramRounding::InProgramRounding(const Call& given, const Reducer& reducer)
    : call(given), plain_(*given.join) {
  if (is_default_arithmetic() || reducer.kind() == Reducer::Kind::exact) return;
  if (plain_.kind == JoinKind::user) return;  // such an op runs in the program's environment anyway
  std::fenv_t with_traps{};
  std::feholdexcept(&with_traps);
  std::fegetenv(&environment_);
  std::fesetenv(&with_traps);
  join_ = plain_;
  join_.apply = apply;
  join_.context = this;
  call.join = &join_;
}

void InProgramRounding::apply(const void* context, const std::byte* left, const std::byte* right,
                              std::byte* joined, std::size_t count) {
  const auto& self = *static_cast<const InProgramRounding*>(context);
  std::fenv_t before{};
  std::fegetenv(&before);
  std::fesetenv(&self.environment_);
  self.plain_.apply(self.plain_.context, left, right, joined, count);
  std::fesetenv(&before);
}

}  // namespace redscope::pmpi

// Takes residuals from a caller to its callee and back. Each comes with its value, which must be
// the one that arrives: a wrapper or a signal handler may have come between.

#include "src/compiler/runtime/memory.hpp"
#include "src/compiler/runtime/wide_residuals.hpp"

namespace redscope::compiled {
namespace {

struct Passed {
  std::array<Entry, kMostPassed> arguments;
  Entry result;
  std::array<Residual, kMostPassed> members;  ///< of a struct that is returned
  std::size_t member_count;
};

[[gnu::tls_model("initial-exec")]] __thread Passed passed;

double residual_in(const Entry& entry, double value) {
  return entry.tag == memory::tag_for(value) ? entry.residual : kNoResidual;
}

}  // namespace

[[gnu::tls_model("initial-exec")]] __thread Address redscope_compile_passes_to = 0;
[[gnu::tls_model("initial-exec")]] __thread Address redscope_compile_wants_from = 0;

void redscope_compile_pass(Address callee, std::size_t index, double value, double residual) {
  if (redscope_compile_passes_to != callee) passed.arguments = {};
  redscope_compile_passes_to = callee;
  passed.arguments[index] = {memory::tag_for(value), share(residual)};
}

double redscope_compile_argument(std::size_t index, double value) {
  return residual_in(passed.arguments[index], value);
}

void redscope_compile_give(double value, double residual) {
  passed.result = {memory::tag_for(value), residual};
  passed.member_count = 0;
  redscope_compile_wants_from = kGiven;
}

double redscope_compile_take(double value) {
  redscope_compile_wants_from = 0;
  return residual_in(passed.result, value);
}

void redscope_compile_give_struct(const void* result, std::size_t bytes) {
  passed.member_count = 0;
  memory::for_each_residual(result, bytes, nullptr, [](void*, const Residual& residual) {
    if (passed.member_count < kMostPassed) passed.members[passed.member_count++] = residual;
  });
  redscope_compile_wants_from = kGiven;
}

void redscope_compile_take_struct(const void* result, std::size_t bytes) {
  redscope_compile_wants_from = 0;
  for (std::size_t i = 0; i < passed.member_count; ++i) {
    const Residual& member = passed.members[i];
    if (member.offset + member.bytes <= bytes) memory::keep(result, member);
  }
}

}  // namespace redscope::compiled

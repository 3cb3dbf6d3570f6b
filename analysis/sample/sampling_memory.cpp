#include "analysis/sample/sampling_memory.hpp"

#include <fmt/core.h>

#include "support/memory_limit.hpp"
#include "support/number_words.hpp"

namespace redscope {

SamplingMemory SamplingMemory::of(const SampleOptions& options, FloatType type, std::size_t values,
                                  std::size_t arrays) {
  SamplerOptions sampler;
  sampler.arithmetic.type = options.accumulator.value_or(type);
  sampler.arithmetic.rounding = options.rounding;
  sampler.kind = options.sampler;
  const std::size_t operands =
      options.partitions.empty() ? values : options.partitions.back().ranks;
  return {sampler, values, operands, arrays};
}

double SamplingMemory::bytes(unsigned threads) const {
  const auto in_arrays = static_cast<double>(arrays * values * sizeof(double));
  const double in_sampler = static_cast<double>(operands) * sampler.bytes_per_operand();
  return processes * (in_arrays + threads * in_sampler);
}

unsigned SamplingMemory::choose_threads(unsigned asked, unsigned cores) const {
  unsigned threads = asked;
  if (asked == 0) {
    // A chosen margin: a fifth of the memory stays free, and so does room for two more arrays, the
    // products of a dot product and the copy that is broadcast.
    const double room =
        0.8 * memory_limit() - processes * static_cast<double>(2 * values * sizeof(double));
    threads = cores;
    while (threads > 1 && bytes(threads) > room) --threads;
  }
  require_memory(bytes(threads), fmt::format("sampling {} on {}", counted(values, "value"),
                                             counted(threads, "thread")));
  return threads;
}

}  // namespace redscope

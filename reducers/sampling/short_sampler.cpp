#include "reducers/sampling/short_sampler.hpp"

#include "reducers/sampling/short_queue.hpp"

namespace redscope {

ShortSampler::Results ShortSampler::run(std::span<const double> operands,
                                        const SamplerOptions& options,
                                        const Abreast<Trial>& trials) {
  const PerFamily<bool>& wanted = options.families;
  const Arithmetic arithmetic = options.arithmetic;
  Results results;

  const auto draw_shapes = [&](Family family) {
    steps_.draw(operands.size(),
                for_each_abreast([&](auto k) { return trials[k].shape_stream(family); }));
  };
  const auto run_on_stack = [&](Family family) {
    const Abreast<double> values = machine_.run(steps_, arithmetic);
    for (std::size_t k = 0; k < kAbreast; ++k) results[k][family].value = values[k];
  };
  const auto keep_pair = [&](Family family, std::size_t k, TwoLanes values) {
    results[k][family].value = values[0];
    results[k + 1][family].value = values[1];
  };

  if (wanted[Family::fora]) {
    draw_shapes(Family::fora);
    machine_.load(operands);
    run_on_stack(Family::fora);
  }
  if (!wanted[Family::rora] && !wanted[Family::rola]) return results;

  const auto orders = for_each_abreast([&](auto k) { return trials[k].order_stream(); });
  alignas(64) Abreast<RandomLanes::State> states;
  RandomLanes::start(orders, states.data());
  auto random = for_each_abreast([&](auto k) { return RandomLanes(orders[k], states[k]); });
  const bool uses_stack = wanted[Family::rora] && operands.size() < options.least_on_queue;
  const bool uses_queue = wanted[Family::rora] && !uses_stack;
  if (wanted[Family::rora]) draw_shapes(Family::rora);
  for (std::size_t first = 0; first < kAbreast; first += ShortShuffler::kTrials) {
    // The queue takes each order at once, so its room is used again while it is in the cache.
    TrialPair* const drawn =
        wanted[Family::rora] ? &machine_.pairs[uses_stack ? first / 2 : 0] : nullptr;
    const auto chained = shuffler_.shuffle(
        operands, std::span(random).subspan(first).first<ShortShuffler::kTrials>(), arithmetic,
        drawn);
    for (std::size_t pair = 0; pair < chained.size(); ++pair) {
      const std::size_t k = first + 2 * pair;
      keep_pair(Family::rola, k, chained[pair]);
      if (uses_queue)
        keep_pair(Family::rora, k, run_short_queues(steps_, k, drawn[pair], arithmetic));
    }
  }
  if (uses_stack) run_on_stack(Family::rora);
  return results;
}

}  // namespace redscope

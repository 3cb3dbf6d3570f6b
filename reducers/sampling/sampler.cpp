#include "reducers/sampling/sampler.hpp"

#include <numeric>

namespace redscope {

static_assert(Shuffler::kPadding >= QueueMachine::kPadding);

PerFamily<TrialResult> Sampler::run(Trial trial) {
  const PerFamily<bool>& wanted = options_.families;
  PerFamily<TrialResult> results;
  for (const Family family : kFamilies) {
    const bool is_explicit = !options_.uses_machines() || family == Family::canon;
    if (wanted[family] && is_explicit) results[family] = run_explicit(family, trial);
  }
  if (options_.uses_machines()) {
    if (wanted[Family::fora]) {
      draw_sequence(Family::fora, trial);
      results[Family::fora] = run_on_stack(operands_);
    }
    if (wanted[Family::rora] || wanted[Family::rola]) run_shuffled(trial, results);
  }
  return results;
}

Abreast<PerFamily<TrialResult>> Sampler::run_abreast(const Abreast<Trial>& trials) {
  if (!options_.runs_abreast(operands_.size()))
    return for_each_abreast([&](auto k) { return run(trials[k]); });
  if (!short_) short_ = std::make_unique_for_overwrite<ShortSampler>();
  auto results = short_->run(operands_, options_, trials);
  for (std::size_t k = 0; k < kAbreast && options_.families[Family::canon]; ++k)
    results[k][Family::canon] = run_explicit(Family::canon, trials[k]);
  return results;
}

TrialResult Sampler::run_explicit(Family family, Trial trial) {
  const Tree drawn = tree(family, trial);
  return {evaluate(drawn, operands_, trial.with_draws(options_.arithmetic, family)),
          options_.heights ? drawn.shape.height() : 0};
}

TrialResult Sampler::run_on_stack(std::span<const double> operands) {
  return {stack_.run(sequence_, operands, options_.arithmetic),
          options_.heights ? sequence_.on_stack().height() : 0};
}

void Sampler::run_shuffled(Trial trial, PerFamily<TrialResult>& results) {
  const auto shuffle = [&](const Shuffler::Consumer& consume) {
    results[Family::rola] = {
        shuffler_.shuffle(operands_, trial.order_stream(), options_.arithmetic, consume),
        options_.heights ? operands_.size() - 1 : 0};
  };
  if (!options_.families[Family::rora]) return shuffle({});
  draw_sequence(Family::rora, trial);
  if (uses_queue()) {
    queue_.start(sequence_, options_.arithmetic);
    shuffle([this](std::span<const double> batch) { queue_.feed(batch); });
    results[Family::rora] = {queue_.result(), options_.heights ? sequence_.height_on_queue() : 0};
  } else {
    shuffled_.clear();
    shuffle([this](auto batch) { shuffled_.insert(shuffled_.end(), batch.begin(), batch.end()); });
    results[Family::rora] = run_on_stack(shuffled_);
  }
}

void Sampler::draw_sequence(Family family, Trial trial) {
  sequence_.draw(operands_.size(), RandomStream(trial.shape_stream(family)));
}

Tree Sampler::tree(Family family, Trial trial) {
  const std::size_t leaves = operands_.size();
  if (options_.kind == SamplerKind::remy || family == Family::canon) {
    return random_tree(family, leaves, trial);
  }
  if (has_any_shape(family)) draw_sequence(family, trial);
  if (family == Family::fora) return {given_order(leaves), sequence_.on_stack()};

  // The shuffle never looks at the values, so it takes the positions the same way.
  std::vector<double> positions(leaves);
  std::iota(positions.begin(), positions.end(), 0.0);
  std::vector<std::uint32_t> order;
  order.reserve(leaves);
  shuffler_.shuffle(positions, trial.order_stream(), {}, [&](std::span<const double> batch) {
    for (const double position : batch) order.push_back(static_cast<std::uint32_t>(position));
  });
  if (family == Family::rola) return {std::move(order), left_to_right(leaves)};
  return uses_queue() ? sequence_.on_queue(order) : Tree{std::move(order), sequence_.on_stack()};
}

}  // namespace redscope

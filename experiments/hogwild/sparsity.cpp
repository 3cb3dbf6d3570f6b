#include "experiments/hogwild/sparsity.hpp"

#include <algorithm>
#include <bit>

namespace redscope::learning {

Sparsity sparsity_of(const Task& task) {
  const std::vector<std::uint32_t> degree = degrees(task);
  Sparsity sparsity;
  std::vector<std::pair<std::size_t, std::size_t>> by_total_degree(task.examples);
  for (std::size_t example = 0; example < task.examples; ++example) {
    sparsity.omega = std::max(sparsity.omega, task.support(example).size() * task.width);
    by_total_degree[example].second = example;
    for (const std::uint32_t block : task.support(example))
      by_total_degree[example].first += degree[block];
  }
  // The examples of greatest total degree are tried for ρ: 64, so that a word has a bit for each.
  const std::size_t tried = std::min<std::size_t>(task.examples, 64);
  std::ranges::partial_sort(by_total_degree,
                            by_total_degree.begin() + static_cast<std::ptrdiff_t>(tried),
                            std::greater{});

  std::vector<std::uint64_t> in_tried(task.blocks);  // which of those use each block
  for (std::size_t k = 0; k < tried; ++k) {
    for (const std::uint32_t block : task.support(by_total_degree[k].second))
      in_tried[block] |= std::uint64_t{1} << k;
  }
  std::vector<double> overlaps(tried);
  for (std::size_t example = 0; example < task.examples; ++example) {
    std::uint64_t met = 0;
    for (const std::uint32_t block : task.support(example)) met |= in_tried[block];
    for (; met != 0; met &= met - 1) ++overlaps[static_cast<std::size_t>(std::countr_zero(met))];
  }
  sparsity.delta = std::ranges::max(degree) / static_cast<double>(task.examples);
  sparsity.rho = std::ranges::max(overlaps) / static_cast<double>(task.examples);
  return sparsity;
}

}  // namespace redscope::learning

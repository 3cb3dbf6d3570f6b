#include "src/cli/sample_orders.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/trees/reducer_file.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

/// A chosen limit: every tree over the ranks is built in memory.
constexpr std::uint64_t kMostRanks = 1 << 24;

}  // namespace

void SampleOrders::declare(CommandLine& options) {
  options.heading("Orders");
  options.list("--family LIST", words,
               "canon,fora,rora,rola (default), library algorithms, exact or serial orders");
  options.list("--ranks P,...", rank_counts, "Sum each rank's share first; adds the algorithms");
  options.text("--layout KIND", layout, "block (default) or cyclic, with --ranks");
  options.texts("--tree FILE", files, "Add the trees that redscope reveal saved");
  options.flag("--serial", adds_serial, "Add sorted-up, sorted-down, pairwise and kahan");
}

Orders SampleOrders::orders() const {
  Orders orders;
  for (const std::string& word : words) orders.add(word);
  if (words.empty()) orders.families.assign(kFamilies.begin(), kFamilies.end());
  if (words.empty() && !rank_counts.empty()) {
    for (const std::string& word : Reducer::algorithm_words()) orders.add(word);
    orders.add("exact");
  }
  for (const std::string& file : files) orders.add(names_a_file(file) ? file : "./" + file);
  if (adds_serial) orders.serial.assign(kSerialOrders.begin(), kSerialOrders.end());
  return orders;
}

std::vector<Partition> SampleOrders::partitions(const Orders& orders) const {
  std::set<std::size_t> counts;
  for (const std::string& text : rank_counts)
    counts.insert(parse_count(text, {1, kMostRanks}, "--ranks"));
  if (const std::size_t revealed = orders.revealed_ranks(); revealed > 0) {
    counts.insert(revealed);
    if (counts.size() > 1) {
      throw UserError(
          fmt::format("{} is for {} ranks; leave out --ranks", orders.revealed[0].path, revealed));
    }
  }
  if (counts.empty() && !layout.empty()) throw UserError("--layout goes with --ranks or --tree");
  if (!counts.empty() && orders.families.empty() && orders.reducers.empty() &&
      orders.revealed.empty()) {
    throw UserError(
        "serial orders use no ranks; add a family or an algorithm, or leave out --ranks");
  }
  const Layout chosen = layout.empty() ? Layout::block : find_named(kLayouts, layout, "layout");
  std::vector<Partition> partitions;
  partitions.reserve(counts.size());
  for (const std::size_t ranks : counts) partitions.push_back({ranks, chosen});
  return partitions;
}

}  // namespace redscope

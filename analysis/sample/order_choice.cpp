#include "analysis/sample/order_choice.hpp"

#include <fmt/core.h>

#include "analysis/trees/reducer_file.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

Orders chosen_orders(const OrderChoice& choice, Reduction reduction) {
  Orders orders;
  for (const std::string& word : choice.families) orders.add(word);
  if (choice.families.empty()) orders.families.assign(kFamilies.begin(), kFamilies.end());
  if (choice.families.empty() && !choice.rank_counts.empty()) {
    for (const std::string& word : Reducer::algorithm_words()) orders.add(word);
    orders.add("exact");
  }
  for (const std::string& file : choice.tree_files)
    orders.add(names_a_file(file) ? file : "./" + file);
  if (choice.adds_serial) orders.add_serial(reduction);
  return orders;
}

std::vector<Partition> chosen_partitions(const OrderChoice& choice, const Orders& orders) {
  const std::string_view prefix = choice.option_prefix;
  std::set<std::size_t> counts = choice.rank_counts;
  if (const std::size_t revealed = orders.revealed_ranks(); revealed > 0) {
    counts.insert(revealed);
    if (counts.size() > 1) {
      throw UserError(fmt::format("{} is for {} ranks; leave out {}ranks", orders.revealed[0].path,
                                  revealed, prefix));
    }
  }
  if (counts.empty() && !choice.layout.empty())
    throw UserError(fmt::format("{0}layout goes with {0}ranks or {0}tree", prefix));
  const bool is_all_serial =
      orders.families.empty() && orders.reducers.empty() && orders.revealed.empty();
  if (!counts.empty() && is_all_serial) {
    throw UserError(fmt::format(
        "serial orders use no ranks; add a family or an algorithm, or leave out {}ranks", prefix));
  }
  const Layout layout =
      choice.layout.empty() ? Layout::block : find_named(kLayouts, choice.layout, "layout");
  std::vector<Partition> partitions;
  for (const std::size_t ranks : counts) partitions.push_back({ranks, layout});
  return partitions;
}

}  // namespace

void choose_orders(const OrderChoice& choice, Reduction reduction, SampleOptions& options) {
  options.orders = chosen_orders(choice, reduction);
  options.partitions = chosen_partitions(choice, options.orders);
}

}  // namespace redscope

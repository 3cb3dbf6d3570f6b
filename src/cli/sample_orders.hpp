#pragma once

#include <string>
#include <vector>

#include "analysis/sample/orders.hpp"
#include "src/program/command_line.hpp"

namespace redscope {

/// The options of `sample` that say which orders to try, and on how many ranks.
struct SampleOrders {
  std::vector<std::string> words;
  std::vector<std::string> files;
  std::vector<std::string> rank_counts;
  std::string layout;
  bool adds_serial = false;

  void declare(CommandLine& options);

  [[nodiscard]] Orders orders() const;

  /// In rising order of ranks; empty if the trees are over the values themselves.
  [[nodiscard]] std::vector<Partition> partitions(const Orders& orders) const;
};

}  // namespace redscope

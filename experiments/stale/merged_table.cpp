
#include "experiments/stale/parameter_table.hpp"

namespace redscope::learning {
namespace {

class MergedTable final : public ParameterTable {
 public:
  MergedTable(const Group& group, TableShape shape, Collectives layer, ShardCallback on_shard)
      : ParameterTable(std::move(shape)),
        group_(group),
        layer_(std::move(layer)),
        on_shard_(std::move(on_shard)),
        merged_(cache_.size()) {}

  void next_clock() override {
    layer_.allreduce(batch_, batch_);
    // As a ring would send: a reduce-scatter and an allgather, of (P - 1)/P of the batch each.
    const auto ranks = static_cast<double>(group_.size());
    bytes_sent_ += 2 * (ranks - 1) / ranks * static_cast<double>(batch_.size() * sizeof(float));
    for (std::size_t i = 0; i < merged_.size(); ++i)
      cache_[i] = merged_[i] += std::exchange(batch_[i], 0.0F);
    const Blocks shards{shape_.rows, group_.size()};
    const std::size_t first = shards.start(group_.rank());
    on_shard_(first, std::span(merged_).subspan(first * shape_.width,
                                                shards.size(group_.rank()) * shape_.width));
  }

  std::vector<float> finish() override { return std::move(merged_); }

 private:
  Group group_;
  Collectives layer_;
  ShardCallback on_shard_;
  std::vector<float> merged_;  // the same bits on every rank
};

}  // namespace

std::unique_ptr<ParameterTable> merged_table(const Group& group, TableShape shape,
                                             Collectives layer, ShardCallback on_shard) {
  return std::make_unique<MergedTable>(group, std::move(shape), std::move(layer),
                                       std::move(on_shard));
}

}  // namespace redscope::learning

#include "src/pmpi/reductions/exchange.hpp"
#include "src/pmpi/reductions/observer.hpp"
#include "src/pmpi/reductions/program_rounding.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"

namespace redscope::pmpi {
namespace {

class GatheringExchange : public Exchange {
 public:
  GatheringExchange(std::shared_ptr<Reduction> reduction, std::vector<std::byte>* buffer,
                    StartGather gather)
      : reduction_(std::move(reduction)),
        records_(*reduction_, buffer != nullptr ? *buffer : buffer_, reduction_->room_for_sums),
        gather_(std::move(gather)) {}

  void start() override { check_mpi(gather_(records_, &request_)); }
  int test(int& is_done) override { return test_each({&request_, 1}, is_done); }

  void finish() override {
    switch (reduction_->plan.strategy) {
      case Strategy::library:
      case Strategy::observe: break;  // the library has written the results
      case Strategy::reducer: run_reducer_keeping_operands(); break;
      case Strategy::rebuilt_sum: combine_rebuilt_sums(*reduction_, records_); break;
    }
    if (reduction_->is_measured()) observe_gathered(*reduction_, records_);
  }

 private:
  /// A reducer may overwrite the gathered operands, which the observer still needs.
  void run_reducer_keeping_operands() {
    std::vector<std::byte> kept;
    if (reduction_->is_measured())
      kept.assign(records_.data, records_.data + records_.ranks * records_.stride);
    run_reducer();
    std::ranges::copy(kept, records_.data);
  }

  void run_reducer() {
    ReducerChoice choice = ReducerChoice::elsewhere;
    for (std::size_t rank = 0; rank < records_.ranks; ++rank)
      choice = std::min(choice, records_.header(rank).choice);
    const Reducer& reducer = reduction_->session.reducer(choice);
    if (reducer.kind() == Reducer::Kind::native) return;
    const InProgramRounding rounded(reduction_->call, reducer);
    const Call& call = rounded.call();
    const CallShape shape = reduction_->shape();
    Combiner combiner(reducer, shape, *call.join);
    combine_received(call, reduction_->received(), combiner, records_.operands(), records_.stride);
    reduction_->deliver_results();
    reduction_->count_as_changed();
  }

  std::shared_ptr<Reduction> reduction_;
  std::vector<std::byte> buffer_;
  RankRecords records_;
  StartGather gather_;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

}  // namespace

std::unique_ptr<Exchange> gathering_exchange(std::shared_ptr<Reduction> reduction,
                                             std::vector<std::byte>* buffer, StartGather gather) {
  return std::make_unique<GatheringExchange>(std::move(reduction), buffer, std::move(gather));
}

}  // namespace redscope::pmpi

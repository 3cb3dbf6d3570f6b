#include <atomic>

#include "reducers/mpi/fixed_collective.hpp"
#include "src/pmpi/reductions/exchange.hpp"
#include "src/pmpi/reductions/rebuilt_sums.hpp"
#include "src/pmpi/reductions/sliced_check.hpp"

namespace redscope::pmpi {
namespace {

using Outlier = FixedCollective::Outlier;

std::atomic<std::uint64_t> next_spread_call = 0;

class SpreadExchange : public Exchange {
 public:
  explicit SpreadExchange(std::shared_ptr<Reduction> reduction)
      : reduction_(std::move(reduction)),
        members_(reduction_->communicator->members),
        headers_(members_.size()),
        messages_(reduction_->session) {
    if (is_rebuilt() || reduction_->may_be_exact())
      sum_.emplace(reduction_->group(), reduction_->call);
    if (reduction_->is_measured()) check_ = std::make_unique<SlicedCheck>(reduction_);
  }

  void start() override {
    const Group& group = reduction_->group();
    const SpreadHeader& own = headers_[group.rank()] = {
        next_spread_call++, sum_ ? sum_->outliers().size() : 0,
        reduction_->clock,  static_cast<std::uint32_t>(reduction_->parts_per_kept_value()),
        reduction_->choice, reduction_->rounds_to_nearest};
    if (own.outliers > 0) send_outliers(own.serial);
    check_mpi(PMPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, headers_.data(), sizeof own, MPI_BYTE,
                              group.communicator(), requests_.data()));
    if (sum_) check_mpi(sum_->start(&requests_[1]));
    if (check_) check_mpi(check_->start(&requests_[2]));
  }

  int test(int& is_done) override {
    const int code = test_each(requests_, is_done);
    if (code == MPI_SUCCESS && is_done != 0 && sum_ && !has_all_outliers()) is_done = 0;
    return code;
  }

  void finish() override {
    const ReducerChoice choice = std::ranges::min(headers_, {}, &SpreadHeader::choice).choice;
    if (is_rebuilt()) {
      sum_->deliver();
      deliver_rebuilt_sums(*reduction_);
    } else if (sum_ && reduction_->session.reducer(choice).kind() == Reducer::Kind::exact) {
      sum_->deliver();
      reduction_->deliver_results();
      reduction_->count_as_changed();
    }
    if (!check_) return;
    Session& session = reduction_->session;
    {
      const std::lock_guard lock(session.mutex);
      for (const SpreadHeader& header : headers_)
        session.clock = std::max(session.clock, header.clock);
    }
    check_->exchange_results(std::move(headers_));
    run_in_background(std::move(check_));
  }

 private:
  [[nodiscard]] bool is_rebuilt() const {
    return reduction_->plan.strategy == Strategy::rebuilt_sum;
  }

  /// Whether the results of one rank include the operands of another.
  [[nodiscard]] bool needs(std::size_t receiver, std::size_t sender) const {
    const ReceivedPart received(reduction_->call, receiver, members_.size());
    return received.count > 0 && sender < received.contributors;
  }

  void send_outliers(std::uint64_t serial) const {
    const auto bytes = std::as_bytes(sum_->outliers());
    std::vector<std::byte> buffer(bytes.begin(), bytes.end());
    OwnMessages messages(reduction_->session);
    for (std::size_t rank = 0; rank < members_.size(); ++rank) {
      if (needs(rank, reduction_->group().rank()))
        messages.send(buffer, members_[rank], OwnMessages::Kind::outliers, serial);
    }
    send_in_background(std::move(messages), std::move(buffer));
  }

  /// Takes them from one rank at a time, so that it never holds all.
  bool has_all_outliers() {
    while (messages_.are_done()) {
      sum_->add_outliers(outliers_);
      outliers_.clear();
      if (next_sender_ == members_.size()) return true;
      const std::size_t sender = next_sender_++;
      const SpreadHeader& header = headers_[sender];
      if (header.outliers == 0 || !needs(reduction_->group().rank(), sender)) continue;
      outliers_.resize(header.outliers);
      messages_.receive(std::as_writable_bytes(std::span(outliers_)), members_[sender],
                        OwnMessages::Kind::outliers, header.serial);
    }
    return false;
  }

  std::shared_ptr<Reduction> reduction_;
  const std::vector<int>& members_;
  std::vector<SpreadHeader> headers_;
  std::optional<FixedCollective> sum_;
  std::unique_ptr<SlicedCheck> check_;
  std::array<MPI_Request, 3> requests_{MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  OwnMessages messages_;
  std::vector<Outlier> outliers_;
  std::size_t next_sender_ = 0;
};

}  // namespace

std::unique_ptr<Exchange> spread_exchange(std::shared_ptr<Reduction> reduction) {
  return std::make_unique<SpreadExchange>(std::move(reduction));
}

}  // namespace redscope::pmpi

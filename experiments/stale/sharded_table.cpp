#include <algorithm>
#include <thread>

#include "experiments/stale/parameter_table.hpp"
#include "experiments/stale/shard.hpp"

namespace redscope::learning {
namespace {

/// A cached row is the last value that its shard sent, plus this rank's changes since then.
template <class Cell>
class ShardedTable final : public TableOf<Cell> {
  using Message = RowMessage<Cell>;
  using Kind = typename Message::Kind;

 public:
  ShardedTable(const Group& group, TableShape shape, std::size_t slack,
               ShardCallback<Cell> on_shard)
      : TableOf<Cell>(std::move(shape)),
        group_(group),
        slack_(slack),
        on_shard_(std::move(on_shard)),
        mailbox_(group),
        shards_{shape_.rows, group.size()},
        shard_(shards_.start(group.rank()), shards_.size(group.rank()), shape_.width, group.size()),
        views_(group.size()) {
    std::ranges::sort(shape_.used_rows);
    for (const std::uint32_t row : shape_.used_rows)
      views_[shards_.holding(row)].rows.push_back(row);
    for (std::size_t rank = 0; rank < group.size(); ++rank) {
      send(rank, {.kind = Kind::subscription, .rows = views_[rank].rows});
    }
  }

  void next_clock() override {
    for (std::size_t rank = 0; rank < group_.size(); ++rank) {
      Message& changes = views_[rank].unconfirmed.emplace_back();
      for (const std::uint32_t row : views_[rank].rows) {
        const auto cells = cells_of(batch_, row);
        if (std::ranges::all_of(cells, [](Cell change) { return change == 0; })) continue;
        changes.add_row(row, cells);
        std::ranges::fill(cells, Cell{});
      }
      send(rank, changes);
    }
    ++clock_;
    serve_until([&] { return staleness() <= slack_; });
    clock_start_staleness_ = staleness();
  }

  void serve() override {
    // A clock's staleness counts only once it starts work, since until then it has read nothing.
    this->max_staleness_ = std::max(this->max_staleness_, std::exchange(clock_start_staleness_, 0));
    receive_messages();
  }

  void drain() override {
    clock_start_staleness_ = 0;
    serve_until([&] { return staleness() == 0; });
  }

  std::vector<Cell> finish() override {
    drain();
    serve_until([&] { return mailbox_.is_idle(); });
    std::vector<Cell> whole(cache_.size());
    std::ranges::copy(shard_.values(), whole.begin() + static_cast<std::ptrdiff_t>(
                                                           shard_.first_row() * shape_.width));
    // Each cell is zero on all ranks but its owner, so the sum gathers the shards.
    CellSums(group_.communicator()).allreduce(whole);
    return whole;
  }

  [[nodiscard]] std::size_t clocks_of_others() const override {
    if (group_.size() == 1) return SIZE_MAX;
    return std::ranges::min_element(views_, {}, &View::clocks_of_others)->clocks_of_others;
  }

 private:
  using TableOf<Cell>::shape_, TableOf<Cell>::cache_, TableOf<Cell>::batch_;

  /// What this rank knows of one shard.
  struct View {
    std::vector<std::uint32_t> rows;
    std::size_t clocks_of_all = 0;
    std::size_t clocks_of_others = 0;
    std::deque<Message> unconfirmed;  ///< this rank's batches that the shard's values lack
  };

  [[nodiscard]] std::span<Cell> cells_of(std::vector<Cell>& table, std::size_t row) const {
    return {&table[row * shape_.width], shape_.width};
  }

  [[nodiscard]] std::size_t staleness() const {
    return clock_ - std::ranges::min_element(views_, {}, &View::clocks_of_all)->clocks_of_all;
  }

  void send(std::size_t rank, const Message& message) {
    this->bytes_sent_ += static_cast<double>(mailbox_.send(rank, message));
  }

  template <class Ready>
  void serve_until(Ready ready) {
    for (receive_messages(); !ready(); receive_messages()) std::this_thread::yield();
  }

  void receive_messages() {
    mailbox_.is_idle();
    while (std::optional<Message> message = mailbox_.receive()) {
      if (message->kind == Kind::subscription) {
        shard_.subscribe(std::move(*message));
      } else if (message->kind == Kind::values) {
        refresh(views_[message->sender], *message);
      } else if (shard_.add(*message)) {
        shard_.publish([&](std::size_t rank, const Message& values) { send(rank, values); });
        on_shard_(shard_.first_row(), shard_.values());
      }
    }
  }

  void refresh(View& view, const Message& fresh) {
    view.clocks_of_others = fresh.clocks_of_others;
    view.clocks_of_all = std::min(fresh.clocks_of_others, fresh.clocks_of_reader);
    while (view.unconfirmed.size() > clock_ - fresh.clocks_of_reader) view.unconfirmed.pop_front();
    const std::size_t width = shape_.width;
    for (std::size_t k = 0; k < fresh.rows.size(); ++k) {
      const std::size_t first = fresh.rows[k] * width;
      for (std::size_t j = 0; j < width; ++j)
        cache_[first + j] = fresh.values[k * width + j] + batch_[first + j];
    }
    for (const Message& own : view.unconfirmed) {
      auto refreshed = fresh.rows.begin();  // both lists are sorted
      for (std::size_t k = 0; k < own.rows.size(); ++k) {
        while (refreshed != fresh.rows.end() && *refreshed < own.rows[k]) ++refreshed;
        if (refreshed == fresh.rows.end() || *refreshed != own.rows[k]) continue;
        for (std::size_t j = 0; j < width; ++j)
          cache_[own.rows[k] * width + j] += own.values[k * width + j];
      }
    }
  }

  Group group_;
  std::size_t slack_;
  ShardCallback<Cell> on_shard_;
  Mailbox<Cell> mailbox_;
  Blocks shards_;
  Shard<Cell> shard_;
  std::vector<View> views_;
  std::size_t clock_ = 0;
  std::size_t clock_start_staleness_ = 0;
};

}  // namespace

template <class Cell>
std::unique_ptr<TableOf<Cell>> sharded_table(const Group& group, TableShape shape,
                                             std::size_t slack, ShardCallback<Cell> on_shard) {
  return std::make_unique<ShardedTable<Cell>>(group, std::move(shape), slack, std::move(on_shard));
}

template std::unique_ptr<TableOf<float>> sharded_table<float>(const Group&, TableShape, std::size_t,
                                                              ShardCallback<float>);
template std::unique_ptr<TableOf<Count>> sharded_table<Count>(const Group&, TableShape, std::size_t,
                                                              ShardCallback<Count>);

}  // namespace redscope::learning

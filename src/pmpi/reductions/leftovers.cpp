#include "src/pmpi/reductions/leftovers.hpp"

#include "src/pmpi/reductions/background.hpp"
#include "src/pmpi/reductions/ledger_entry.hpp"

namespace redscope::pmpi {
namespace {

class LeftoverCheck : public BackgroundTask {
 public:
  LeftoverCheck(Session& session, std::span<const int> members, std::uint64_t serial,
                std::span<const std::byte> own)
      : session_(session),
        messages_(session),
        buffer_(members.size() * own.size()),
        records_{buffer_.data(), own.size(), members.size()} {
    std::ranges::copy(own, buffer_.begin());
    for (std::size_t rank = 1; rank < members.size(); ++rank) {
      messages_.receive({records_.row<std::byte>(rank), own.size()}, members[rank],
                        OwnMessages::Kind::leftovers, serial);
    }
  }

  bool advance() override {
    if (!messages_.are_done()) return false;
    LedgerEntry(session_, records_.count, 0).enter_all(records_);
    return true;
  }

 private:
  Session& session_;
  OwnMessages messages_;
  std::vector<std::byte> buffer_;
  Rows records_;
};

}  // namespace

void check_leftovers(Session& session, std::span<const int> members, std::uint64_t serial,
                     std::span<const std::byte> records) {
  if (members[0] == static_cast<int>(session.world.rank()))
    return run_in_background(std::make_unique<LeftoverCheck>(session, members, serial, records));
  std::vector<std::byte> buffer(records.begin(), records.end());
  OwnMessages messages(session);
  messages.send(buffer, members[0], OwnMessages::Kind::leftovers, serial);
  send_in_background(std::move(messages), std::move(buffer));
}

}  // namespace redscope::pmpi

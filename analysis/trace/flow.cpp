#include "analysis/trace/flow.hpp"

#include <algorithm>
#include <tuple>

namespace redscope::traced {
namespace {

/// Its writer is in the stretch, and has no place in the order yet.
constexpr EventId kNotYet = kBeforeStretch - 1;

/// The latest events by their results, for values that came by a way that is not traced: an
/// argument, a function's result, or a library's copy.
class Results {
 public:
  explicit Results(std::size_t size) : latest_(size, kNeverWritten) {}

  void note(std::uint64_t bits, EventId id) { latest_[mixed(0, bits) & (latest_.size() - 1)] = id; }

  [[nodiscard]] EventId find(std::uint64_t bits, const std::vector<Event>& events) const {
    const EventId id = latest_[mixed(0, bits) & (latest_.size() - 1)];
    return is_event(id) && events[id].words[1] == bits ? id : kNeverWritten;
  }

 private:
  std::vector<EventId> latest_;
};

struct Reader {
  std::span<const std::uint64_t> words;  // that are left
  std::size_t count = 0;
  std::vector<EventId> variables = {};  // their latest writers
  Results results{1 << 14};
};

struct Contributions {
  std::size_t expected = 0;
  std::vector<EventId> events;
};

class Linker {
 public:
  Linker(Flow& flow, const Statements& statements) : flow_(flow), statements_(statements) {}

  void add_stream(const RecordedProcess& process, std::uint64_t thread, const MappedFile& file) {
    if (file.items<StreamHeader>().empty()) return;
    const auto number = static_cast<std::uint32_t>(readers_.size());
    const Stream& stream =
        flow_.streams.emplace_back(Stream{&process, thread, file.items<StreamHeader>()[0]});
    Reader& reader = readers_.emplace_back(
        Reader{file.items<std::uint64_t>().subspan(sizeof(StreamHeader) / 8)});
    reader.variables.assign(statements_.variables(), kNeverWritten);
    by_rank_[{process.header.job, process.header.rank, thread}] = number;
    for (std::size_t at = 0; at < reader.words.size(); ++reader.count) {
      const Event event{&reader.words[at], process.statement(reader.words[at] >> kVisitBits), 0, 0};
      // A process that was killed may leave half an event.
      if (event.statement == nullptr || (at += event.statement->words()) > reader.words.size())
        break;
      operands_ += event.statement->operands.size();
      if (event.statement->kind == StatementKind::contributes)
        ++reductions_[reduction_of(event, stream)].expected;
    }
  }

  /// The streams advance side by side, each by the same share of its length.
  void link() {
    std::size_t total = 0;
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      total += readers_[i].count;
      flow_.streams[i].events.reserve(readers_[i].count);
    }
    flow_.events.reserve(total);
    flow_.writers.reserve(operands_);
    const std::size_t rounds = total / readers_.size() / 64 + 1;
    for (std::size_t round = 1; round <= rounds; ++round) advance_all(round, rounds);
    // What is left waits in a circle, as after a race.
    while (flow_.events.size() < total) {
      for (std::uint32_t i = 0; i < readers_.size(); ++i) {
        if (flow_.streams[i].events.size() < readers_[i].count && take_next(i, true)) break;
      }
      advance_all(1, 1);
    }
  }

 private:
  static std::uint64_t reduction_of(const Event& event, const Stream& stream) {
    const std::uint64_t call = mixed(mixed(stream.process->header.job, event.statement->line),
                                     std::hash<std::string>()(event.statement->file));
    return mixed(mixed(call, event.index(kVisitOfCall)), event.index(kElement));
  }

  void advance_all(std::size_t round, std::size_t rounds) {
    for (std::size_t before = SIZE_MAX; before != flow_.events.size();) {
      before = flow_.events.size();
      for (std::uint32_t i = 0; i < readers_.size(); ++i) {
        const std::size_t goal = readers_[i].count * round / rounds;
        while (flow_.streams[i].events.size() < goal && take_next(i, false)) {
        }
      }
    }
  }

  [[nodiscard]] EventId at_clock(std::uint32_t number, std::uint64_t clock) const {
    const Stream& stream = flow_.streams[number];
    const std::uint64_t place = clock - stream.header.first_clock;
    if (place >= readers_[number].count) return kBeforeStretch;
    return place < stream.events.size() ? stream.events[place] : kNotYet;
  }

  [[nodiscard]] EventId stamped(const Event& event, Stamp stamp) const {
    const Stream& own = flow_.streams[event.stream];
    const bool is_received = event.statement->kind == StatementKind::receives;
    if (!is_received && stamp.thread() == own.thread) return at_clock(event.stream, stamp.clock());
    const ProcessHeader& header = own.process->header;
    const auto found =
        by_rank_.find({header.job, is_received ? stamp.statement() : header.rank, stamp.thread()});
    return found == by_rank_.end() ? kBeforeStretch : at_clock(found->second, stamp.clock());
  }

  EventId writer_of(const Event& event, std::size_t i) {
    constexpr EventId kJustNow = 16;
    const Operand& operand = event.statement->operands[i];
    const std::uint64_t bits = event.bits(i);
    Reader& reader = readers_[event.stream];
    if (operand.source == Operand::Source::integer) return kNeverWritten;
    if (operand.source == Operand::Source::memory) {
      const Stamp stamp = event.stamp(i);
      if (stamp.is_open_receive()) return kOpenReceive;
      if (stamp.word > Stamp::kUntraced) return stamped(event, stamp);
      if (!operand.is_float && is_distinctive(bits, false)) {
        for (const Results* results : {&reader.results, &all_}) {
          if (const EventId copied = results->find(bits, flow_.events); is_event(copied))
            return copied;
        }
      }
      return stamp.word == Stamp::kNever ? kNeverWritten : kUntracedWriter;
    }
    EventId& latest = reader.variables[operand.variable];
    if (operand.variable != 0 && is_event(latest) && flow_.events[latest].words[1] == bits)
      return latest;
    const EventId found = reader.results.find(bits, flow_.events);
    const std::vector<EventId>& own = flow_.streams[event.stream].events;
    if (is_event(found) && (is_distinctive(bits, operand.is_float) || own.size() <= kJustNow ||
                            found >= own[own.size() - kJustNow]))
      return latest = found;
    return flow_.starts_late && operand.variable != 0 ? kBeforeStretch : kUntracedWriter;
  }

  /// False if it has to wait for a writer.
  bool take_next(std::uint32_t number, bool is_forced) {
    Reader& reader = readers_[number];
    Stream& stream = flow_.streams[number];
    const Event event{reader.words.data(), stream.process->statement(reader.words[0] >> kVisitBits),
                      static_cast<std::uint32_t>(flow_.writers.size()), number};
    const Statement& statement = *event.statement;
    for (std::size_t i = 0; i < statement.operands.size(); ++i) {
      const EventId writer = writer_of(event, i);
      if (writer == kNotYet && !is_forced) return flow_.writers.resize(event.first_writer), false;
      flow_.writers.push_back(writer == kNotYet ? kUntracedWriter : writer);
    }
    const auto id = static_cast<EventId>(flow_.events.size());
    if (statement.is_reduction()) {
      const Contributions& given = reductions_[reduction_of(event, stream)];
      if (given.events.size() < given.expected && !is_forced) return false;
      flow_.writers.insert(flow_.writers.end(), given.events.begin(), given.events.end());
    } else if (statement.kind == StatementKind::contributes) {
      reductions_[reduction_of(event, stream)].events.push_back(id);
    }
    flow_.events.push_back(event);
    stream.events.push_back(id);
    reader.words = reader.words.subspan(statement.words());
    if (statement.variable != 0) reader.variables[statement.variable] = id;
    const bool writes =
        statement.kind != StatementKind::tests && statement.kind != StatementKind::prints &&
        statement.kind != StatementKind::truncates && statement.kind != StatementKind::contributes;
    if (writes) reader.results.note(event.words[1], id);
    if (writes && statement.variable == 0) all_.note(event.words[1], id);
    return true;
  }

  Flow& flow_;
  const Statements& statements_;
  std::vector<Reader> readers_;  // as the flow's streams
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, std::uint32_t> by_rank_;
  std::unordered_map<std::uint64_t, Contributions> reductions_;
  Results all_{1 << 19};
  std::size_t operands_ = 0;
};

}  // namespace

Flow::Flow(const Recording& recording, const Statements& statements) : processes(recording) {
  Linker linker(*this, statements);
  for (const RecordedProcess& process : processes) {
    for (const RecordedThread& thread : process.threads) {
      if (!thread.events.empty())
        linker.add_stream(process, thread.number, files_.emplace_back(thread.events));
    }
  }
  if (streams.empty()) return;
  starts_late = std::ranges::any_of(
      streams, [](const Stream& stream) { return stream.header.first_clock > 1; });
  linker.link();
  std::map<const RecordedProcess*, std::uint64_t> reached;
  for (const Stream& stream : streams)
    reached[stream.process] += stream.header.first_clock - 1 + stream.events.size();
  ends_early = std::ranges::any_of(
      reached, [](const auto& entry) { return entry.first->header.statements != entry.second; });
}

}  // namespace redscope::traced

#pragma once

#include "analysis/trace/recording.hpp"

namespace redscope::traced {

/// An event by its place in a Flow, or one of those below.
using EventId = std::uint32_t;

inline constexpr EventId kNeverWritten = UINT32_MAX;
inline constexpr EventId kUntracedWriter = UINT32_MAX - 1;  ///< such as a library
inline constexpr EventId kOpenReceive = UINT32_MAX - 2;
inline constexpr EventId kBeforeStretch = UINT32_MAX - 3;

constexpr bool is_event(EventId id) { return id < kBeforeStretch; }

/// One visit to a statement.
struct Event {
  const std::uint64_t* words;
  const Statement* statement;
  std::uint32_t first_writer;
  std::uint32_t stream;

  [[nodiscard]] std::uint64_t visit() const { return words[0] % (std::uint64_t{1} << kVisitBits); }
  [[nodiscard]] double result() const { return value_of(words[1], statement->is_float); }
  [[nodiscard]] std::uint64_t bits(std::size_t operand) const {
    return words[statement->operands[operand].word];
  }
  [[nodiscard]] double operand(std::size_t i) const {
    return value_of(bits(i), statement->operands[i].is_float);
  }
  /// Of an operand from memory.
  [[nodiscard]] Stamp stamp(std::size_t i) const {
    return {words[statement->operands[i].word + 1]};
  }
  [[nodiscard]] std::uint64_t index(std::size_t i) const {
    return words[statement->first_index + i];
  }
};

/// The events of one thread.
struct Stream {
  const RecordedProcess* process = nullptr;
  std::uint64_t thread = 0;
  StreamHeader header = {};
  std::vector<EventId> events = {};  ///< by its clock, from `header.first_clock`
};

/// The recorded stretch of a run, with the event that wrote each operand. The events of all ranks
/// and threads are in one order, in which each comes after its writers.
struct Flow {
  /// The recording must outlive it.
  Flow(const Recording& recording, const Statements& statements);

  /// Of its operands; for the result of a reduction, the ranks' contributions.
  [[nodiscard]] std::span<const EventId> writers_of(EventId id) const {
    const std::size_t end = id + 1 < events.size() ? events[id + 1].first_writer : writers.size();
    return {writers.data() + events[id].first_writer, end - events[id].first_writer};
  }

  /// Where the operand's value was made, through all copies and messages.
  [[nodiscard]] EventId maker_of(EventId id, std::size_t operand) const {
    EventId writer = writers_of(id)[operand];
    while (is_event(writer) && events[writer].statement->moves_value())
      writer = writers_of(writer)[0];
    return writer;
  }

  [[nodiscard]] const Stream& stream_of(EventId id) const { return streams[events[id].stream]; }
  [[nodiscard]] std::uint64_t rank_of(EventId id) const {
    return stream_of(id).process->header.rank;
  }

  const Recording& processes;
  std::vector<Event> events;
  std::vector<EventId> writers;
  std::vector<Stream> streams;
  bool starts_late = false;  ///< statements ran before the stretch
  bool ends_early = false;

 private:
  std::deque<MappedFile> files_;
};

}  // namespace redscope::traced

#pragma once

#include <filesystem>
#include <optional>

#include "analysis/trace/statement.hpp"

// The files that a traced run has left.

namespace redscope::traced {

struct RecordedThread {
  std::uint64_t number = 0;
  std::filesystem::path events;  ///< empty if it has none
  std::filesystem::path samples;
};

struct RecordedProcess {
  ProcessHeader header;
  std::vector<const Statement*> statements;  ///< by its own numbers
  std::vector<std::uint64_t> visits;         ///< likewise; empty if it did not end well
  std::vector<std::uint64_t> reductions;     ///< as kReductionsFile has them
  std::vector<RecordedThread> threads;
  std::filesystem::path stack;

  /// Null for a number that it has not given out.
  [[nodiscard]] const Statement* statement(std::uint64_t number) const {
    return number < statements.size() ? statements[number] : nullptr;
  }
};

/// By rank, and for one rank in the order in which they were launched.
using Recording = std::vector<RecordedProcess>;

Recording read_recording(const std::filesystem::path& folder, Statements& statements);

/// A run stops counting at the end of its stretch, so it takes the visits of one that went on.
void take_visits(const Recording& whole, Recording& recording);

void write_plan(const std::filesystem::path& folder, const Plan& plan,
                std::span<const Stretch> stretches);

/// A file that is mapped for reading.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  template <class Item>
  [[nodiscard]] std::span<const Item> items() const {
    return {static_cast<const Item*>(start_), bytes_ / sizeof(Item)};
  }

 private:
  void* start_ = nullptr;
  std::size_t bytes_;
};

}  // namespace redscope::traced

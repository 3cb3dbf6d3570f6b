#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reducers/mpi/group.hpp"
#include "support/document.hpp"

namespace redscope {

/// This process and those launched with it. Started without a launcher, it is a job of one that
/// never pays for MPI_Init. All members but the accessors are collective.
class Job {
 public:
  /// Unless it `joins_ranks`, it leaves MPI to the program that it will run, and is a job of one
  /// that knows its rank.
  Job(std::vector<std::string> arguments, bool joins_ranks);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] int ranks_on_node() const { return ranks_on_node_; }
  [[nodiscard]] const std::vector<std::string>& arguments() const { return arguments_; }
  [[nodiscard]] RunRecord record(std::uint64_t seed) const;

  /// All ranks. Starts MPI if no launcher did.
  [[nodiscard]] Group world() const;

  /// Runs `step` on every rank. If it throws on any, it throws a UserError on all.
  void together(const std::function<void()>& step) const;

  /// Gives every rank the first rank's values.
  template <class Sequence>
  void share(Sequence& values) const {
    std::uint64_t count = values.size();
    broadcast(std::as_writable_bytes(std::span(&count, 1)), 0);
    together([&] { values.resize(count); });
    broadcast(std::as_writable_bytes(std::span(values)), 0);
  }

  /// On the first rank, passes the words of each other rank to `take`.
  void collect(std::span<const std::uint64_t> words,
               const std::function<void(std::span<const std::uint64_t>)>& take) const;

  /// On the first rank, every rank's text.
  [[nodiscard]] std::vector<std::string> gather_texts(const std::string& mine) const;

 private:
  void broadcast(std::span<std::byte> bytes, int root) const;

  std::vector<std::string> arguments_;
  int rank_ = 0;
  int size_ = 1;
  int ranks_on_node_ = 1;
};

/// What to tell the user about an exception.
std::string cause_of(const std::exception& error);

}  // namespace redscope

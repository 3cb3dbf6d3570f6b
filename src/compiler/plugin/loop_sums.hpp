#pragma once

#include "src/compiler/plugin/carriers.hpp"
#include "src/compiler/plugin/facts.hpp"
#include "src/compiler/plugin/operations.hpp"

namespace redscope::plugin {

/// Rewrites the sums of one loop. A row's terms are added inline, in two words. Those of an exact
/// sum go in a buffer, which the runtime adds with vector code. The buffers are on the stack only
/// while the loop runs, and it makes no calls, so recursion does not pile them up.
class LoopSumWriter {
 public:
  /// Writes the ways out, and defines their results. An inner loop must come before an outer one.
  LoopSumWriter(const std::vector<const LoopSum*>& sums, const Motions& motions, Editor& editor,
                Carriers& carriers);

  /// Writes the start and the steps, which ask for the residuals of other values.
  void write_terms(const Facts& facts);

 private:
  struct State {
    const LoopSum* sum;
    Total start;
    Total so_far;  ///< for an exact sum: without the start and the buffer
    tree has_merged;
    std::size_t buffer_end;  ///< in bytes
    tree index;              ///< of the next term, in bytes from the buffer's end
    /// For a total in memory. If it does not hold what the loop stored last, the sum starts anew.
    tree address;
    tree stored;

    [[nodiscard]] bool is_exact() const { return sum->treatment.words == Treatment::Words::exact; }
  };

  void write_exit(const State& state, edge exit, Code& code);
  void write_memory_exit(const State& state, edge exit, Code& code);
  void define_result(use_operand_p use, Total total, const State& state, Code& code);
  void write_update(const State& state, const Update& update);
  void write_step(const State& state, const Step& step, Code& code);
  void begin(const State& state, Total start, Code& code) const;
  [[nodiscard]] std::vector<tree> terms_so_far(const State& state) const;
  void write_lanes(const Facts& facts, Code& start);
  Total close(const State& state, tree plain, tree type, Code& code) const;

  Loop* loop_;
  const Motions& motions_;
  Editor& editor_;
  Carriers& carriers_;
  std::vector<State> states_;
  std::size_t buffer_bytes_ = 0;  ///< of each
  std::size_t all_bytes_ = 0;
  tree buffers_;
  tree stack_;
  bool has_merging_terms_ = false;
};

}  // namespace redscope::plugin

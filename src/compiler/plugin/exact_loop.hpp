#pragma once

#include "src/compiler/plugin/shadows.hpp"
#include "src/compiler/plugin/strips.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Rewrites one loop sum. Each step puts its term in a buffer on the stack, the runtime adds full
/// buffers with vector code, and each way out of the loop rounds the total.
class ExactLoop {
 public:
  /// Writes the ways out, and gives `shadows` the results.
  ExactLoop(const LoopSum& sum, Editor& editor, Shadows& shadows);

  /// Writes the start and the steps, which ask for the shadows of other sums.
  void write_terms(Strips& strips);

  /// Removes the plain sum's stores if nothing can see them. Call it last.
  void drop_plain_stores();

 private:
  [[nodiscard]] tree count() const;
  void make_room(Code& code, tree terms, gassign* load);
  void write_exit(edge exit);
  void write_start();
  void write_term(Code& code, tree term, bool is_negated);
  void write_overlap_check(gimple* neighbour);

  const LoopSum& sum_;
  Editor& editor_;
  Shadows& shadows_;
  /// Nothing else can see the running sum. Otherwise the plain one has to go on in memory.
  bool is_unseen_;
  std::size_t capacity_;
  tree buffer_;
  tree end_;  ///< the index after the buffer's last term
  /// For a sum in memory. It is null until the first step, before which the place may not exist.
  tree address_ = nullptr;
  tree was_touched_ = nullptr;  ///< by a neighbour, and so the plain sum stands
};

}  // namespace redscope::plugin

#pragma once

#include "src/compiler/plugin/shadows.hpp"
#include "src/compiler/plugin/sums.hpp"

namespace redscope::plugin {

/// Rewrites one update. Where threads share the total, it becomes the rounded exact sum. Elsewhere
/// it stays the plain sum, since unseen code may read it, and only its shadow is exact.
class ExactUpdate {
 public:
  /// Gives `shadows` the results of the steps, if anything but the store uses them.
  ExactUpdate(const Update& update, Editor& editor, Shadows& shadows);

  /// May replace the store.
  void write();

 private:
  [[nodiscard]] tree may_start(const Step& step) const;
  void count_start(Code& code, const Step& step) const;
  void write_shared(Code& code);
  void write_in_place(Code& code);
  void write_step(const Step& step);

  const Update& update_;
  Editor& editor_;
  Shadows& shadows_;
  tree bytes_;
  tree site_ = nullptr;
};

}  // namespace redscope::plugin

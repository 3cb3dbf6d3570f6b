#pragma once

#include "src/compiler/plugin/perforation/flow_graph.hpp"
#include "src/compiler/plugin/perforation/iteration.hpp"

// Rewrites a loop so that it follows a schedule.

namespace redscope::plugin {

/// Where a loop's schedule comes from.
struct ScheduleSource {
  std::string description;  ///< the names of the loop and its parts
  tree context = null_pointer_node;
  std::optional<loops::Schedule> parts;     ///< if they are baked in
  std::optional<loops::Schedule> constant;  ///< if all is
};

class SkippingLoop {
 public:
  /// Notes what the rewrite needs, while the function is still in SSA form.
  SkippingLoop(const Iteration& iteration, const std::vector<std::size_t>& parts, bool may_skip,
               ScheduleSource source);

  /// Keeps an untouched copy of the loop and those inside it, for when none of them has a knob.
  void keep_plain_nest(const std::string& names);

  /// Inner loops first.
  void rewrite(const PlainFunction& function);

 private:
  /// From this statement on, steps are skipped with these sets of parts.
  struct Stretch {
    gimple* mark;
    std::uint64_t skipped;
  };

  void mark_stretches(const Iteration& iteration, const std::vector<std::size_t>& parts);
  void fetch_schedule();
  void keep_plain_copy(tree is_whole);
  void report_exits();
  void report_values(const PlainFunction& function);
  void guard_stretches();
  basic_block add_counting_iteration(const PlainFunction& function, basic_block next) const;
  basic_block add_partial_iteration(const Blocks& body, basic_block next) const;
  void unroll(const PlainFunction& function, loops::Schedule stride);
  void add_dispatch(const PlainFunction& function);

  ScheduleSource source_;
  bool may_skip_;
  bool is_innermost_;
  edge entry_;
  edge back_;
  edge first_back_;  // by which the PHIs knew it
  std::vector<gimple*> phis_;
  std::vector<gimple*> advancing_phis_;
  std::vector<gimple*> control_;
  std::vector<Stretch> stretches_;
  std::vector<tree> watched_;
  tree record_ = nullptr;
  tree schedule_ = nullptr;
  tree skipped_parts_ = nullptr;  // in the iteration at hand
};

}  // namespace redscope::plugin

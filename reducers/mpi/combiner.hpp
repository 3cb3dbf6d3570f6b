#pragma once

#include <cstddef>

#include "reducers/mpi/rows.hpp"
#include "reducers/numbers/join.hpp"
#include "reducers/trees/reducer.hpp"

namespace redscope {

/// The arithmetic of one call, once its operands are in one place. It neither depends on the
/// caller's floating-point environment nor changes it, except that a user's op runs in it.
class Combiner {
 public:
  /// Throws a UserError if the reducer does not fit the call. All three must outlive the Combiner.
  Combiner(const Reducer& reducer, const CallShape& shape, const Join& join);
  Combiner(const Reducer&, CallShape&&, const Join&) = delete;

  [[nodiscard]] bool is_exact() const { return is_exact_; }

  /// Reduces the elements from `first` on, and may overwrite the rows. With fewer rows than ranks,
  /// as in a scan, the tree is followed with the other ranks left out.
  void combine(const Rows& rows, std::size_t first, std::byte* results);

 private:
  void follow_trees(const Rows& rows, std::size_t first, std::byte* results);

  const Reducer& reducer_;
  const CallShape& shape_;
  const Join& join_;
  bool is_exact_;
  Segment segment_;  // the one last used
};

}  // namespace redscope

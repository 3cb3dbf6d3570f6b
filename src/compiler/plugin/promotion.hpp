#pragma once

#include "src/compiler/plugin/gcc.hpp"

namespace redscope::plugin {

/// The outermost loop without opaque calls around a statement, for any statement of the function.
class CallFreeLoops {
 public:
  explicit CallFreeLoops(const std::vector<gimple*>& statements);

  /// Null if even the innermost has a call. It lies within `limit`, if that is given.
  [[nodiscard]] Loop* around(const gimple* statement, const Loop* limit = nullptr) const;

  [[nodiscard]] bool has_calls(const Loop* loop) const { return with_calls_.contains(loop); }

 private:
  std::set<const Loop*> with_calls_;
};

/// A local sum lives in memory if MPI is given its address. This keeps it in a register in the
/// loops where nothing else can reach it. Returns whether there was one; SSA form must then be
/// renewed.
bool promote_local_sums(const std::vector<gimple*>& statements);

/// A short memcpy may have become a load of a wide integer, of which a float is then cut out. This
/// loads the float itself.
void load_floats_directly(const std::vector<gimple*>& statements);

/// Where both branches add doubles to a float, a newer GCC narrows only after they meet. This gives
/// each its own conversion back.
void narrow_on_each_path(function* body);

}  // namespace redscope::plugin

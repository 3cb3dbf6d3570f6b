#pragma once

#include "src/compiler/plugin/places.hpp"

namespace redscope::plugin {

/// A copy of memory to memory: of a struct, by memcpy, or by an integer that stands for its bytes.
struct BlockCopy {
  tree to = nullptr;  ///< addresses for memcpy, and else places
  tree from = nullptr;
  tree bytes = nullptr;  ///< only for memcpy

  static std::optional<BlockCopy> of(gimple* statement);

  [[nodiscard]] Object target() const {
    return bytes != nullptr ? object_behind(to) : object_of(to);
  }
  [[nodiscard]] Object source() const {
    return bytes != nullptr ? object_behind(from) : object_of(from);
  }
};

/// Where a function's arrays and variables are going, as far as the function itself shows.
class Destinations {
 public:
  explicit Destinations(const std::vector<gimple*>& statements);

  /// It goes to an MPI reduction, or is copied to something that does.
  [[nodiscard]] bool is_reduced(const Object& object) const;

  /// A small local array that is passed to a function, which may be a reduction's wrapper.
  [[nodiscard]] bool is_packed(const Object& object) const { return has(packed_, object); }

  /// Its elements are themselves the terms of a sum.
  [[nodiscard]] bool is_summed(const Object& object) const { return has(summed_, object); }

  /// Notes what the term was loaded from, if anything. With `is_merged`, threads add it up, which
  /// counts as a reduction.
  void note_term(tree term, bool is_merged);

  /// A loop that only goes through arrays: no inner loop, and no call. It has to stay fast.
  [[nodiscard]] bool is_streaming(const Loop* loop) const {
    return loop != nullptr && loop->inner == nullptr && !has_calls(loop);
  }
  [[nodiscard]] bool has_calls(const Loop* loop) const { return with_calls_.contains(loop); }

 private:
  static bool has(const std::set<Object>& objects, Object object);
  void note_call(gimple* call);

  std::set<Object> reduced_;
  std::set<Object> packed_;
  std::set<Object> summed_;
  std::set<const Loop*> with_calls_;
};

}  // namespace redscope::plugin

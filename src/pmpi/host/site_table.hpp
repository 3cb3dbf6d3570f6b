#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "src/launch/settings.hpp"

namespace redscope::pmpi {

/// The return addresses of the current thread, the innermost first, and its Python frames.
class ReturnAddresses {
 public:
  /// Takes `depth` frames beyond the interposer's own. With 0 it costs nothing. Hold no lock.
  explicit ReturnAddresses(std::size_t depth);

  [[nodiscard]] std::span<void* const> addresses() const { return {addresses_.data(), size_}; }
  [[nodiscard]] std::span<const Frame> script() const { return script_; }

 private:
  static constexpr std::size_t kOwnFrames = 8;  // room for the interposer's, which are dropped

  std::array<void*, kMostFrames + kOwnFrames> addresses_;
  std::size_t size_ = 0;
  std::vector<Frame> script_;
};

/// Finds the site of a stack. Names are looked up only when the run is over.
class SiteTable {
 public:
  SiteTable(std::deque<Site>& sites, std::size_t depth) : sites_(sites), depth_(depth) {}

  /// Past a limit, all new stacks of a call share one site that has none.
  Site& find(const char* call, const ReturnAddresses& stack, JoinKind kind = JoinKind::floats);

  /// That of any rank's call. It has no stack until this rank comes there too.
  Site& with_id(SiteId id);

 private:
  Site& look_up(std::uint64_t key, const char* call, const ReturnAddresses& stack, JoinKind kind);

  std::deque<Site>& sites_;
  std::size_t depth_;
  std::array<std::pair<std::uint64_t, Site*>, 64> recent_ = {};  ///< a cache of the next
  std::unordered_map<std::uint64_t, Site*> by_addresses_;
  std::unordered_map<SiteId, Site*> by_id_;
};

}  // namespace redscope::pmpi

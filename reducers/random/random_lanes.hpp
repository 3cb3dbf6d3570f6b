#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "reducers/random/random_stream.hpp"

namespace redscope {

/// Random numbers in bulk: eight RandomStreams taken in turn, whatever the vector width.
class RandomLanes {
 public:
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kMostDraws = 1024;

  using State =
      std::array<std::uint64_t, 4 * kLanes>;  ///< first words of all lanes, then second, ...

  explicit RandomLanes(const StreamName& name);

  /// Writes the first state of each name, which is quicker for several at once.
  static void start(std::span<const StreamName> names, State* states);

  /// `state` is what `start` gave for the name.
  RandomLanes(const StreamName& name, const State& state) : state_(state), name_(name) {}

  /// Word i comes from lane 1 + i % kLanes of the name. The size must be a multiple of kLanes.
  void fill(std::span<std::uint64_t> words);

  /// Positions for drawing without replacement: draws[i] is exactly uniform on [0, range - i), for
  /// i < count <= range. The entries after those hold nothing of use.
  void draw(std::uint32_t range, std::size_t count, std::array<std::uint32_t, kMostDraws>& draws);

 private:
  alignas(64) State state_;
  StreamName name_;
  std::optional<RandomStream> spare_;  // replaces the rare rejected draw
};

}  // namespace redscope

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reducers/random/random_stream.hpp"
#include "reducers/sampling/abreast.hpp"

namespace redscope {

/// The StepSequences of several trials of a short array, each in a vector lane.
struct StepLanes {
  static constexpr std::size_t kMostWords = kMostAbreastLeaves / 32 + 1;

  /// Gives each trial the steps that StepSequence draws from its stream.
  void draw(std::size_t leaf_count, const Abreast<StreamName>& streams);

  /// How many words each trial has. The last one is filled up with zeros.
  [[nodiscard]] std::size_t word_count() const { return (2 * leaves - 1) / 64 + 1; }

  /// The eight bytes of a trial's word, from its first steps on.
  [[nodiscard]] const unsigned char* bytes(std::size_t word, std::size_t trial) const {
    return reinterpret_cast<const unsigned char*>(&words[word * kAbreast + trial]);
  }

  alignas(64) std::array<std::uint64_t, kMostWords * kAbreast> words;
  /// The steps as they were drawn, twice in a row, so that their rotation is one stretch.
  alignas(64) std::array<std::uint64_t, 2 * kMostWords * kAbreast> unrotated;
  std::size_t leaves;
};

}  // namespace redscope

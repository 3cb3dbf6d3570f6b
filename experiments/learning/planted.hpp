#pragma once

#include <cstdint>

#include "experiments/datasets/datasets.hpp"

/// Generated problems with a known answer. The same size always gives the same data.
namespace redscope::learning {

/// Sparse, with twice as many features as examples. A feature occurs under one label
/// 7 times out of 10.
Examples planted_words(std::size_t count);

/// Dense: ten 8 by 8 patterns under noise.
Examples planted_images(std::size_t count);

/// The same patterns around zero, each as often negated as not, so that no linear rule finds them.
Examples planted_mirror_images(std::size_t count);

/// A matrix of rank 4 plus noise of this size, which no prediction can beat.
inline constexpr double kRatingNoise = 0.3;
std::vector<Rating> planted_ratings(std::size_t count, std::uint64_t seed = 0);

/// A light disc on a dark ground, under noise, of about `count` pixels.
GreyImage planted_disc(std::size_t count);

/// Each document mixes two topics, and word w belongs to topic w mod kPlantedTopics.
inline constexpr std::size_t kPlantedTopics = 10;
inline constexpr std::size_t kPlantedLength = 100;  ///< tokens in a document
Corpus planted_corpus(std::size_t documents);

}  // namespace redscope::learning

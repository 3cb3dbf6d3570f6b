#include "experiments/learning/planted.hpp"

#include <algorithm>
#include <cmath>

#include "reducers/random/random_stream.hpp"

namespace redscope::learning {
namespace {

Examples noisy_patterns(std::size_t count, bool is_mirrored) {
  RandomStream random({});
  std::array<std::array<double, 64>, 10> patterns;
  for (auto& pattern : patterns) std::ranges::generate(pattern, [&] { return random.uniform(); });
  Examples examples;
  for (std::size_t example = 0; example < count; ++example) {
    const std::size_t label = random.below(patterns.size());
    const double sign = is_mirrored && random.below(2) == 0 ? -1 : 1;
    for (std::size_t i = 0; i < patterns[label].size(); ++i) {
      const double pixel =
          is_mirrored ? sign * 1.2 * (patterns[label][i] - 0.5) : patterns[label][i];
      examples.add(i, static_cast<float>(pixel + 0.6 * random.bell()));
    }
    examples.finish_example(static_cast<double>(label));
  }
  return examples;
}

}  // namespace

Examples planted_words(std::size_t count) {
  // Each has the weight 1/6, which gives an example a length of about 1.
  constexpr std::size_t kWords = 36;
  RandomStream random({});
  Examples examples;
  std::vector<std::size_t> words;
  for (std::size_t example = 0; example < count; ++example) {
    const std::size_t label = random.below(2);
    words.clear();
    for (std::size_t i = 0; i < kWords; ++i) {
      const std::size_t leaning = random.below(10) < 7 ? label : 1 - label;
      words.push_back(2 * random.below(count) + leaning);
    }
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    for (const std::size_t word : words) examples.add(word, 1.0F / 6);
    examples.finish_example(label == 1 ? 1 : -1);
  }
  return examples;
}

Examples planted_images(std::size_t count) { return noisy_patterns(count, false); }

Examples planted_mirror_images(std::size_t count) { return noisy_patterns(count, true); }

std::vector<Rating> planted_ratings(std::size_t count, std::uint64_t seed) {
  RandomStream random({seed});
  const std::size_t side = 10 + count / 100;  // up to 100 ratings in a row
  std::vector<std::array<double, 4>> factors(2 * side);
  for (auto& factor : factors) std::ranges::generate(factor, [&] { return 0.7 * random.bell(); });
  std::vector<Rating> ratings;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i * side / count;
    const std::size_t column = random.below(side);
    double value = 3 + kRatingNoise * random.bell();
    for (std::size_t k = 0; k < 4; ++k) value += factors[row][k] * factors[side + column][k];
    ratings.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column),
                       static_cast<float>(value)});
  }
  return ratings;
}

GreyImage planted_disc(std::size_t count) {
  RandomStream random({});
  const double side = std::floor(std::sqrt(static_cast<double>(count)));
  GreyImage image{static_cast<std::size_t>(side), {}};
  for (std::size_t row = 0; row < image.width; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      const double x = static_cast<double>(column) / side - 0.5;
      const double y = static_cast<double>(row) / side - 0.5;
      const double grey = (x * x + y * y < 0.16 ? 0.65 : 0.35) + 0.15 * random.bell();
      image.pixels.push_back(static_cast<float>(std::clamp(grey, 0.0, 1.0)));
    }
  }
  return image;
}

Corpus planted_corpus(std::size_t documents) {
  constexpr std::size_t kWordsInTopic = 200;
  RandomStream random({});
  Corpus corpus{kPlantedTopics * kWordsInTopic, std::vector<std::vector<std::uint32_t>>(documents)};
  for (auto& document : corpus.documents) {
    const std::array topics{random.below(kPlantedTopics), random.below(kPlantedTopics)};
    document.reserve(kPlantedLength);
    while (document.size() < kPlantedLength) {
      const std::size_t rank =
          random.below(1 + random.below(kWordsInTopic));  // few words are common
      document.push_back(
          static_cast<std::uint32_t>(rank * kPlantedTopics + topics[random.below(2)]));
    }
  }
  return corpus;
}

}  // namespace redscope::learning

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

/// What the trainers learn from. Every reader takes plain or gzipped files, and throws a UserError
/// with the line and the cause.
namespace redscope {

/// The greatest number of a feature, row, word or node.
inline constexpr std::size_t kLargestId = 1'000'000'000;

/// Labelled sparse vectors, whose features are in rising order.
struct Examples {
  std::vector<double> labels;
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> features;
  std::vector<float> values;
  std::size_t dimension = 0;

  void add(std::size_t feature, float value) {
    features.push_back(static_cast<std::uint32_t>(feature));
    values.push_back(value);
    dimension = std::max(dimension, feature + 1);
  }
  void finish_example(double label) {
    labels.push_back(label);
    starts.push_back(features.size());
  }
  [[nodiscard]] std::span<const std::uint32_t> features_of(std::size_t example) const {
    return {features.data() + starts[example], features.data() + starts[example + 1]};
  }
};

/// LIBSVM text, or IDX images whose labels are in the file named like it with "labels" and "idx1".
Examples read_examples(const std::string& path);

/// Numbers names in the order in which they come. "7", "007" and "7.0" are one name.
class Names {
 public:
  std::uint32_t number(std::string_view name);
  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<std::string> names_;
};

struct Rating {
  std::uint32_t row;
  std::uint32_t column;
  float value;
};

/// Matrix Market, or lines of a user, an item and a rating. Files that belong together share names.
std::vector<Rating> read_ratings(const std::string& path, Names& rows, Names& columns);

/// Each document as the numbers of its words, from 0.
struct Corpus {
  std::size_t words = 0;
  std::vector<std::vector<std::uint32_t>> documents;
};

/// Counts are signed 32-bit integers, and the sum of two must fit.
inline constexpr std::size_t kMostTokens = 1'000'000'000;

/// Sees a corpus's size before its tokens take their memory, and may throw.
using CorpusCheck = std::function<void(std::size_t documents, std::size_t tokens)>;

/// UCI's bag-of-words format.
Corpus read_corpus(const std::string& path, const CorpusCheck& check = {});

/// A word on each line.
std::vector<std::string> read_vocabulary(const std::string& path, std::size_t words);

struct Points {
  std::size_t dimension = 0;
  std::vector<float> values;  ///< point by point

  [[nodiscard]] std::size_t size() const { return values.size() / dimension; }
  [[nodiscard]] const float* operator[](std::size_t point) const {
    return &values[point * dimension];
  }
};

/// A table with a point on each line.
Points read_points(const std::string& path);

struct Graph {
  struct Edge {
    std::array<std::uint32_t, 2> ends;
    float weight;
  };

  std::size_t nodes = 0;
  std::vector<Edge> edges;
  std::vector<std::uint32_t> terminals;
  std::string about_terminals;
};

/// Brightness from 0 to 1, row by row.
struct GreyImage {
  std::size_t width = 0;
  std::vector<float> pixels;
};

/// Joins neighbours that look alike, and each pixel to a dark or a light terminal.
Graph graph_of(const GreyImage& image);

/// A PGM image, or lines of two nodes and an optional weight. Without named terminals, they are
/// the nodes s and t, or else the least and the greatest.
Graph read_graph(const std::string& path, const std::vector<std::string>& terminals);

}  // namespace redscope

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "experiments/datasets/datasets.hpp"
#include "experiments/datasets/records.hpp"
#include "support/characters.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

Examples read_libsvm(ByteSource& bytes) {
  require_text(bytes, "LIBSVM text or IDX images");
  LineReader lines(bytes);
  Examples examples;
  std::vector<std::pair<std::size_t, float>> pairs;
  for (Records records(lines, ' '); records.next();) {
    const auto& fields = records.fields();
    if (fields.empty()) continue;
    if (contains(fields[0], ':')) throw records.error("the line has no label before its features");
    const float label = records.real(fields[0]);
    pairs.clear();
    for (const std::string_view field : std::span(fields).subspan(1)) {
      const std::size_t colon = field.find(':');
      if (field.starts_with("qid:")) continue;
      if (colon == std::string_view::npos) {
        throw records.error(fmt::format("expected FEATURE:VALUE, not \"{}\"", excerpt(field)));
      }
      pairs.emplace_back(records.whole(field.substr(0, colon), 0, kLargestId, "a feature"),
                         records.real(field.substr(colon + 1)));
    }
    if (!std::ranges::is_sorted(pairs)) std::ranges::sort(pairs);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (i > 0 && pairs[i].first == pairs[i - 1].first) {
        throw records.error(fmt::format("feature {} is given twice", pairs[i].first));
      }
      examples.add(pairs[i].first, pairs[i].second);
    }
    examples.finish_example(label);
  }
  return examples;
}

std::string_view take(ByteSource& bytes, std::size_t count) {
  const std::string_view taken = bytes.peek(count).substr(0, count);
  if (taken.size() < count) throw bytes.error("it is cut short");
  bytes.consume(count);
  return taken;
}

/// The sizes of an array of unsigned bytes.
std::vector<std::size_t> read_idx_header(ByteSource& bytes, char dimensions, const char* what) {
  if (take(bytes, 4) != std::string{0, 0, 8, dimensions}) {
    throw bytes.error(fmt::format("it does not hold IDX {} of unsigned bytes", what));
  }
  std::vector<std::size_t> sizes(static_cast<std::size_t>(dimensions));
  for (std::size_t& size : sizes) {
    for (const char byte : take(bytes, 4)) size = size << 8 | static_cast<unsigned char>(byte);
  }
  return sizes;
}

std::string path_of_labels(const ByteSource& images) {
  const std::filesystem::path path = images.name();
  std::string name = path.filename();
  if (const auto at = name.find("idx3"); at != std::string::npos) name.replace(at, 4, "idx1");
  const std::size_t at = name.find("images");
  if (at == std::string::npos) {
    throw images.error("its name needs \"images\" in it, where that of its labels has \"labels\"");
  }
  return path.parent_path() / name.replace(at, 6, "labels");
}

Examples read_idx(ByteSource& images) {
  const std::vector<std::size_t> sizes = read_idx_header(images, 3, "images");
  const double pixels = static_cast<double>(sizes[1]) * static_cast<double>(sizes[2]);
  if (pixels < 1 || pixels > kLargestId) throw images.error("its images have an impossible size");
  require_memory(8 * pixels * static_cast<double>(sizes[0]), images.name());
  ByteSource labels(path_of_labels(images));
  if (const std::size_t count = read_idx_header(labels, 1, "labels")[0]; count != sizes[0]) {
    throw labels.error(fmt::format("it has {} labels for {} images", count, sizes[0]));
  }
  Examples examples;
  examples.dimension = sizes[1] * sizes[2];
  for (std::size_t image = 0; image < sizes[0]; ++image) {
    const std::string_view greys = take(images, sizes[1] * sizes[2]);
    for (std::size_t i = 0; i < greys.size(); ++i) {
      if (greys[i] != 0)
        examples.add(i, static_cast<float>(static_cast<unsigned char>(greys[i])) / 255);
    }
    examples.finish_example(static_cast<unsigned char>(take(labels, 1)[0]));
  }
  if (!images.peek(1).empty()) throw images.error("it goes on after its last image");
  return examples;
}

}  // namespace

Examples read_examples(const std::string& path) {
  ByteSource bytes(path);
  const bool is_idx = bytes.peek(2).starts_with(std::string_view("\0\0", 2));
  Examples examples = is_idx ? read_idx(bytes) : read_libsvm(bytes);
  if (examples.features.empty()) throw bytes.error("it holds no example with a feature");
  return examples;
}

}  // namespace redscope

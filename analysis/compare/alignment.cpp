#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>

#include "analysis/compare/printout.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

/// Consecutive lines of one skeleton, such as a solver's iterations.
struct Block {
  std::uint64_t skeleton;
  std::vector<std::size_t> lines;
};

std::vector<Block> blocks_of(const Printout& printout) {
  std::vector<Block> blocks;
  for (std::size_t line = 0; line < printout.size(); ++line) {
    if (blocks.empty() || blocks.back().skeleton != printout[line].skeleton) {
      blocks.push_back({printout[line].skeleton, {}});
    }
    blocks.back().lines.push_back(line);
  }
  return blocks;
}

/// The fewest blocks to pass over on each side until two match again.
std::pair<std::size_t, std::size_t> next_match(std::span<const Block> a, std::span<const Block> b) {
  std::unordered_map<std::uint64_t, std::size_t> in_a;
  std::unordered_map<std::uint64_t, std::size_t> in_b;
  for (std::size_t gap = 0; gap < std::max(a.size(), b.size()); ++gap) {
    if (gap < a.size()) in_a.try_emplace(a[gap].skeleton, gap);
    if (gap < b.size()) in_b.try_emplace(b[gap].skeleton, gap);
    if (gap < a.size() && in_b.contains(a[gap].skeleton)) return {gap, in_b[a[gap].skeleton]};
    if (gap < b.size() && in_a.contains(b[gap].skeleton)) return {in_a[b[gap].skeleton], gap};
  }
  return {a.size(), b.size()};
}

/// A whole number before other numbers is taken for a step or a rank, which names its line.
std::uint64_t label_of(const PrintedLine& line) {
  const bool has_label = line.numbers.size() > 1 &&
                         line.number(0).find_first_not_of("0123456789") == std::string::npos;
  return Digest().add(line.skeleton).add_text(has_label ? line.number(0) : "").value();
}

std::uint64_t skeleton_of(const PrintedLine& line) { return line.skeleton; }

class Matching {
 public:
  Matching(const Printout& reference, const Printout& other)
      : partners(reference.size(), kNoLine),
        reference_(reference),
        other_(other),
        is_taken_(other.size()) {}

  /// Pairs the free lines of equal key, in order.
  void pair_up(std::span<const std::size_t> ours, std::span<const std::size_t> theirs,
               std::uint64_t (*key_of)(const PrintedLine&)) {
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> free_lines;  // the first on top
    for (std::size_t i = theirs.size(); i-- > 0;) {
      if (!is_taken_[theirs[i]]) free_lines[key_of(other_[theirs[i]])].push_back(theirs[i]);
    }
    for (const std::size_t line : ours) {
      if (partners[line] != kNoLine) continue;
      std::vector<std::size_t>& candidates = free_lines[key_of(reference_[line])];
      if (candidates.empty()) continue;
      is_taken_[partners[line] = candidates.back()] = true;
      candidates.pop_back();
    }
  }

  std::vector<std::size_t> partners;

 private:
  const Printout& reference_;
  const Printout& other_;
  std::vector<bool> is_taken_;
};

std::vector<std::size_t> all_lines(const Printout& printout) {
  std::vector<std::size_t> lines(printout.size());
  std::iota(lines.begin(), lines.end(), 0);
  return lines;
}

}  // namespace

std::vector<std::size_t> align(const Printout& reference, const Printout& other) {
  const std::vector<Block> ours = blocks_of(reference);
  const std::vector<Block> theirs = blocks_of(other);
  std::vector<std::pair<const Block*, const Block*>> pairs;
  std::vector<std::size_t> strays;  // in blocks that have no partner
  for (std::size_t a = 0, b = 0; a < ours.size() && b < theirs.size(); ++a, ++b) {
    const auto [skipped_a, skipped_b] =
        next_match(std::span(ours).subspan(a), std::span(theirs).subspan(b));
    a += skipped_a;
    b += skipped_b;
    if (a < ours.size()) pairs.emplace_back(&ours[a], &theirs[b]);
  }
  for (std::size_t next = 0; const Block& block : ours) {
    if (next < pairs.size() && pairs[next].first == &block) {
      ++next;
    } else {
      strays.insert(strays.end(), block.lines.begin(), block.lines.end());
    }
  }
  // Strays may have been printed by ranks in another order.
  Matching matching(reference, other);
  for (const auto key_of : {label_of, skeleton_of}) {
    for (const auto& [a, b] : pairs) matching.pair_up(a->lines, b->lines, key_of);
    if (reference.size() == other.size()) matching.pair_up(strays, all_lines(other), key_of);
  }
  return matching.partners;
}

}  // namespace redscope

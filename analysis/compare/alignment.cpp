#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/printout.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

using LineList = std::span<const std::uint32_t>;

/// What two lines must share to be paired, from the most to the least.
enum class Likeness { all_numbers, label, skeleton };

std::uint64_t line_key(const Printout& printout, std::uint32_t index, Likeness likeness) {
  const Printout::Line& line = printout.lines()[index];
  // A whole number before other numbers is taken for a step or a rank, which names its line.
  const bool has_label = line.numbers > 1 && is_whole_number(printout.number(line.first_number));
  const std::uint32_t numbers = likeness == Likeness::all_numbers          ? line.numbers
                                : likeness == Likeness::label && has_label ? 1
                                                                           : 0;
  Digest key;
  key.add(line.skeleton);
  for (std::uint32_t i = 0; i < numbers; ++i)
    key.add(std::hash<std::string_view>()(printout.number(line.first_number + i)));
  return key.value();
}

/// Consecutive lines of one skeleton, such as a solver's iterations.
struct Block {
  std::uint64_t skeleton;
  LineList lines;
};

struct AlignedSide {
  AlignedSide(const Printout& text, const LineFilter& takes)
      : printout(text), partners(text.lines().size(), kNoLine) {
    for (std::uint32_t line = 0; line < partners.size(); ++line) {
      if (!text.lines()[line].is_left_out && (!takes || takes(text, line))) lines.push_back(line);
    }
    for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
      while (end < lines.size() && skeleton(lines[end]) == skeleton(lines[first])) ++end;
      blocks.push_back({skeleton(lines[first]), LineList(lines).subspan(first, end - first)});
    }
  }

  [[nodiscard]] std::uint64_t skeleton(std::uint32_t line) const {
    return printout.lines()[line].skeleton;
  }

  /// Those of these lines that have no partner yet, sorted by their keys.
  [[nodiscard]] auto free_lines(LineList among, Likeness likeness) const {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed;
    for (const std::uint32_t line : among) {
      if (partners[line] == kNoLine) keyed.emplace_back(line_key(printout, line, likeness), line);
    }
    std::ranges::sort(keyed);
    return keyed;
  }

  const Printout& printout;
  std::vector<std::uint32_t> partners;
  std::vector<std::uint32_t> lines;
  std::vector<Block> blocks;
};

/// Pairs the k-th free line of each key with the k-th.
void pair_up(AlignedSide& a, LineList ours, AlignedSide& b, LineList theirs, Likeness likeness) {
  const auto left = a.free_lines(ours, likeness);
  if (left.empty()) return;
  const auto right = b.free_lines(theirs, likeness);
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    if (left[i].first != right[j].first) {
      ++(left[i].first < right[j].first ? i : j);
      continue;
    }
    a.partners[left[i].second] = right[j].second;
    b.partners[right[j++].second] = left[i++].second;
  }
}

/// Those of `ours` whose skeleton has the same keys on both sides, in whatever order.
std::vector<std::uint32_t> balanced_lines(const AlignedSide& a, LineList ours, const AlignedSide& b,
                                          Likeness likeness) {
  std::unordered_map<std::uint64_t, std::uint64_t> balance;
  for (const auto line : a.lines) balance[a.skeleton(line)] += line_key(a.printout, line, likeness);
  for (const auto line : b.lines) balance[b.skeleton(line)] -= line_key(b.printout, line, likeness);
  std::vector<std::uint32_t> lines;
  for (const auto line : ours) {
    // A row of bare numbers is known only by its place.
    const bool lacks_label =
        (likeness == Likeness::label ||
         (likeness == Likeness::all_numbers && !a.printout.lines()[line].has_words)) &&
        line_key(a.printout, line, Likeness::label) ==
            line_key(a.printout, line, Likeness::skeleton);
    if (balance[a.skeleton(line)] == 0 && !lacks_label) lines.push_back(line);
  }
  return lines;
}

/// The lines of which both sides have as many, whatever lies between. But as many blocks of other
/// lengths are solves that share their iterations out otherwise, and a label pairs lines better.
std::vector<std::uint32_t> lines_in_step(const AlignedSide& a, const AlignedSide& b) {
  struct Blocks {
    std::size_t count = 0;
    std::size_t lines = 0;
    Digest lengths;
  };
  std::unordered_map<std::uint64_t, std::array<Blocks, 2>> by_skeleton;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Block& block : (side == 0 ? a : b).blocks) {
      Blocks& blocks = by_skeleton[block.skeleton][side];
      ++blocks.count;
      blocks.lines += block.lines.size();
      blocks.lengths.add(block.lines.size());
    }
  }
  std::vector<std::uint32_t> lines;
  for (const std::uint32_t line : a.lines) {
    const auto& [ours, theirs] = by_skeleton[a.skeleton(line)];
    const bool has_label = line_key(a.printout, line, Likeness::label) !=
                           line_key(a.printout, line, Likeness::skeleton);
    const bool is_interrupted =
        !has_label && ours.lines == theirs.lines && ours.count != theirs.count;
    if (is_interrupted || ours.lengths.value() == theirs.lengths.value()) lines.push_back(line);
  }
  return lines;
}

/// The fewest blocks to pass over on each side until two match again.
std::pair<std::size_t, std::size_t> next_match(std::span<const Block> a, std::span<const Block> b) {
  if (a[0].skeleton == b[0].skeleton) return {0, 0};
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

}  // namespace

std::vector<std::uint32_t> align(const Printout& reference, const Printout& other,
                                 const LineFilter& takes) {
  AlignedSide a(reference, takes);
  AlignedSide b(other, takes);
  // First the lines that both runs have, which ranks may have printed in another order.
  for (const Likeness likeness : {Likeness::all_numbers, Likeness::label})
    pair_up(a, balanced_lines(a, a.lines, b, likeness), b, b.lines, likeness);

  pair_up(a, lines_in_step(a, b), b, b.lines, Likeness::skeleton);

  // Then block by block, so that a solve is held against its own, however long that is.
  std::vector<std::uint32_t> strays;  // in blocks that have no partner
  for (std::size_t i = 0, j = 0; i < a.blocks.size(); ++i, ++j) {
    const auto [skipped_a, skipped_b] =
        j < b.blocks.size()
            ? next_match(std::span(a.blocks).subspan(i), std::span(b.blocks).subspan(j))
            : std::pair(a.blocks.size() - i, std::size_t{0});
    for (const Block& block : std::span(a.blocks).subspan(i, skipped_a))
      strays.insert(strays.end(), block.lines.begin(), block.lines.end());
    i += skipped_a;
    j += skipped_b;
    if (i == a.blocks.size()) break;
    for (const Likeness likeness : {Likeness::label, Likeness::skeleton})
      pair_up(a, a.blocks[i].lines, b, b.blocks[j].lines, likeness);
  }
  if (!strays.empty())
    pair_up(a, balanced_lines(a, strays, b, Likeness::skeleton), b, b.lines, Likeness::skeleton);
  return std::move(a.partners);
}

}  // namespace redscope

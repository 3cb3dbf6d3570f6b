// `align` takes some 50 bytes for each line. This spares it the lines that are plainly in step.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/printout.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

/// A shorter text is aligned as a whole, unless all of it is in step.
constexpr std::size_t kFewestLinesToCut = 1'000'000;

/// Follows two texts while their lines have the same words and label, which is a whole number
/// before other numbers.
class StepWatch {
 public:
  StepWatch(const Printout& a, const Printout& b) : a_(a), b_(b) {}

  bool take(std::size_t in_a, std::size_t in_b) {
    const Printout::Line ours = a_.lines()[in_a];
    const Printout::Line theirs = b_.lines()[in_b];
    if (ours.skeleton != theirs.skeleton || ours.is_left_out != theirs.is_left_out) return false;
    if (ours.numbers == 0 || a_.line(in_a) == b_.line(in_b)) return true;
    const std::array firsts{a_.number(ours.first_number), b_.number(theirs.first_number)};
    if (ours.numbers > 1 && firsts[0] != firsts[1] && std::ranges::any_of(firsts, is_whole_number))
      return false;
    const std::uint64_t change = digest_of_numbers(a_, ours) - digest_of_numbers(b_, theirs);
    if (ours.has_words && change != 0) balances_[ours.skeleton] += change;
    return true;
  }

  /// Whether some lines that differ may only have changed places, as those of ranks do.
  [[nodiscard]] bool has_swaps() const {
    return std::ranges::any_of(balances_, [](const auto& balance) { return balance.second == 0; });
  }

 private:
  static std::uint64_t digest_of_numbers(const Printout& text, const Printout::Line& line) {
    Digest digest;
    for (std::size_t i = 0; i < line.numbers; ++i)
      digest.add(std::hash<std::string_view>()(text.number(line.first_number + i)));
    return digest.value();
  }

  const Printout& a_;
  const Printout& b_;
  std::unordered_map<std::uint64_t, std::uint64_t> balances_;  // by skeleton
};

}  // namespace

std::vector<std::uint32_t> pair_lines(const Printout& reference, const Printout& other) {
  const std::size_t ours = reference.lines().size();
  const std::size_t theirs = other.lines().size();
  const std::size_t fewer = std::min(ours, theirs);
  StepWatch watch(reference, other);
  std::size_t head = 0;
  while (head < fewer && watch.take(head, head)) ++head;
  // Of lines that could be paired from either end, `align` takes the first with the first.
  std::size_t tail = 0;
  while (head + tail < fewer && watch.take(ours - 1 - tail, theirs - 1 - tail)) ++tail;
  const bool is_all = head == ours && head == theirs;
  const bool is_most = head + tail >= std::max(kFewestLinesToCut, fewer / 2);
  if (watch.has_swaps() || !(is_all || is_most)) return align(reference, other);

  const std::vector<std::uint32_t> middle = is_all ? std::vector<std::uint32_t>()
                                                   : align(reference.part(head, ours - head - tail),
                                                           other.part(head, theirs - head - tail));
  std::vector<std::uint32_t> partners(ours, kNoLine);
  for (std::size_t line = 0; line < ours; ++line) {
    if (reference.lines()[line].is_left_out) continue;
    if (line < head || line >= ours - tail) {
      partners[line] = static_cast<std::uint32_t>(line < head ? line : line + theirs - ours);
    } else if (middle[line - head] != kNoLine) {
      partners[line] = static_cast<std::uint32_t>(head + middle[line - head]);
    }
  }
  return partners;
}

}  // namespace redscope

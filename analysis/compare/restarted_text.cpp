#include "analysis/compare/restarted_text.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/selection.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// The lines of one stream or file that say something.
struct SpokenLines {
  SpokenLines(const Printout& printout, const TextSource& source) : text(printout) {
    for (std::size_t line = source.first_line; line < source.first_line + source.lines; ++line) {
      if (text.lines()[line].is_left_out || trim(text.line(line)).empty()) continue;
      lines.push_back(line);
      kinds.push_back(text.lines()[line].skeleton);
      ++counts[kinds.back()];
    }
  }

  [[nodiscard]] std::size_t count(std::uint64_t kind) const {
    return counts.contains(kind) ? counts.at(kind) : 0;
  }
  [[nodiscard]] std::size_t numbers(std::size_t i) const { return text.lines()[lines[i]].numbers; }
  [[nodiscard]] double number(std::size_t i, std::size_t k) const {
    return printed_value(text.number(text.lines()[lines[i]].first_number + k));
  }

  /// The last line of a kind whose first number, such as the step's, does not rise; else 0.
  [[nodiscard]] std::size_t last_step_back(std::uint64_t kind) const {
    std::size_t last = 0;
    double before = -HUGE_VAL;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      if (kinds[i] != kind) continue;
      if (!(number(i, 0) > before)) last = i;
      before = number(i, 0);
    }
    return last;
  }

  const Printout& text;
  std::vector<std::size_t> lines;
  std::vector<std::uint64_t> kinds;
  std::map<std::uint64_t, std::size_t> counts;
};

/// Where the restart's last launch starts, if its text holds the earlier ones too. Between two
/// steps, that shows as a banner that comes again, a line of its own, or a step that is repeated.
std::size_t last_seam(const SpokenLines& unbroken, const SpokenLines& restart) {
  std::uint64_t step = 0;
  std::size_t steps = 0;
  for (std::size_t i = 0; i < unbroken.kinds.size(); ++i) {
    const std::uint64_t kind = unbroken.kinds[i];
    if (unbroken.numbers(i) == 0 || unbroken.count(kind) <= steps || restart.count(kind) == 0)
      continue;
    step = kind;
    steps = unbroken.count(kind);
  }
  if (steps < 2 || restart.count(step) < steps) return 0;
  std::size_t seam = unbroken.last_step_back(step) == 0 ? restart.last_step_back(step) : 0;
  for (std::size_t j = 0, passed = 0; passed < restart.count(step); ++j) {
    const std::uint64_t kind = restart.kinds[j];
    if (kind == step) {
      ++passed;
    } else if (passed > 0 && unbroken.count(kind) < std::min<std::size_t>(restart.count(kind), 2)) {
      seam = std::max(seam, j + 1);
    }
  }
  return seam;
}

struct TextResumption : Resumption {
  bool has_first_launch = false;
};

/// Its places are lines.
std::optional<TextResumption> resumption_of(const SpokenLines& unbroken,
                                            const SpokenLines& restart) {
  const std::size_t seam = last_seam(unbroken, restart);
  const auto digits = [&](std::size_t i, std::size_t j) {
    double sum = 0;
    for (std::size_t k = 0; k < unbroken.numbers(i); ++k)
      sum += shared_digits(unbroken.number(i, k), restart.number(seam + j, k));
    return sum / static_cast<double>(unbroken.numbers(i));
  };
  std::optional<Resumption> found =
      find_resumption({unbroken.kinds, std::span(restart.kinds).subspan(seam),
                       [&](std::size_t i) { return unbroken.numbers(i) > 0; }, digits});
  if (!found) return std::nullopt;
  found->in_unbroken = unbroken.lines[found->in_unbroken];
  found->in_restart = restart.lines[seam + found->in_restart];
  return TextResumption{*found, seam > 0};
}

template <class Visit>
void for_each_resumption(const Printout& unbroken, const Printout& restart, Visit visit) {
  std::map<std::string_view, const TextSource*> by_name;
  for (const TextSource& source : restart.sources()) by_name[source.name] = &source;
  for (const TextSource& source : unbroken.sources()) {
    const auto twin = by_name.find(source.name);
    if (twin == by_name.end()) continue;
    if (const auto found = resumption_of({unbroken, source}, {restart, *twin->second}))
      visit(source, *twin->second, *found);
  }
}

/// A field that lacks its first rows is no record of the steps.
bool is_of_steps(const TextSource& source, double skipped, double expected) {
  if (source.name == kStdout || source.name == kStderr) return true;
  return skipped >= 0.05 && (expected == 0 || std::abs(skipped - expected) < 0.25);
}

}  // namespace

std::optional<Resumption> resumption_in(const Printout& unbroken, const Printout& restart) {
  std::optional<Resumption> best;
  for_each_resumption(unbroken, restart, [&](const auto&, const auto&, const Resumption& found) {
    if (!best || found.gain > best->gain) best = found;
  });
  return best;
}

std::vector<std::uint32_t> align_restart(const Printout& reference, const Printout& other,
                                         const Restart& restart, std::vector<TextHead>& heads) {
  const std::array texts{&reference, &other};
  const std::size_t later = restart.side == Restart::Side::other ? 1 : 0;
  std::array is_in_head{std::vector<bool>(reference.lines().size()),
                        std::vector<bool>(other.lines().size())};
  double expected = restart.share;
  for_each_resumption(
      *texts[1 - later], *texts[later],
      [&](const TextSource& unbroken, const TextSource& restarted, const TextResumption& found) {
        if (!is_of_steps(unbroken, found.share, expected)) return;
        if (unbroken.name == kStdout) expected = found.share;
        for (std::size_t line = unbroken.first_line; line < found.in_unbroken; ++line)
          is_in_head[1 - later][line] = true;
        for (std::size_t line = restarted.first_line; line < found.in_restart; ++line)
          is_in_head[later][line] = true;
        heads.push_back({unbroken.name, later == 1 ? found.in_unbroken : found.in_restart,
                         found.has_first_launch});
      });
  const auto align_part = [&](bool is_head) {
    return align(reference, other, [&](const Printout& text, std::size_t line) {
      return is_in_head[&text == &other ? 1 : 0][line] == is_head;
    });
  };
  std::vector<std::uint32_t> partners = align_part(false);
  const std::vector<std::uint32_t> in_heads = align_part(true);
  for (std::size_t line = 0; line < partners.size(); ++line) {
    if (is_in_head[0][line]) partners[line] = in_heads[line];
  }
  return partners;
}

}  // namespace redscope

#include "analysis/files/text_diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/compare/printed_number.hpp"
#include "analysis/files/gap_meter.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

/// Lines that differ in one way.
struct OddLines {
  std::uint64_t count = 0;
  std::size_t first = 0;

  void add(std::size_t line) {
    if (count++ == 0) first = line;
  }
};

/// A line's dates and words, without its numbers and blanks.
std::string words_and_dates(const Printout& text, const Printout::Line& line) {
  std::string words;
  for (std::size_t i = 0; i <= line.numbers; ++i) words += text.before_number(line, i);
  std::erase_if(words, is_blank);
  return words;
}

class TextDiff {
 public:
  TextDiff(const Printout& a, const Printout& b, const TextColumns& columns, ItemList& items)
      : a_(a), b_(b), columns_(columns), items_(items), partners_(pair_lines(a, b)) {
    for (const std::string& name : columns.names) {
      meters_.emplace_back();
      if (items.takes(name)) meters_.back().emplace(Shape64{a.lines().size()}, items.rules());
    }
  }

  void add_items() {
    const bool has_columns = std::ranges::any_of(meters_, &std::optional<GapMeter>::has_value);
    if (!items_.rules().variables.empty() && !has_columns) return;
    add_columns();
    add_lines();
  }

 private:
  [[nodiscard]] std::string_view twin_of(std::size_t line, std::size_t index) const {
    return b_.number(b_.lines()[partners_[line]].first_number + index);
  }

  /// Where two texts give one value and differ in their digits, they are the least gap apart.
  static std::pair<long double, long double> values_of(std::string_view x, std::string_view y) {
    const double rounded = printed_value(x);
    if (x == y) return {rounded, rounded};
    const double other = printed_value(y);
    if (is_same_value(x, y) || std::isnan(rounded) || std::isnan(other) ||
        (names_double(x) && names_double(y))) {
      return {rounded, other};
    }
    const auto [ours, theirs] = std::pair(wide_printed_value(x), wide_printed_value(y));
    if (ours != theirs) return {ours, theirs};
    return {ours, std::nextafter(ours, ours > 1 ? 0 : HUGE_VALL)};
  }

  void add_columns() {
    Shape64 index(1);
    for (std::size_t line = 0; line < partners_.size(); ++line) {
      if (partners_[line] == kNoLine) continue;
      const Printout::Line ours = a_.lines()[line];
      index[0] = line;
      for (std::size_t i = 0, id = ours.first_number; i < ours.numbers; ++i, ++id) {
        std::optional<GapMeter>& meter = meters_[columns_.of_number[id]];
        if (!meter) continue;
        const auto [x, y] = values_of(a_.number(id), twin_of(line, i));
        meter->add_pair(index, x, y);
      }
    }
    for (std::size_t column = 0; column < meters_.size(); ++column) {
      if (!meters_[column]) continue;
      ComparedItem& item = items_.add(ComparedItem::Kind::column, columns_.names[column]);
      meters_[column]->describe(item);
      if (!item.gaps) continue;
      quote_as_printed(column, item.gaps->worst);
      quote_as_printed(column, item.gaps->widest);
    }
  }

  void quote_as_printed(std::size_t column, ElementPair& pair) const {
    const std::size_t line = pair.index[0];
    const Printout::Line ours = a_.lines()[line];
    for (std::size_t i = 0, id = ours.first_number; i < ours.numbers; ++i, ++id) {
      if (columns_.of_number[id] != column) continue;
      const auto [x, y] = values_of(a_.number(id), twin_of(line, i));
      if (GapMeter::relative_gap(x, y) != pair.relative || (x == y && pair.absolute > 0)) continue;
      pair.values = {std::string(a_.number(id)), std::string(twin_of(line, i))};
      return;
    }
  }

  /// A blank line says nothing.
  static bool counts(const Printout& text, std::size_t line) {
    return !text.lines()[line].is_left_out && !trim(text.line(line)).empty();
  }

  void add_lines() {
    std::uint64_t paired = 0;
    std::uint64_t left_out = 0;
    OddLines missing;
    OddLines extra;
    OddLines moved;
    OddLines redated;
    std::vector<bool> is_paired(b_.lines().size());
    for (std::size_t line = 0, before = 0; line < partners_.size(); ++line) {
      if (a_.lines()[line].is_left_out) ++left_out;
      if (!counts(a_, line)) continue;
      const std::uint32_t partner = partners_[line];
      if (partner == kNoLine || !counts(b_, partner)) {
        missing.add(line);
        continue;
      }
      ++paired;
      is_paired[partner] = true;
      if (partner < std::exchange(before, partner)) moved.add(line);
      const auto [ours, theirs] = std::pair(a_.lines()[line], b_.lines()[partner]);
      if ((ours.has_date || theirs.has_date) && !items_.rules().ignores_dates &&
          words_and_dates(a_, ours) != words_and_dates(b_, theirs)) {
        redated.add(line);
      }
    }
    for (std::size_t line = 0; line < is_paired.size(); ++line) {
      if (!is_paired[line] && counts(b_, line)) extra.add(line);
    }
    if (left_out > 0) items_.leave_out(counted(left_out, "line"));

    ComparedItem& item = items_.add(ComparedItem::Kind::lines, "(lines)");
    item.elements = paired + missing.count + extra.count;
    item.differing = missing.count + extra.count;
    const auto remark = [&](const OddLines& lines, const char* how, const Printout& text) {
      if (lines.count == 0) return;
      item.add_mismatch(fmt::format("{} {}, from line {}: \"{}\"", counted(lines.count, "line"),
                                    how, lines.first + 1, excerpt(trim(text.line(lines.first)))));
    };
    remark(missing, "only in A", a_);
    remark(extra, "only in B", b_);
    remark(moved, "in another order", a_);
    remark(redated, "with another date (see --ignore-dates)", a_);
  }

  const Printout& a_;
  const Printout& b_;
  const TextColumns& columns_;
  ItemList& items_;
  std::vector<std::uint32_t> partners_;
  std::vector<std::optional<GapMeter>> meters_;  // by column, unless that is left out
};

}  // namespace

void diff_texts(const Printout& a, const Printout& b, const TextColumns& columns, ItemList& items) {
  TextDiff(a, b, columns, items).add_items();
}

}  // namespace redscope

#include "analysis/files/text_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/compare/printed_number.hpp"
#include "analysis/files/gap_meter.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"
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

/// A damaged row cuts a table in two, and the rows after it find no partners. They are paired here:
/// by their step or id if they have one, and else by their place.
std::vector<std::uint32_t> pair_all_lines(const Printout& a, const Printout& b) {
  std::vector<std::uint32_t> partners = pair_lines(a, b);
  std::vector<bool> is_taken(b.lines().size());
  for (const std::uint32_t partner : partners) {
    if (partner != kNoLine) is_taken[partner] = true;
  }
  const auto key_of = [](const Printout& text, std::size_t index) {
    const Printout::Line line = text.lines()[index];
    const std::string_view first = line.numbers > 1 ? text.number(line.first_number) : "";
    const bool has_label = is_whole_number(first);
    return Digest()
        .add(line.skeleton, has_label ? 0 : index)
        .add_text(has_label ? first : "")
        .value();
  };
  std::multimap<std::uint64_t, std::uint32_t> free;
  for (std::uint32_t line = 0; line < is_taken.size(); ++line) {
    if (!is_taken[line] && !b.lines()[line].is_left_out) free.emplace(key_of(b, line), line);
  }
  for (std::size_t line = 0; line < partners.size() && !free.empty(); ++line) {
    if (partners[line] != kNoLine || a.lines()[line].is_left_out) continue;
    const std::uint64_t key = key_of(a, line);
    const auto first = free.lower_bound(key);
    if (first != free.end() && first->first == key) partners[line] = free.extract(first).mapped();
  }
  return partners;
}

class TextDiff {
 public:
  TextDiff(const ColumnedText& a, const ColumnedText& b, ItemList& items)
      : a_(a.text),
        b_(b.text),
        columns_(a.columns),
        other_columns_(b.columns),
        items_(items),
        partners_(pair_all_lines(a_, b_)) {
    for (const std::string& name : columns_.names) {
      meters_.emplace_back();
      if (!items.takes(name)) continue;
      meters_.back().emplace(Shape64{a_.lines().size()}, items.rules());
      chosen_.insert(name);
    }
  }

  void add_items() {
    if (!items_.rules().variables.empty() && chosen_.empty()) return;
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
    if ((rounded == other && is_same_value(x, y)) || std::isnan(rounded) || std::isnan(other) ||
        (names_double(x, rounded) && names_double(y, other) &&
         (rounded != other || !contains(x, ',')))) {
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

  /// A blank line says nothing. Under --variable, nor does one without those columns or their
  /// names.
  [[nodiscard]] bool counts(const Printout& text, const TextColumns& columns,
                            std::size_t index) const {
    const Printout::Line line = text.lines()[index];
    if (line.is_left_out || trim(text.line(index)).empty()) return false;
    if (items_.rules().variables.empty()) return true;
    for (std::size_t id = line.first_number; id < line.first_number + line.numbers; ++id) {
      if (chosen_.contains(columns.names[columns.of_number[id]])) return true;
    }
    return line.has_words && std::ranges::any_of(chosen_, [&](const std::string& name) {
             return text.line(index).find(name) != std::string_view::npos;
           });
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
      if (!counts(a_, columns_, line)) continue;
      const std::uint32_t partner = partners_[line];
      if (partner == kNoLine || trim(b_.line(partner)).empty()) {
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
      if (!is_paired[line] && counts(b_, other_columns_, line)) extra.add(line);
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
  const TextColumns& other_columns_;
  ItemList& items_;
  std::set<std::string> chosen_;
  std::vector<std::uint32_t> partners_;
  std::vector<std::optional<GapMeter>> meters_;  // by column, unless that is left out
};

}  // namespace

void diff_texts(const ColumnedText& a, const ColumnedText& b, ItemList& items) {
  TextDiff(a, b, items).add_items();
}

}  // namespace redscope

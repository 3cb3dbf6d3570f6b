#include "analysis/compare/reference_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/restarted_text.hpp"
#include "support/characters.hpp"
#include "support/counts.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

using SpotKind = Spot::Kind;

std::size_t number_named(const std::string& name, const Printout& text) {
  const std::size_t colon = name.find(':');
  const auto count = [](const std::string& digits) {
    return parse_count(digits, {1, kMostTextBytes}, "--number");
  };
  const std::uint64_t line = count(name.substr(0, colon));
  const std::uint64_t index = colon == std::string::npos ? 1 : count(name.substr(colon + 1));
  if (line > text.lines().size() || index > text.lines()[line - 1].numbers) {
    throw UserError(fmt::format("line {} of the output has no number {}; redscope vary lists them",
                                line, index));
  }
  return text.lines()[line - 1].first_number + index - 1;
}

/// Numbers of other digits differ even where their doubles do not, since a wider type may have
/// printed them.
bool is_same_number(std::string_view a, std::string_view b, const Selection& selection) {
  if (a == b) return true;
  const double abs_tol = selection.abs_tol;
  const double x = printed_value(a);
  const double y = printed_value(b);
  if (x == 0 && y == 0)
    return !(selection.tells_zeros_apart && bits(x) != bits(y)) && significant_digits(a) == 0 &&
           significant_digits(b) == 0;
  return (x == y && is_same_value(a, b)) || (std::isnan(x) && std::isnan(y)) ||
         (abs_tol > 0 && std::abs(x - y) <= abs_tol);
}

/// `anchors` has, by skeleton, a line of the other run. Each extra line stands after its partner.
void place_extra_lines(const std::map<std::uint64_t, std::size_t>& anchors,
                       const std::vector<std::uint32_t>& partners, Reading& reading) {
  std::unordered_map<std::size_t, std::size_t> lines_after;
  for (const auto& [skeleton, anchor] : anchors) lines_after[anchor] = 0;
  for (std::size_t line = 0; line < partners.size() && !anchors.empty(); ++line) {
    if (const auto found = lines_after.find(partners[line]); found != lines_after.end())
      found->second = line + 1;
  }
  for (const auto& [skeleton, anchor] : anchors)
    reading.extras[skeleton].before_line = lines_after[anchor];
}

/// Empty if the variable is the same.
std::string compare_variables(OpenVariable ours, OpenVariable theirs, double abs_tol,
                              const std::function<bool(const ElementGap&)>& allows, FieldGap& gap) {
  if (std::string why = theirs.file.match(theirs.index, ours.file, ours.index); !why.empty())
    return why;
  const FieldVariable& a = ours.file.variables()[ours.index];
  const FieldVariable& b = theirs.file.variables()[theirs.index];
  if (a.shape != b.shape) return "of the shape " + index_text(b.shape);
  const bool is_numeric = a.content != FieldVariable::Content::other;
  if (is_numeric != (b.content != FieldVariable::Content::other)) return "of another type";
  Digest digest;
  if (is_numeric) {
    const Tiling tiling(a.shape);
    bool is_any_allowed = false;
    const FieldGap totals = for_each_difference(ours, theirs, abs_tol, [&](const ElementGap& one) {
      if (allows(one)) return void(is_any_allowed = true);
      gap.add(one, tiling);
      digest.add(one.index.empty() ? 0 : one.index.back(), bits(one.reference), bits(one.value));
    });
    gap.widen(totals);
    if (gap.differing > 0) return std::to_string(digest.value());
    if (is_any_allowed) return "";
  }
  if (a.fits_double || (abs_tol > 0 && a.content == FieldVariable::Content::real)) return "";
  const std::uint64_t stored = theirs.file.digest(theirs.index);
  return stored == ours.file.digest(ours.index) ? "" : std::to_string(stored);
}

}  // namespace

ReferenceRun::ReferenceRun(Outputs outputs, Selection selection)
    : outputs_(std::move(outputs)), selection_(std::move(selection)), ignored_(selection_.ignored) {
  if (!selection_.number.empty()) only_number_ = number_named(selection_.number, text());
  auto counted = line_counts_.end();  // most lines have the skeleton of the one before
  for (std::size_t line = 0; line < text().lines().size(); ++line) {
    const bool is_named = only_number_ && text().numbers()[*only_number_].line == line;
    is_selected_.push_back(!text().lines()[line].is_left_out &&
                           (is_named || selects_words(text().line(line))));
    if (!is_selected_.back()) continue;
    const std::uint64_t skeleton = text().lines()[line].skeleton;
    if (counted == line_counts_.end() || counted->first != skeleton)
      counted = line_counts_.try_emplace(skeleton).first;
    ++counted->second;
  }
  list_items();
  if (!selection_.match.empty() && items_.empty() && std::ranges::count(is_selected_, true) == 0)
    throw UserError(fmt::format("no line of the output holds \"{}\"", selection_.match));
}

void ReferenceRun::list_items() {
  for (std::size_t file = 0; file < outputs_.data.size(); ++file) {
    const DataFile& data = outputs_.data[file];
    if (data.open == nullptr) {
      if (selects_text(data.name)) items_.push_back({file});
      continue;
    }
    const std::unique_ptr<FieldFile> fields = data.open(data.paths);
    for (std::size_t index = 0; index < fields->variables().size(); ++index) {
      const DataItem item{file, fields->variables()[index], index};
      if (!selects_text(item.variable->name)) continue;
      ignored_.is_any_in(item.variable->name) ? left_out_.push_back(name_of(item))
                                              : items_.push_back(item);
    }
  }
}

bool ReferenceRun::selects_text(std::string_view text) const {
  return !only_number_ && text.find(selection_.match) != std::string_view::npos;
}

/// A blank line says nothing, so it may come or go.
bool ReferenceRun::selects_words(std::string_view line) const {
  return selects_text(line) && !trim(line).empty();
}

bool ReferenceRun::selects_number(std::size_t id) const {
  return only_number_ ? id == *only_number_ : selects_line(text().numbers()[id].line);
}

std::string ReferenceRun::name_of(const DataItem& item) const {
  return outputs_.data[item.file].name + (item.variable ? ":" + item.variable->name : "");
}

void ReferenceRun::read_text(const Printout& other, bool has_failed, Reading& reading) const {
  std::vector<std::uint32_t> partners =
      reading.restart ? align_restart(text(), other, reading.restart, reading.heads)
                      : pair_lines(text(), other);
  std::vector<bool> is_paired(other.lines().size());
  for (std::size_t line = 0; line < partners.size(); ++line) {
    if (partners[line] == kNoLine) continue;
    is_paired[partners[line]] = true;
    if (text().line(line) == other.line(partners[line])) continue;
    const Printout::Line& ours = text().lines()[line];
    for (std::size_t i = 0, id = ours.first_number; i < ours.numbers; ++i, ++id) {
      const std::string_view theirs = other.number(other.lines()[partners[line]].first_number + i);
      if (selects_number(id) && !is_same_number(text().number(id), theirs, selection_))
        reading.add({SpotKind::number, id}, theirs);
    }
  }
  for (std::size_t line = 0; line < partners.size(); ++line) {
    if (partners[line] == kNoLine && selects_line(line))
      reading.add({SpotKind::missing_line, line}, has_failed ? kCutShort : kMissing);
  }
  std::map<std::uint64_t, std::size_t> extra_lines;
  // By skeleton, the last line with a partner before the last such line.
  std::map<std::uint64_t, std::size_t> anchors;
  for (std::size_t line = 0, anchor = kNoLine; line < is_paired.size(); ++line) {
    if (is_paired[line]) {
      anchor = line;
      continue;
    }
    const Printout::Line& theirs = other.lines()[line];
    if (theirs.is_left_out || !selects_words(other.line(line))) continue;
    if (extra_lines[theirs.skeleton]++ == 0)
      reading.extras[theirs.skeleton] = {source_of(other.sources(), line).name,
                                         std::string(other.line(line))};
    if (anchor != kNoLine) anchors[theirs.skeleton] = anchor;
  }
  place_extra_lines(anchors, partners, reading);
  for (const auto& [skeleton, count] : extra_lines)
    reading.add({SpotKind::extra_line, skeleton}, std::to_string(count));
  for (std::size_t line = 0, before = kNoLine; line < partners.size(); ++line) {
    if (partners[line] == kNoLine || !selects_line(line)) continue;
    if (before != kNoLine && partners[line] < partners[before])
      reading.add({SpotKind::swapped_lines, line}, "swapped");
    before = line;
  }
}

void ReferenceRun::read_data(const std::vector<DataFile>& files, const Allowance& allows,
                             Reading& reading) const {
  std::map<std::string, const DataFile*> unmatched;
  for (const DataFile& file : files) unmatched[file.name] = &file;
  std::vector<std::string> extras;
  for (std::size_t file = 0, key = 0; file < outputs_.data.size(); ++file) {
    const DataFile& ours = outputs_.data[file];
    const auto found = unmatched.extract(ours.name);
    const DataFile* const theirs = found ? found.mapped() : nullptr;
    std::unique_ptr<FieldFile> a;
    std::unique_ptr<FieldFile> b;
    std::map<std::string, std::size_t> variables;
    if (ours.open != nullptr && theirs != nullptr && theirs->open != nullptr) {
      a = ours.open(ours.paths);
      b = theirs->open(theirs->paths);
      for (std::size_t i = 0; i < b->variables().size(); ++i) variables[b->variables()[i].name] = i;
    }
    for (; key < items_.size() && items_[key].file == file; ++key) {
      const DataItem& item = items_[key];
      std::string text(kMissing);
      if (!item.variable) {
        if (theirs != nullptr) text = theirs->digest == ours.digest ? "" : "0" + theirs->digest;
      } else if (const auto twin = variables.extract(item.variable->name)) {
        text = compare_variables(
            {*a, item.index}, {*b, twin.mapped()}, selection_.abs_tol,
            [&](const ElementGap& gap) { return allows && allows(key, gap); }, reading.fields[key]);
      }
      if (!text.empty()) reading.add({SpotKind::data, key}, text);
    }
    for (const auto& [name, index] : variables) {
      if (selects_text(name) && !ignored_.is_any_in(name)) extras.push_back(ours.name + ":" + name);
    }
  }
  for (const auto& [name, file] : unmatched) {
    if (selects_text(name)) extras.push_back(name);
  }
  std::map<std::uint64_t, ExtraOutput> by_key;
  for (const std::string& name : extras)
    by_key[Digest().add_text(name).value()] = {"the files", name};
  for (const auto& [key, extra] : by_key) reading.add({SpotKind::extra_data, key}, "1");
  reading.extras.merge(by_key);
}

Reading ReferenceRun::read(const Outputs& other, const Allowance& allows) const {
  const bool has_failed = other.ending != outputs_.ending && !other.ending.empty();
  Reading reading;
  reading.restart = other.restart;
  read_text(other.text, has_failed, reading);
  if (!has_failed) read_data(other.data, allows, reading);  // a failed run may leave half a file
  if (other.ending != outputs_.ending) reading.add({SpotKind::ending}, other.ending);
  return reading;
}

std::string_view ReferenceRun::text_in(const Reading& reading, Spot spot) const {
  if (const auto own = reading.at(spot)) return *own;
  if (spot.kind == SpotKind::number) return text().number(spot.key);
  return spot.kind == SpotKind::ending ? outputs_.ending : std::string_view();
}

std::optional<std::string_view> ReferenceRun::number_in(const Reading& reading,
                                                        std::size_t id) const {
  if (reading.at({SpotKind::missing_line, text().numbers()[id].line})) return std::nullopt;
  return text_in(reading, {SpotKind::number, id});
}

std::vector<Spot> ReferenceRun::differences(const Reading& a, const Reading& b) const {
  std::vector<Spot> spots;
  std::ranges::set_union(a.spots(), b.spots(), std::back_inserter(spots));
  std::erase_if(spots, [&](Spot spot) { return text_in(a, spot) == text_in(b, spot); });
  return spots;
}

Reading ReferenceRun::without_printing(const Reading& reading) const {
  Reading rest;
  rest.fields = reading.fields;
  rest.extras = reading.extras;
  for (const Spot spot : reading.spots()) {
    const std::string_view theirs = *reading.at(spot);
    if (spot.kind == SpotKind::number &&
        !(is_whole_number(theirs) && is_whole_number(text().number(spot.key)))) {
      const std::string_view ours = text().number(spot.key);
      const auto [finer, coarser] = std::minmax({last_place(ours), last_place(theirs)});
      const double unit = finer > 0 ? finer : coarser;
      if (spread_of({ours, theirs}) <= 1.5 * unit && significant_digits(ours) <= DBL_DIG) continue;
    }
    rest.add(spot, theirs);
  }
  return rest;
}

std::uint64_t ReferenceRun::line_count(std::uint64_t skeleton) const {
  const auto found = line_counts_.find(skeleton);
  return found == line_counts_.end() ? 0 : found->second;
}

std::map<std::uint64_t, std::uint64_t> ReferenceRun::changed_line_counts(
    const Reading& reading) const {
  std::map<std::uint64_t, std::uint64_t> counts;
  const auto count_of = [&](std::uint64_t skeleton) -> std::uint64_t& {
    return counts.try_emplace(skeleton, line_count(skeleton)).first->second;
  };
  for (const Spot spot : reading.spots()) {
    if (spot.kind == SpotKind::missing_line && reading.at(spot) == kMissing)
      --count_of(text().lines()[spot.key].skeleton);
    if (spot.kind == SpotKind::extra_line)
      count_of(spot.key) += std::stoull(std::string(*reading.at(spot)));
  }
  return counts;
}

std::string ReferenceRun::place_of(Spot spot) const {
  if (spot.kind == SpotKind::ending) return "how they end";
  if (spot.kind == SpotKind::data) return name_of(items_[spot.key]);
  if (spot.kind != SpotKind::number) return line_name(text().sources(), spot.key);
  const std::size_t line = text().numbers()[spot.key].line;
  return fmt::format("{}, number {}", line_name(text().sources(), line),
                     spot.key - text().lines()[line].first_number + 1);
}

std::uint64_t ReferenceRun::digest() const {
  Digest digest;
  digest.add_text(outputs_.ending);
  for (const Printout::Line& line : text().lines()) digest.add(line.skeleton);
  for (std::size_t id = 0; id < text().numbers().size(); ++id) {
    if (selects_number(id)) digest.add_text(text().number(id));
  }
  for (const DataItem& item : items_) {
    const DataFile& file = outputs_.data[item.file];
    digest.add_text(name_of(item));
    if (!item.variable) {
      digest.add_text(file.digest);
    } else {
      digest.add(file.open(file.paths)->digest(item.index));
    }
  }
  return digest.value();
}

}  // namespace redscope

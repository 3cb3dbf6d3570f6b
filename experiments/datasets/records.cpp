#include "experiments/datasets/records.hpp"

#include <fmt/core.h>

#include <cmath>

#include "experiments/datasets/datasets.hpp"
#include "src/input/fields.hpp"
#include "src/input/number_parser.hpp"
#include "src/input/text_sample.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

/// A record may have only names, and a name may hold a "|". MovieLens's "::" is split at each
/// colon.
char delimiter_of(Line line) {
  line.text = line.text.substr(0, line.text.find(" #"));
  if (line.text.find("::") != std::string_view::npos) return ':';
  return find_delimiter({line}, {.candidates = "\t;,", .needs_number = false});
}

}  // namespace

bool Records::next() {
  std::optional<Line> line = lines_.next();
  while (line && holds_no_data(line->text)) line = lines_.next();
  if (!line) return false;
  ++count_;
  split(*line);
  return true;
}

bool Records::next_named() {
  while (const auto line = lines_.next()) {
    const std::string_view text = trim(line->text);
    const bool may_start_name = text.size() > 1 && !is_blank(text[1]);
    if (!holds_no_data(text) || (may_start_name && text[0] == '@')) {
      ++count_;
      split(*line);
      return true;
    }
    if (count_ == 0 || !may_start_name || !comment_in(text) || is_digit(text[1])) continue;
    split(*line);
    if (fields_.size() == usual_fields_) {
      throw error(
          fmt::format("\"{}\" may start a comment or be a name; put a blank after the {}, "
                      "or quotes around the name",
                      excerpt(fields_[0]), text[0]));
    }
  }
  return false;
}

void Records::split(const Line& line) {
  line_ = line.number;
  if (delimiter_ == 0) delimiter_ = delimiter_of(line);
  fields_.clear();
  std::size_t position = 0;
  for (Fields fields(line.text, delimiter_); const auto field = fields.next(); ++position) {
    if (delimiter_ != ':' || position % 2 == 0) fields_.push_back(*field);
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool Records::is_header(std::size_t first, std::size_t end) const {
  if (count_ != 1 || fields_.size() < end) return false;
  return std::all_of(&fields_[first], fields_.data() + end, [](std::string_view field) {
    return !field.empty() && is_letter(field[0]) && !parse_real(field) &&
           !marks_missing_value(field);
  });
}

void Records::require_fields(std::size_t least, std::size_t most, std::string_view form) {
  if (usual_fields_ == 0) usual_fields_ = std::clamp(fields_.size(), least, most);
  if (fields_.size() == usual_fields_) return;
  throw error(fmt::format("the line has {}, not {}; expected {}", counted(fields_.size(), "field"),
                          usual_fields_, form));
}

std::string_view Records::name(std::size_t field) const {
  if (!fields_[field].empty() && !marks_missing_value(fields_[field])) return fields_[field];
  throw error(fmt::format("field {} is missing", field + 1));
}

float Records::real(std::string_view text) const {
  const char decimal = delimiter_ == ';' && contains(text, ',') ? ',' : '.';
  const auto number = parse_real(text, FloatType::f32, decimal);
  if (!number) throw error(why_not_a_number(text, decimal));
  if (!std::isfinite(number->value)) {
    throw error(fmt::format("\"{}\" is not finite in single precision", excerpt(text)));
  }
  return static_cast<float>(number->value);
}

std::size_t Records::whole(std::string_view text, std::size_t least, std::size_t most,
                           std::string_view what) const {
  const auto number = parse_count(text);
  if (number && *number >= least && *number <= most) return *number;
  throw error(fmt::format("{} must be a whole number from {} to {}, not \"{}\"", what, least, most,
                          excerpt(text)));
}

std::uint32_t Names::number(std::string_view name) {
  if (name.ends_with(".0") && all_digits(name.substr(0, name.size() - 2))) name.remove_suffix(2);
  while (name.size() > 1 && name[0] == '0' && all_digits(name)) name.remove_prefix(1);
  const auto [entry, is_new] =
      numbers_.try_emplace(std::string(name), static_cast<std::uint32_t>(names_.size()));
  if (is_new) names_.emplace_back(name);
  return entry->second;
}

}  // namespace redscope

#include "analysis/compare/printout.hpp"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "reducers/numbers/parse_real.hpp"
#include "support/characters.hpp"
#include "support/digest.hpp"

namespace redscope {
namespace {

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

const char* after_digits(const char* at) {
  while (is_digit(*at)) ++at;
  return at;
}

/// The end of the number that starts here, or `start` if none does.
const char* number_end(const char* start) {
  const char* const body = is_sign(*start) ? start + 1 : start;
  for (const std::string_view word : {"infinity", "inf", "nan"}) {
    if (strncasecmp(body, word.data(), word.size()) == 0 && !is_word(body[word.size()]))
      return body + word.size();
  }
  if (body[0] == '0' && (body[1] == 'x' || body[1] == 'X')) {
    char* end = nullptr;
    static_cast<void>(std::strtod(body, &end));
    return end;
  }
  const char* end = after_digits(body);
  const bool has_point = *end == '.' && is_digit(end[1]);
  if (has_point || (*end == '.' && end > body && end[1] != '\0' &&
                    std::string_view("eEdD").find(end[1]) != std::string_view::npos)) {
    end = after_digits(end + 1);
  }
  if (end == body) return start;
  if (*end != '\0' && std::string_view("eEdD").find(*end) != std::string_view::npos) {
    const char* const digits = is_sign(end[1]) ? end + 2 : end + 1;
    if (is_digit(*digits)) return after_digits(digits);
  }
  // A sign starts the next number, unless the parser takes it for Fortran's bare exponent.
  const char* const longer = is_sign(*end) ? after_digits(end + 1) : end;
  return longer > end && *longer != '.' && parse_real({start, longer}) ? longer : end;
}

PrintedLine read_line(std::string_view text) {
  PrintedLine line{std::string(text.ends_with('\r') ? text.substr(0, text.size() - 1) : text), {}};
  Digest skeleton;
  const char* const first = line.text.c_str();
  bool is_in_word = false;
  for (const char* at = first; at < first + line.text.size();) {
    if (const char* const end = is_in_word && !is_sign(*at) ? at : number_end(at); end > at) {
      line.numbers.push_back(
          {static_cast<std::size_t>(at - first), static_cast<std::size_t>(end - at)});
      skeleton.add(256);
      at = end;
      is_in_word = false;
      continue;
    }
    if (*at != ' ' && *at != '\t') skeleton.add(static_cast<unsigned char>(*at));
    is_in_word = is_word(*at++);
  }
  line.skeleton = skeleton.value();
  return line;
}

}  // namespace

Printout read_printout(std::string_view text) {
  Printout lines;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    lines.push_back(read_line(text.substr(at, end - at)));
  }
  return lines;
}

double printed_value(std::string_view number) {
  const std::optional<Rounded> parsed = parse_real(number);
  return parsed ? parsed->value : 0;
}

std::vector<std::size_t> significant_places(std::string_view number) {
  const std::size_t prefix = number.find_first_of("xX");
  const bool is_hex = prefix != std::string_view::npos;
  const std::size_t end =
      std::min(number.find_first_of(is_hex ? "pP" : "eEdD+-", 1), number.size());
  std::vector<std::size_t> places;
  for (std::size_t i = is_hex ? prefix + 1 : 0; i < end; ++i) {
    const bool counts = is_hex ? number[i] != '.' : is_digit(number[i]);
    if (counts && (number[i] != '0' || !places.empty())) places.push_back(i);
  }
  return places;
}

}  // namespace redscope

#include "support/secrets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::string_view kHidden = "***";
constexpr std::size_t kNone = std::string_view::npos;

/// A value among the words of a command.
struct Secret {
  std::string_view value;
  bool is_certain;  ///< its name says so; any other is hidden only in the command itself
};

using Secrets = std::vector<Secret>;

/// Such as DB_PASSWORD, --api-key and authToken, but not --passes or --tokens.
bool names_a_secret(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto holds = [&](std::string_view part) { return lower.find(part) != kNone; };
  const auto ends_in = [&](std::string_view end) { return lower.ends_with(end); };
  const auto has_word = [&](std::string_view word) {
    for (std::size_t at = 0; (at = lower.find(word, at)) != kNone; ++at) {
      if ((at == 0 || !is_letter(lower[at - 1])) && !is_letter(lower[at + word.size()]))
        return true;
    }
    return false;
  };
  return std::ranges::any_of(std::array{"password", "passwd", "passphrase", "secret", "credential",
                                        "authorization"},
                             holds) ||
         std::ranges::any_of(std::array{"token", "key"}, ends_in) ||
         std::ranges::any_of(std::array{"token", "key", "pass", "pw", "auth", "cookie", "sig"},
                             has_word) ||
         (has_word("pwd") && name != "PWD");
}

bool is_number(std::string_view value) {
  const std::string text(value);
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  return *end == '\0';
}

/// An environment variable may be a secret under any name. Its value stays only where it is plainly
/// a setting.
bool is_unknown_variable(std::string_view name, std::string_view value) {
  constexpr std::size_t kLongestPlainWord = 5;
  constexpr std::array kRuntimes{"OMP_",      "GOMP_",     "KMP_",  "OMPI_", "PRTE_",
                                 "PMIX_",     "MPI",       "I_MPI", "UCX_",  "FI_",
                                 "MKL_",      "OPENBLAS_", "CUDA_", "HIP_",  "SLURM",
                                 "REDSCOPE_", "GFORTRAN_", "LD_",   "LC_",   "LANG"};
  const bool is_variable =
      !name.empty() && is_letter(name[0]) &&
      std::ranges::all_of(name, [](char c) { return is_in_word(c) && c < 'a'; });
  return is_variable && value.size() > kLongestPlainWord && !is_number(value) &&
         !contains("/.~", value[0]) && value.find("{}") == kNone &&
         std::ranges::none_of(kRuntimes,
                              [&](const char* start) { return name.starts_with(start); });
}

void add(std::string_view value, bool is_certain, Secrets& found) {
  if (value.size() > 1 && contains("'\"", value[0]) && value.back() == value[0])
    value = value.substr(1, value.size() - 2);
  if (!value.empty() && value[0] != '$' && value != "{}" && value != kHidden)
    found.push_back({value, is_certain});
}

/// NAME=VALUE and "Name: VALUE", also within a word, as in --env=NAME=VALUE or a query.
void find_named_values(std::string_view word, Secrets& found) {
  for (std::size_t sign = 0; (sign = word.find_first_of("=:", sign)) != kNone; ++sign) {
    std::size_t start = sign;
    while (start > 0 && (is_in_word(word[start - 1]) || contains("-.", word[start - 1]))) --start;
    const std::string_view name = word.substr(start, sign - start);
    const std::string_view value = trim(word.substr(sign + 1));
    if (names_a_secret(name)) return add(value, true, found);
    if (word[sign] == '=' && is_unknown_variable(name, value)) return add(value, false, found);
  }
}

/// What stands before the @ of scheme://user:password@host.
void find_login(std::string_view word, Secrets& found) {
  const std::size_t scheme_end = word.find("://");
  if (scheme_end == kNone) return;
  const std::string_view rest = word.substr(scheme_end + 3);
  if (const std::size_t at = rest.substr(0, rest.find('/')).rfind('@'); at != kNone)
    add(rest.substr(0, at).substr(rest.substr(0, at).find(':') + 1), true, found);
}

/// As a shell splits it, but with the quotes left in.
std::vector<std::string_view> words_of_script(std::string_view script) {
  std::vector<std::string_view> words;
  char quote = '\0';
  for (std::size_t at = 0, start = 0; at <= script.size(); ++at) {
    if (at == script.size() || (quote == '\0' && contains(" \t\n;|()", script[at]))) {
      if (at > start) words.push_back(script.substr(start, at - start));
      start = at + 1;
    } else if (script[at] == '\\' && at + 1 < script.size()) {
      ++at;
    } else if (script[at] == quote) {
      quote = '\0';
    } else if (quote == '\0' && contains("'\"", script[at])) {
      quote = script[at];
    }
  }
  return words;
}

void find_secrets(const std::vector<std::string_view>& words, Secrets& found) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i];
    if (word.size() > 1 && contains("'\"", word[0]) && word.back() == word[0])
      word = word.substr(1, word.size() - 2);
    const std::string_view before = i == 0 ? "" : words[i - 1];
    const bool is_option_value = before.starts_with('-') && !contains(before, '=');
    // A word with blanks is a script, unless it is one value, as in env 'NAME=two words'.
    const std::vector<std::string_view> parts = words_of_script(word);
    const bool is_script =
        parts.size() > 1 && !parts[0].ends_with(':') &&
        (!contains(parts[0], '=') || before.ends_with('c') || before == "--test");
    if (is_option_value && names_a_secret(before) && !word.starts_with("--")) {
      add(word, true, found);
    } else if (is_script) {
      find_secrets(parts, found);
    } else {
      find_named_values(word, found);
      find_login(word, found);
    }
  }
}

Secrets secrets_in(const std::vector<std::string>& words) {
  Secrets found;
  find_secrets({words.begin(), words.end()}, found);
  return found;
}

}  // namespace

std::vector<std::string> without_secrets(std::vector<std::string> words) {
  const std::vector<std::string> given = words;
  const Secrets secrets = secrets_in(given);
  for (std::size_t i = 0; i < given.size(); ++i) {
    // Each byte of a secret becomes a null, which no word can hold, and each row of those ***.
    const char* const start = given[i].data();
    for (const auto& [value, is_certain] : secrets) {
      if (std::less()(value.data(), start) || !std::less()(value.data(), start + given[i].size()))
        continue;
      std::fill_n(words[i].begin() + (value.data() - start), value.size(), '\0');
    }
    for (std::size_t at = 0; (at = words[i].find('\0')) != kNone;)
      words[i].replace(at, words[i].find_first_not_of('\0', at) - at, kHidden);
  }
  return words;
}

void hide_secrets(std::string& text, const std::vector<std::string>& command) {
  // A short value, or a short number, would match parts of the results.
  constexpr std::size_t kShortest = 4;
  constexpr std::size_t kShortestNumber = 10;
  for (const auto& [value, is_certain] : secrets_in(command)) {
    if (is_certain && value.size() >= (is_number(value) ? kShortestNumber : kShortest))
      replace_all(text, value, kHidden);
  }
}

}  // namespace redscope

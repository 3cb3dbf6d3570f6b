#include "support/secrets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/characters.hpp"

namespace redscope {
namespace {

constexpr std::string_view kSetting = "{}";
constexpr std::size_t kNone = std::string_view::npos;

/// How surely its name makes a value a secret.
enum class Certainty {
  possible,  ///< as for any variable; it is hidden only in the command itself
  likely,    ///< as for --key, which may also choose a column
  certain,   ///< a password
};

/// A value among the words of a command.
struct Secret {
  std::string_view value;
  Certainty certainty;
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

Certainty certainty_of(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto holds = [&](std::string_view part) { return lower.find(part) != kNone; };
  const bool is_password =
      std::ranges::any_of(std::array{"passw", "passphrase", "pw", "_pass", "secret"}, holds);
  return is_password ? Certainty::certain : Certainty::likely;
}

/// Such as energy, Energy, ENERGY or total_energy, but not tokAAAA.
bool is_plain_word(std::string_view value) {
  constexpr std::size_t kLongestWord = 14;
  if (const std::size_t gap = value.find_first_of("_-"); gap != kNone)
    return is_plain_word(value.substr(0, gap)) && is_plain_word(value.substr(gap + 1));
  if (value.empty() || value.size() > kLongestWord || !std::ranges::all_of(value, is_letter))
    return false;
  const auto is_small = [](char c) { return c >= 'a'; };
  return std::ranges::all_of(value.substr(1), is_small) || std::ranges::none_of(value, is_small);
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
         !contains("/.~", value[0]) && value.find(kSetting) == kNone &&
         std::ranges::none_of(kRuntimes,
                              [&](const char* start) { return name.starts_with(start); });
}

/// A short value, a short number or a plain word would match parts of the results.
bool is_hidden_in_text(const Secret& secret) {
  constexpr std::size_t kShortest = 4;
  constexpr std::size_t kShortestNumber = 10;
  const auto [value, certainty] = secret;
  if (certainty == Certainty::possible || (certainty == Certainty::likely && is_plain_word(value)))
    return false;
  return value.size() >= (is_number(value) ? kShortestNumber : kShortest);
}

void add(std::string_view value, Certainty certainty, Secrets& found) {
  if (value.size() > 1 && contains("'\"", value[0]) && value.back() == value[0])
    value = value.substr(1, value.size() - 2);
  if (!value.empty() && value[0] != '$' && value != kHidden) found.push_back({value, certainty});
}

/// NAME=VALUE and "Name: VALUE", also within a word, as in --env=NAME=VALUE or a query.
void find_named_values(std::string_view word, Secrets& found) {
  for (std::size_t sign = 0; (sign = word.find_first_of("=:", sign)) != kNone; ++sign) {
    std::size_t start = sign;
    while (start > 0 && (is_in_word(word[start - 1]) || contains("-.", word[start - 1]))) --start;
    const std::string_view name = word.substr(start, sign - start);
    const std::string_view value = trim(word.substr(sign + 1));
    if (names_a_secret(name)) return add(value, certainty_of(name), found);
    if (word[sign] == '=' && is_unknown_variable(name, value))
      return add(value, Certainty::possible, found);
  }
}

/// "name": "value" in JSON, whose quotes a script may have escaped.
void find_members(std::string_view text, Secrets& found) {
  for (std::size_t colon = 0; (colon = text.find(':', colon)) != kNone; ++colon) {
    std::string_view name = trim(text.substr(0, colon));
    if (name.empty() || !contains("'\"", name.back())) continue;
    name = name.substr(0, name.find_last_not_of("'\"\\") + 1);
    name.remove_prefix(name.find_last_of("'\"") + 1);
    std::string_view value = trim(text.substr(colon + 1));
    if (value.empty() || contains(name, ' ') || !names_a_secret(name)) continue;
    const std::string_view quote = value.substr(0, value.find_first_not_of('\\') + 1);
    std::size_t end = value.find_first_of(",} \n");
    if (!quote.empty() && contains("'\"", quote.back())) {
      value.remove_prefix(quote.size());
      end = value.find(quote);
      while (end != kNone && end > 0 && value[end - 1] == '\\') end = value.find(quote, end + 1);
    }
    add(value.substr(0, end), certainty_of(name), found);
  }
}

/// Whether this starts as example.org:8080/ does, and not as a login.
bool starts_with_port(std::string_view address) {
  const std::string_view host = address.substr(0, address.find(':'));
  const std::string_view rest = address.substr(std::min(host.size() + 1, address.size()));
  return (contains(host, '.') || host == "localhost") && all_digits(rest.substr(0, rest.find('/')));
}

/// What stands before the @ of each scheme://user:password@host. A password may hold / and @.
void find_logins(std::string_view word, Secrets& found) {
  for (std::size_t start = 0; (start = word.find("://", start)) != kNone;) {
    start += 3;
    const std::string_view address = word.substr(start, word.find("://", start) - start);
    const std::string_view host = address.substr(0, address.find('/'));
    const auto add_before = [&](std::size_t at) {
      const std::string_view login = address.substr(0, at);
      if (at != kNone) add(login.substr(login.find(':') + 1), Certainty::certain, found);
    };
    add_before(host.rfind('@'));
    const bool has_password = host.find(':') < host.find('@') && !starts_with_port(address);
    if (has_password && address.rfind('@') > host.size()) add_before(address.rfind('@'));
  }
}

/// The password of -u user:password, as curl and its like take it.
void find_user_option(std::string_view before, std::string_view word, Secrets& found) {
  const auto names_user = [](std::string_view option) {
    return option == "-u" || option == "-U" ||
           (option.starts_with("--") && (option.ends_with("user") || option == "--login"));
  };
  const bool is_login = names_user(before) || names_user(word.substr(0, word.find('='))) ||
                        names_user(word.substr(0, 2));
  const std::size_t colon = word.find(':');
  if (!is_login || colon == kNone || word.substr(colon).starts_with("://")) return;
  std::string_view password = word.substr(colon + 1);
  if (!password.empty() && contains("'\"", password.back()) &&
      contains(word.substr(0, colon), password.back()))
    password.remove_suffix(1);
  constexpr std::size_t kLongestId = 5;  // as in docker -u 1000:1000
  if (!all_digits(password) || password.size() > kLongestId)
    add(password, Certainty::certain, found);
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
      add(word, certainty_of(before), found);
    } else if (is_script && before != "-u" && before != "--user") {
      find_secrets(parts, found);
    } else {
      find_named_values(word, found);
      find_logins(word, found);
      find_user_option(before, word, found);
    }
  }
}

Secrets secrets_in(const std::vector<std::string>& words) {
  Secrets found;
  find_secrets({words.begin(), words.end()}, found);
  for (const std::string& word : words) find_members(word, found);
  return found;
}

/// Whether a value of --over is a secret where the command has {}, or holds one itself.
bool is_secret_setting(std::string_view setting, const Secrets& of_command) {
  const auto takes_it = [&](const Secret& secret) {
    return secret.value.find(kSetting) != kNone && is_hidden_in_text({setting, secret.certainty});
  };
  return std::ranges::any_of(of_command, takes_it) ||
         !secrets_to_hide({std::string(setting)}).empty();
}

/// Among redscope's own arguments.
void find_secret_settings(const std::vector<std::string>& words, Secrets& found) {
  constexpr std::string_view kOption = "--over";
  const Secrets of_command = found;
  for (std::size_t i = 1; i < words.size() && words[i] != "--"; ++i) {
    std::string_view list = words[i];
    if (list.starts_with(std::string(kOption) + "=")) {
      list.remove_prefix(kOption.size() + 1);
    } else if (words[i - 1] != kOption) {
      continue;
    }
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find(',', start), list.size());
      const std::string_view setting = list.substr(start, end - start);
      if (is_secret_setting(setting, of_command)) add(setting, Certainty::certain, found);
    }
  }
}

}  // namespace

std::vector<std::string> without_secrets(std::vector<std::string> words) {
  const std::vector<std::string> given = words;
  Secrets secrets = secrets_in(given);
  find_secret_settings(given, secrets);
  for (std::size_t i = 0; i < given.size(); ++i) {
    // Each byte of a secret becomes a null, which no word can hold, and each row of those ***.
    const char* const start = given[i].data();
    for (const auto& [value, certainty] : secrets) {
      if (std::less()(value.data(), start) || !std::less()(value.data(), start + given[i].size()))
        continue;
      std::fill_n(words[i].begin() + (value.data() - start), value.size(), '\0');
    }
    for (std::size_t at = 0; (at = given[i].find(kSetting, at)) != kNone; ++at)
      words[i].replace(at, kSetting.size(), kSetting);
    for (std::size_t at = 0; (at = words[i].find('\0')) != kNone;)
      words[i].replace(at, words[i].find_first_not_of('\0', at) - at, kHidden);
  }
  return words;
}

std::vector<std::string> shown_settings(std::vector<std::string> values,
                                        const std::vector<std::string>& command) {
  const Secrets secrets = secrets_in(command);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_secret_setting(values[i], secrets))
      values[i] = std::string(kHidden) + std::to_string(i + 1);
  }
  return values;
}

std::vector<std::string> secrets_to_hide(const std::vector<std::string>& command) {
  std::vector<std::string> values;
  for (const Secret& secret : secrets_in(command)) {
    if (is_hidden_in_text(secret)) values.emplace_back(secret.value);
  }
  return values;
}

void hide_values(std::string& text, std::vector<std::string> values) {
  std::ranges::sort(values, std::greater(), &std::string::size);  // one may be part of another
  for (const std::string& value : values) replace_all(text, value, kHidden);
}

void hide_secrets(std::string& text, const std::vector<std::string>& command) {
  hide_values(text, secrets_to_hide(command));
}

}  // namespace redscope

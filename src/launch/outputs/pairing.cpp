#include "src/launch/outputs/pairing.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "analysis/compare/selection.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

/// Each doubles the templates of a name.
constexpr std::size_t kMostSettingsInName = 4;

/// A date or a process id has at least this many digits.
constexpr std::ptrdiff_t kFewestDigitsInStamp = 4;

struct NamePart {
  std::size_t start;
  std::size_t size;
};

std::vector<NamePart> numbers_in(const std::string& name) {
  std::vector<NamePart> numbers;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!is_digit(name[at])) continue;
    if (at == 0 || !is_digit(name[at - 1])) numbers.push_back({at, 0});
    ++numbers.back().size;
  }
  return numbers;
}

/// Where a name holds the setting. A number counts only as a whole, with any zeros before it.
std::vector<NamePart> settings_in(const std::string& name, const NamesOfRun& run) {
  std::vector<NamePart> parts;
  for (const NamePart& number : numbers_in(name)) {
    const auto is_it = [&](const std::string& setting) {
      return all_digits(setting) &&
             parse_count(setting) == parse_count(name.substr(number.start, number.size));
    };
    if (run.ranks == 0 || std::ranges::any_of(run.settings, is_it)) parts.push_back(number);
  }
  for (const std::string& setting : run.settings) {
    if (setting.empty() || all_digits(setting)) continue;
    for (std::size_t at = 0; (at = name.find(setting, at)) != std::string::npos;
         at += setting.size())
      parts.push_back({at, setting.size()});
  }
  std::ranges::sort(parts, std::greater(), &NamePart::start);
  parts.resize(std::min(parts.size(), kMostSettingsInName));
  return parts;
}

/// The name with {} in each choice of the places that hold the setting, and in none.
std::set<std::string> with_settings_marked(const std::string& name, const NamesOfRun& run) {
  std::set<std::string> forms;
  const std::vector<NamePart> parts = settings_in(name, run);
  for (unsigned choice = 0; choice < 1U << parts.size(); ++choice) {
    std::string form = name;
    std::size_t free_until = name.size();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if ((choice >> i & 1) == 0 || parts[i].start + parts[i].size > free_until) continue;
      form.replace(parts[i].start, parts[i].size, kSettingMark);
      free_until = parts[i].start;
    }
    forms.insert(form);
  }
  return forms;
}

/// By template, the names that it stands for, in the order of ranks.
using Fits = std::map<std::string, std::vector<std::string>>;

/// A template with {rank} fits only if there is a file for every rank, from 0 or from 1.
Fits templates_that_fit(const NamesOfRun& run) {
  Fits fits;
  std::map<std::string, std::map<std::size_t, std::string>> families;
  for (const std::string& name : run.names) {
    for (const std::string& form : with_settings_marked(name, run)) {
      fits[form].push_back(name);
      for (const auto& [start, size] : numbers_in(form)) {
        const std::optional<std::size_t> rank = parse_count(form.substr(start, size));
        if (rank) families[std::string(form).replace(start, size, kRankMark)][*rank] = name;
      }
    }
  }
  std::erase_if(fits, [](const auto& fit) { return fit.second.size() > 1; });
  for (const auto& [form, names] : families) {
    const std::size_t lowest = names.begin()->first;
    const bool is_whole = lowest <= 1 && names.rbegin()->first == lowest + names.size() - 1;
    if (!is_whole || (run.ranks > 0 && std::ssize(names) != run.ranks)) continue;
    for (const auto& [rank, name] : names) fits[form].push_back(name);
  }
  return fits;
}

/// Takes a template's names out of `free`, if all are still there.
bool take_names(const std::vector<std::string>& names, std::set<std::string>& free) {
  if (!std::ranges::all_of(names, [&](const std::string& name) { return free.contains(name); }))
    return false;
  for (const std::string& name : names) free.erase(name);
  return true;
}

/// The ranks' files first, and then the names that keep the most of their text.
void sort_by_preference(std::vector<std::string>& templates) {
  std::ranges::stable_sort(templates, {}, [](const std::string& form) {
    return std::pair(!joins_ranks(form), std::ranges::count(form, '{'));
  });
}

/// Empty unless the name has enough digits for a date or a process id.
std::string without_stamp(const std::string& name) {
  if (std::ranges::count_if(name, is_digit) < kFewestDigitsInStamp) return "";
  std::string form;
  for (const char letter : name) {
    // A template has the setting's mark where a name has its digits.
    const bool is_number = is_digit(letter) || contains(kSettingMark, letter);
    if (!is_number) form += letter;
    if (is_number && !form.ends_with('#')) form += '#';
  }
  return form;
}

/// Pairs a name that is left over with the one name of the reference that is too, and that differs
/// only in its digits.
void pair_stamped(const std::vector<std::string>& known, std::set<std::string>& free,
                  Fits& paired) {
  std::map<std::string, std::array<std::vector<std::string>, 2>> alike;
  for (const std::string& name : known) {
    if (!paired.contains(name)) alike[without_stamp(name)][0].push_back(name);
  }
  for (const std::string& name : free) alike[without_stamp(name)][1].push_back(name);
  for (const auto& [form, sides] : alike) {
    const auto& [theirs, ours] = sides;
    if (!form.empty() && theirs.size() == 1 && ours.size() == 1 && take_names(ours, free))
      paired[theirs[0]] = ours;
  }
}

}  // namespace

std::vector<std::string> shared_templates(const std::vector<NamesOfRun>& runs) {
  if (runs.size() < 2) return {};
  std::vector<Fits> fits;
  std::vector<std::set<std::string>> free;
  for (const NamesOfRun& run : runs) {
    fits.push_back(templates_that_fit(run));
    free.emplace_back(run.names.begin(), run.names.end());
  }
  const bool has_one_rank_count =
      std::ranges::all_of(runs, [&](const NamesOfRun& run) { return run.ranks == runs[0].ranks; });
  std::vector<std::string> candidates;
  for (const auto& [form, names] : fits[0]) {
    const auto has_it = [&form = form](const Fits& other) { return other.contains(form); };
    if (std::ranges::all_of(fits, has_it) && !(has_one_rank_count && joins_ranks(form)))
      candidates.push_back(form);
  }
  sort_by_preference(candidates);
  std::vector<std::string> chosen;
  for (const std::string& form : candidates) {
    bool is_free = true;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (const std::string& name : fits[run][form]) is_free = is_free && free[run].contains(name);
    }
    if (!is_free) continue;
    for (std::size_t run = 0; run < runs.size(); ++run) take_names(fits[run][form], free[run]);
    chosen.push_back(form);
  }
  return chosen;
}

Fits pair_names(const NamesOfRun& run, const std::vector<std::string>& known) {
  std::vector<std::string> forms = known;
  sort_by_preference(forms);
  const bool has_templates =
      std::ranges::any_of(known, [](const std::string& form) { return contains(form, '{'); });
  Fits fits = has_templates ? templates_that_fit(run) : Fits();
  for (const std::string& name : run.names) fits[name] = {name};
  std::set<std::string> free(run.names.begin(), run.names.end());
  Fits paired;
  for (const std::string& form : forms) {
    const auto fit = fits.find(form);
    if (fit != fits.end() && take_names(fit->second, free)) paired.insert(*fit);
  }
  pair_stamped(known, free, paired);
  for (const std::string& name : free) paired[name] = {name};
  return paired;
}

}  // namespace redscope

#include "plots/legacy/legacy.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <string_view>

#include "plots/wording.hpp"
#include "support/names.hpp"

namespace redscope {
namespace {

struct LegacyKind {
  std::string_view word;
  Report (*report)(const Field&);
  const char* program = "redscope";
};

std::string_view name(const LegacyKind& kind) { return kind.word; }

constexpr std::array<LegacyKind, 0> kKinds{};

}  // namespace

std::string command_text(const Field& words) {
  std::vector<std::string> quoted;
  for (const Field& word : words.items()) quoted.push_back(shell_quoted(word.raw_text()));
  return joined(quoted, " ");
}

AnyResult::AnyResult(const Json& legacy) {
  const Document saved = Document::of(0);
  saved.legacy_json() = legacy;
  document = [saved] { return saved; };
  report = [saved] {
    const LegacyKind kind = find_named(kKinds, saved.kind(), "legacy kind");
    Result header{"", kind.program};
    Mapping json = Mapping::reading(saved.legacy_json());
    map_header(json, header);
    return finished(kind.report(Field(saved.legacy_json())), header);
  };
}

std::vector<Kind> legacy_kinds() {
  std::vector<Kind> kinds;
  for (const LegacyKind& kind : kKinds) {
    kinds.push_back(
        {std::string(kind.word), [](const Document& d) { return AnyResult(d.legacy_json()); }});
  }
  return kinds;
}

}  // namespace redscope

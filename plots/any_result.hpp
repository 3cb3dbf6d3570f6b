#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "plots/report.hpp"
#include "support/document.hpp"

namespace redscope {

/// Adds who made the result and how to repeat it, and spells out every control character.
Report finished(Report report, const Result& result);

/// A result of any kind, for the code that saves, prints and draws them all. A kind is a struct
/// with a `map_value` and a `report_of`.
class AnyResult {
 public:
  template <std::derived_from<Result> Typed>
  AnyResult(Typed typed) {
    const auto result = std::make_shared<const Typed>(std::move(typed));
    document = [result] { return Document::of(*result); };
    report = [result] { return finished(report_of(*result), *result); };
  }

  std::function<Document()> document;
  std::function<Report()> report;
};

/// How to open the saved results of one kind.
struct Kind {
  std::string word;
  AnyResult (*open)(const Document&);
};

inline std::string_view name(const Kind& kind) { return kind.word; }

/// `word` need only be given where several kinds share a struct.
template <class Typed>
Kind kind_of(std::string word = Typed().kind) {
  return {std::move(word), [](const Document& saved) { return AnyResult(saved.as<Typed>()); }};
}

/// Throws a UserError if the document is damaged or of an unknown kind.
AnyResult open_result(const Document& document);

/// The experiments' kinds. Whoever calls `open_result` links a definition of this.
std::vector<Kind> experiment_kinds();

}  // namespace redscope

#include "plots/any_result.hpp"
#include "plots/kinds/trees_report.hpp"
#include "plots/legacy/legacy.hpp"
#include "plots/wording.hpp"

namespace redscope {

AnyResult open_result(const Document& document) {
  std::vector<Kind> kinds{
      kind_of<TreesResult>(),
  };
  for (Kind& kind : experiment_kinds()) kinds.push_back(std::move(kind));
  for (Kind& kind : legacy_kinds()) kinds.push_back(std::move(kind));  // LEGACY
  return find_named(kinds, printable(document.kind()), "report for a result of the kind")
      .open(document);
}

}  // namespace redscope

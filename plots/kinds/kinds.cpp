#include "plots/any_result.hpp"
#include "plots/kinds/files_report.hpp"
#include "plots/kinds/gradient_report.hpp"
#include "plots/kinds/growth_report.hpp"
#include "plots/kinds/program_reports.hpp"
#include "plots/kinds/reveal_report.hpp"
#include "plots/kinds/sample_report.hpp"
#include "plots/kinds/selftest_report.hpp"
#include "plots/kinds/trees_report.hpp"
#include "plots/wording.hpp"

namespace redscope {

AnyResult open_result(const Document& document) {
  std::vector<Kind> kinds{
      kind_of<SampleResult>(),
      kind_of<GrowthResult>(),
      kind_of<GradientResult>(),
      kind_of<RevealResult>(),
      kind_of<SelftestResult>(),
      kind_of<TreesResult>(),
      kind_of<ObserveResult>("observe"),
      kind_of<PerturbResult>("perturb"),
      kind_of<PerturbResult>("fix"),
      kind_of<VaryResult>(),
      kind_of<BlameResult>(),
      kind_of<CheckResult>(),
      kind_of<ExplainResult>(),
      kind_of<DiffResult>(),
      kind_of<FilesResult>(),
  };
  for (Kind& kind : experiment_kinds()) kinds.push_back(std::move(kind));
  return find_named(kinds, printable(document.kind()), "report for a result of the kind")
      .open(document);
}

}  // namespace redscope

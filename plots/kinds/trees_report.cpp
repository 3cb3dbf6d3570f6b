#include "plots/kinds/trees_report.hpp"

#include <fmt/core.h>

#include "analysis/trees/tree_json.hpp"
#include "plots/kinds/family_style.hpp"
#include "plots/kinds/tree_drawing.hpp"
#include "plots/wording.hpp"

namespace redscope {
namespace {

constexpr std::size_t kDigitsInTable = 18;  // more would not fit 80 columns

Row description(const std::string& key) {
  if (key == "canon") return {"as given", "left to right"};
  if (key == "fora") return {"as given", "any"};
  if (key == "rora") return {"any", "any"};
  if (key == "rola") return {"any", "left to right"};
  return {"", ""};
}

}  // namespace

Report report_of(const TreesResult& result) {
  Report report;
  report.title = "Reduction trees of " + counted(result.count, "value");
  report.data = {{"family", "members", "digits", "trial", "height", "tree"}};
  Table sizes{"Families", {{"", "order", "shape", "members", "digits"}}, Shown::everywhere};
  Forest forest{report.title, {}};
  for (const auto& family : result.families) {
    const FamilyStyle style = family_style(family.name, sizes.rows.size() - 1);
    const std::string exact = family.members ? family.members->digits : "";
    const bool fits = !exact.empty() && exact.size() <= kDigitsInTable;
    const Row words = description(family.name);
    sizes.rows.push_back({style.name, words[0], words[1],
                          fits ? grouped(exact) : "about " + family.approximately,
                          counted(family.digits)});
    if (!exact.empty() && !fits) report.facts.push_back({style.name, exact});

    const Row size{family.name, exact.empty() ? family.approximately : exact,
                   std::to_string(family.digits)};
    std::vector<TreeDrawing> group;
    for (const auto& [trial, tree] : family.samples) {
      TreeDrawing& drawing = group.emplace_back(drawing_of(tree));
      drawing.caption = exact == "1" ? style.name : fmt::format("{} trial {}", style.name, trial);
      drawing.colour = style.colour;
      report.data.push_back({size[0], size[1], size[2], std::to_string(trial),
                             std::to_string(tree.shape.height()), Document::of(tree).one_line()});
    }
    if (group.empty()) {
      report.data.push_back({size[0], size[1], size[2], "", "", ""});
    } else {
      forest.groups.push_back(std::move(group));
    }
  }
  report.tables.push_back(std::move(sizes));
  if (!forest.groups.empty()) {
    report.facts.push_back({"seed", std::to_string(result.run.seed)});
    report.figures.emplace_back(std::move(forest));
  } else if (result.count > kMostLeavesDrawn) {
    report.notes.push_back(fmt::format("Trees are drawn for up to {} values.", kMostLeavesDrawn));
  }
  return report;
}

}  // namespace redscope

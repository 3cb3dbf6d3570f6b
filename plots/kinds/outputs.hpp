#pragma once

#include "analysis/compare/vary_result.hpp"
#include "plots/report.hpp"

// What the reports on a program's outputs share.
namespace redscope {

/// Adds the end of a run's standard error, line by line.
void show_errors(const std::string& label, const std::string& errors, Report& report);

/// "out.h5:p[3, 14]".
std::string element_name(const VariedData& data, const ElementGap& element);

/// Says what was compared and what was not, and which calls were not covered.
void describe_comparison(const RerunResult& result, Report& report);

/// The lines, with marks below what varies. A terminal gets the worst of a long output.
std::vector<ListedLine> listing_of(const Baseline& found);

/// Where in a variable the digits go.
FieldMap map_of(const VariedData& data);

/// From the largest relative gap in each tile. It has no title.
FieldMap map_of(const Shape64& shape, const Shape64& worst, const std::vector<double>& tiles);

}  // namespace redscope

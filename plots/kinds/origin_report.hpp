#pragma once

#include "analysis/trace/trace_result.hpp"
#include "plots/report.hpp"

// What the report of `explain` says of a traced program.
namespace redscope {

/// Sentences for the verdict: where the runs part and what shows there, or why no place is named.
std::string trace_text(const TraceResult& trace);

/// Adds the origins, or the sums where rounding enters, and the picture of the spread. Call it
/// once the report has its title and its other figures.
void describe_trace(const TraceResult& trace, Report& report);

/// Such as "rod.c:31", which is also how `redscope compile --include` takes it.
std::string file_and_line(const SourcePlace& place);

}  // namespace redscope

#pragma once

#include "analysis/files/files_result.hpp"
#include "plots/report.hpp"

namespace redscope {

Report report_of(const FilesResult& result);

}  // namespace redscope

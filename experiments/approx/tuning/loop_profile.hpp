#pragma once

#include <filesystem>

#include "experiments/approx/tuning/tune_result.hpp"

namespace redscope::approx {

/// Whether the files that a program's processes left in this folder can tell hot loops from others.
bool has_enough_samples(const std::filesystem::path& folder);

/// The hot loops in those files, by falling share.
std::vector<ProfiledLoop> hot_loops_in(const std::filesystem::path& folder);

}  // namespace redscope::approx

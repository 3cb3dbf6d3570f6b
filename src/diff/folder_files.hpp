#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace redscope {

/// All that lies below a folder and is no folder, by its path from there, in order. Links are
/// followed. A folder that cannot be listed is among the names.
std::vector<std::string> files_below(const std::filesystem::path& folder);

}  // namespace redscope

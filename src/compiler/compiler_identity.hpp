#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace redscope {

/// Why the compiler that is `words[compiler]` cannot load the plugin, with the remedy; empty if
/// nothing speaks against it. This runs the compiler. `sources` is the plugin's installed folder.
std::string why_plugin_does_not_fit(const std::vector<std::string>& words, std::size_t compiler,
                                    const std::filesystem::path& plugin,
                                    const std::filesystem::path& sources);

/// The remedy that builds the plugin for one GCC.
std::string how_to_build_plugin(const std::filesystem::path& sources);

}  // namespace redscope

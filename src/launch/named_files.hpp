#pragma once

#include <optional>
#include <string>
#include <vector>

namespace redscope {

/// Where a shell would find a program, if anywhere.
std::optional<std::string> find_program(const std::string& name);

/// The files and folders that a launch line names and that are there, its programs included. A name
/// may be part of a word, as in --deck=in.txt or sh -c './app < in.txt'.
std::vector<std::string> paths_named_in(const std::vector<std::string>& command);

}  // namespace redscope

#pragma once

#include <string>
#include <vector>

// Passwords and tokens in a launch line, which must not reach a file that is shared or committed.
// docs/runs.md says which values count.
namespace redscope {

/// The words, with *** for each value that may be a secret.
std::vector<std::string> without_secrets(std::vector<std::string> words);

/// Puts *** wherever a program's text repeats a secret of its launch line.
void hide_secrets(std::string& text, const std::vector<std::string>& command);

}  // namespace redscope

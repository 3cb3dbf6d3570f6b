#pragma once

#include <string>
#include <string_view>
#include <vector>

// Passwords and tokens in a launch line, which must not reach a file that is shared or committed.
// docs/runs.md says which values count.
namespace redscope {

inline constexpr std::string_view kHidden = "***";

/// The words, with *** for each value that may be a secret.
std::vector<std::string> without_secrets(std::vector<std::string> words);

/// The values of --over as they may be shown: ***1, ***2 and so on, if they are secrets or take the
/// place of one in the command.
std::vector<std::string> shown_settings(std::vector<std::string> values,
                                        const std::vector<std::string>& command);

/// The secrets of a launch line that are hidden where the program prints them.
std::vector<std::string> secrets_to_hide(const std::vector<std::string>& command);

/// Puts *** for each of the values.
void hide_values(std::string& text, std::vector<std::string> values);

/// Puts *** wherever a program's text repeats a secret of its launch line.
void hide_secrets(std::string& text, const std::vector<std::string>& command);

}  // namespace redscope

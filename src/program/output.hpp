#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/any_result.hpp"
#include "plots/picture_options.hpp"
#include "src/program/command_line.hpp"

namespace redscope {

/// Where a result goes: the terminal, --json and --plot.
struct Output {
  std::string json;
  std::vector<std::string> pictures;
  bool is_quiet = false;
  PictureOptions look = {};

  void declare(CommandLine& options);

  /// --title and --size alone.
  void declare_look(CommandLine& options);

  /// Before the work: refuses a file that cannot be written, or that is one of `inputs`.
  void check(const std::vector<std::string>& inputs = {}) const;

  /// For a command that runs the user's program, which may read any file: --json replaces only a
  /// result, and nothing replaces one of `inputs` or standard input.
  void check_beside_program(std::vector<std::string> inputs) const;

  /// Those that will be written.
  [[nodiscard]] std::vector<std::string> files() const;

  /// Returns the status of the result's verdict. Does as much as it can before it throws, so that
  /// one failure does not lose the result.
  Status deliver(const AnyResult& result) const;
};

/// To standard output.
void print(std::string_view text);
void print_report(const Report& report);

/// "redscope: ..." on standard error.
void tell(std::string_view message);

}  // namespace redscope

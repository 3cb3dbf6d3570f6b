#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/counts.hpp"

namespace CLI {
class App;
}

namespace redscope {

/// The options of a program or of one of its commands; the one place that includes CLI11.
/// An option is declared as in a manual, such as "--trials T"; without dashes it is positional.
/// The variables must outlive `parse`.
class CommandLine {
 public:
  CommandLine(const std::string& program, const std::string& summary);

  CommandLine command(const std::string& name, const std::string& summary);

  /// Starts a section of the help.
  void heading(std::string title) { heading_ = std::move(title); }
  void examples(const std::string& text);

  void flag(const std::string& form, bool& value, const std::string& help);
  void text(const std::string& form, std::string& value, const std::string& help);
  void count(const std::string& form, std::uint64_t& value, CountRange range,
             const std::string& help);
  void count(const std::string& form, std::optional<std::uint64_t>& value, CountRange range,
             const std::string& help);
  void real(const std::string& form, double& value, RealRange range, const std::string& help);

  /// An option whose text goes to `take`, which may throw a UserError.
  void parsed(const std::string& form, const std::function<void(const std::string&)>& take,
              const std::string& help);

  /// An option that may be repeated.
  void texts(const std::string& form, std::vector<std::string>& values, const std::string& help);

  /// An option that takes words with commas between them, and may be repeated.
  void list(const std::string& form, std::vector<std::string>& values, const std::string& help);

  /// Takes all that follows "--" exactly as it is.
  void rest(const std::string& form, std::vector<std::string>& words, const std::string& help);

  void required(const std::string& option);
  void excludes(const std::string& option, std::initializer_list<std::string> others);
  void needs(const std::string& needed, std::initializer_list<std::string> options);

  /// Throws a UserError for bad usage. Returns the help or the version if either was asked for,
  /// and else nothing.
  std::string parse(const std::vector<std::string>& arguments);

  [[nodiscard]] bool was_chosen() const;
  [[nodiscard]] bool was_given(const std::string& option) const;

 private:
  using Rests = std::map<std::string, std::vector<std::string>*>;  // by command

  CommandLine(std::shared_ptr<CLI::App> program, CLI::App* app, std::shared_ptr<Rests> rests)
      : program_(std::move(program)), app_(app), rests_(std::move(rests)) {}

  std::shared_ptr<CLI::App> program_;
  CLI::App* app_;
  std::shared_ptr<Rests> rests_ = std::make_shared<Rests>();
  std::string heading_ = "Options";
};

}  // namespace redscope

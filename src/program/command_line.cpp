#include "src/program/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "support/document.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

/// "--trials" of "--trials T".
std::string names(const std::string& form) { return form.substr(0, form.find(' ')); }

CLI::Option* describe(CLI::Option* option, const std::string& form, const std::string& heading) {
  const std::size_t space = form.find(' ');
  return option->option_text(space == std::string::npos ? " " : form.substr(space + 1))
      ->group(heading);
}

}  // namespace

CommandLine::CommandLine(const std::string& program, const std::string& summary)
    : program_(std::make_shared<CLI::App>(summary, program)), app_(program_.get()) {
  app_->set_version_flag("--version", fmt::format("{} {}", program, version()));
  app_->get_formatter()->column_width(26);
}

CommandLine CommandLine::command(const std::string& name, const std::string& summary) {
  app_->require_subcommand(0, 1);
  return {program_, app_->add_subcommand(name, summary)->group("Commands"), rests_};
}

void CommandLine::examples(const std::string& text) { app_->footer("Examples:\n" + text); }

void CommandLine::flag(const std::string& form, bool& value, const std::string& help) {
  describe(app_->add_flag(form, value, help), form, heading_);
}

void CommandLine::text(const std::string& form, std::string& value, const std::string& help) {
  describe(app_->add_option(names(form), value, help), form, heading_);
}

void CommandLine::parsed(const std::string& form,
                         const std::function<void(const std::string&)>& take,
                         const std::string& help) {
  describe(app_->add_option_function<std::string>(names(form), take, help), form, heading_);
}

void CommandLine::count(const std::string& form, std::uint64_t& value, CountRange range,
                        const std::string& help) {
  const auto set = [&value, range, option = names(form)](const std::string& text) {
    value = parse_count(text, range, option);
  };
  parsed(form, set, help);
}

void CommandLine::count(const std::string& form, std::optional<std::uint64_t>& value,
                        CountRange range, const std::string& help) {
  const auto set = [&value, range, option = names(form)](const std::string& text) {
    value = parse_count(text, range, option);
  };
  parsed(form, set, help);
}

void CommandLine::real(const std::string& form, double& value, RealRange range,
                       const std::string& help) {
  const auto set = [&value, range, option = names(form)](const std::string& text) {
    value = parse_in_range(text, range, option);
  };
  parsed(form, set, help);
}

void CommandLine::texts(const std::string& form, std::vector<std::string>& values,
                        const std::string& help) {
  CLI::Option* option = describe(app_->add_option(names(form), values, help), form, heading_);
  // One word at a time, or CLI11 would take a pattern such as [ab]*[cd] for a list.
  if (!option->get_positional()) option->expected(1)->allow_extra_args(false)->take_all();
}

void CommandLine::list(const std::string& form, std::vector<std::string>& values,
                       const std::string& help) {
  texts(form, values, help);
  app_->get_option(names(form))->delimiter(',');
}

void CommandLine::rest(const std::string& form, std::vector<std::string>& words,
                       const std::string& help) {
  texts(form, words, help);
  (*rests_)[app_->get_name()] = &words;
}

void CommandLine::required(const std::string& option) { app_->get_option(option)->required(); }

void CommandLine::excludes(const std::string& option, std::initializer_list<std::string> others) {
  for (const std::string& other : others) app_->get_option(option)->excludes(other);
}

void CommandLine::needs(const std::string& needed, std::initializer_list<std::string> options) {
  for (const std::string& option : options) app_->get_option(option)->needs(needed);
}

std::string CommandLine::parse(const std::vector<std::string>& arguments) {
  const auto commands = app_->get_subcommands({});
  try {
    // CLI11 would take a word such as [a,b] for a list.
    const auto rest = arguments.empty() ? rests_->end() : rests_->find(arguments[0]);
    const auto end = rest == rests_->end() ? arguments.end() : std::ranges::find(arguments, "--");
    app_->parse(std::vector(std::make_reverse_iterator(end), arguments.rend()));
    if (end != arguments.end()) rest->second->insert(rest->second->end(), end + 1, arguments.end());
    if (!commands.empty() && app_->get_subcommands().empty()) {
      throw UserError("give a command\n\n" + app_->help());
    }
    return {};
  } catch (const CLI::CallForHelp&) {
    return app_->help();
  } catch (const CLI::CallForVersion& version) {
    return version.what() + std::string("\n");
  } catch (const CLI::ParseError& error) {
    const auto chosen = app_->get_subcommands();
    throw UserError(fmt::format("{}; see {}{} --help", error.what(), app_->get_name(),
                                chosen.empty() ? "" : " " + chosen.front()->get_name()));
  }
}

bool CommandLine::was_chosen() const { return app_->parsed(); }

bool CommandLine::was_given(const std::string& option) const { return app_->count(option) > 0; }

}  // namespace redscope

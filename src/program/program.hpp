#pragma once

#include <functional>

#include "src/program/job.hpp"
#include "src/program/output.hpp"

namespace redscope {

/// What every `main` does: starts the job, runs `body`, and has the first rank report an error.
/// Whatever may fail on only some ranks belongs in `Job::together`, or after the last collective.
int run_program(int argc, char** argv, const std::function<Status(const Job&)>& body,
                bool joins_ranks = true);

/// Parses the job's arguments. Returns false if they asked for the help or the version, which the
/// first rank has then printed.
bool parse_or_answer(CommandLine& options, const Job& job);

using Command = std::function<Status(const Job&)>;

struct CommandEntry {
  const char* name;
  const char* summary;
  Command (*declare)(CommandLine);
  bool joins_ranks = true;
};

/// The `main` of a program that has several commands.
int run_commands(int argc, char** argv, CommandLine program, std::span<const CommandEntry> entries);

/// Collective: `Output::check` on the first rank.
void check_output(const Job& job, const Output& output,
                  const std::vector<std::string>& inputs = {});

}  // namespace redscope

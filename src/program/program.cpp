#include "src/program/program.hpp"

#include <algorithm>

#include "support/progress.hpp"
#include "support/user_error.hpp"

namespace redscope {

int run_program(int argc, char** argv, const std::function<Status(const Job&)>& body,
                bool joins_ranks) {
  const Job job({argv + 1, argv + argc}, joins_ranks);
  try {
    return static_cast<int>(body(job));
  } catch (const std::exception& error) {
    const bool is_interrupted = dynamic_cast<const Interrupted*>(&error) != nullptr;
    // Only Interrupted and UserError are thrown on every rank. After any other error, the other
    // ranks would wait forever.
    const bool is_shared = is_interrupted || dynamic_cast<const UserError*>(&error) != nullptr;
    if (job.is_first() || !is_shared) tell(cause_of(error));
    if (!is_shared && job.size() > 1)
      MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Status::bad_usage));
    return static_cast<int>(is_interrupted ? Status::inconclusive : Status::bad_usage);
  }
}

int run_commands(int argc, char** argv, CommandLine program,
                 std::span<const CommandEntry> entries) {
  const auto run_chosen = [&](const Job& job) {
    std::vector<std::pair<CommandLine, Command>> commands;
    for (const CommandEntry& entry : entries) {
      const CommandLine options = program.command(entry.name, entry.summary);
      commands.emplace_back(options, entry.declare(options));
    }
    if (!parse_or_answer(program, job)) return Status::fine;
    for (const auto& [options, command] : commands) {
      if (options.was_chosen()) return command(job);
    }
    return Status::bad_usage;
  };
  const bool joins_ranks = std::ranges::none_of(entries, [&](const CommandEntry& entry) {
    return !entry.joins_ranks && argc > 1 && std::string_view(argv[1]) == entry.name;
  });
  return run_program(argc, argv, run_chosen, joins_ranks);
}

bool parse_or_answer(CommandLine& options, const Job& job) {
  const std::string answer = options.parse(job.arguments());
  if (!answer.empty() && job.is_first()) print(answer);
  return answer.empty();
}

void check_output(const Job& job, const Output& output, const std::vector<std::string>& inputs) {
  job.together([&] {
    if (job.is_first()) output.check(inputs);
  });
}

}  // namespace redscope

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "experiments/approx/commands.hpp"
#include "experiments/approx/tuning/tuner.hpp"
#include "plots/wording.hpp"
#include "src/compiler/loop_runtime/schedule.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope::approx {
namespace {

constexpr std::uint64_t kRepeats = 9;

/// From "rows=0.5,0.75".
Knob knob_from(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size() ||
      text.find(',') < equals) {
    throw UserError(fmt::format("--knob takes NAME=X,Y,..., not \"{}\"", text));
  }
  Knob knob{text.substr(0, equals), {}};
  std::istringstream values(text.substr(equals + 1));
  for (std::string value; std::getline(values, value, ',');) {
    knob.tried.push_back(parse_in_range(value, {.above = -HUGE_VAL}, "--knob " + knob.name));
  }
  return knob;
}

bool is_plain_rate(const std::string& knob) { return loops::KnobName(knob).loop == knob; }

struct Tune {
  KernelInput input;
  RerunOptions runs{"tune"};
  std::vector<std::string>& command = runs.command;
  std::vector<std::string> knob_texts;
  std::vector<Knob> knobs;
  Selection& outputs = runs.selection;
  std::uint64_t repeats = 0;
  double timeout = 0;
  Output output;
  TuneResult result;

  Tunable own_program() {
    if (!input.kernel.empty()) throw UserError("a command after -- takes no KERNEL");
    const bool has_slot = std::ranges::any_of(
        command, [](const std::string& word) { return word.find("{}") != std::string::npos; });
    if (has_slot == result.tuning_inputs.empty() ||
        (!has_slot && !result.held_out_inputs.empty())) {
      throw UserError("--input and a {} in the command, which stands for it, go together");
    }
    if (!has_slot) result.tuning_inputs = {""};
    for (const std::string& text : knob_texts) knobs.push_back(knob_from(text));
    result.subject = command[0];
    return {runs, false, false, !knobs.empty()};
  }

  /// The inputs of a built-in kernel are seeds: three to tune on, and others held out.
  Tunable built_in() {
    if (!knob_texts.empty() || !result.tuning_inputs.empty() || !result.held_out_inputs.empty() ||
        !outputs.files.empty() || !outputs.ignored.empty()) {
      throw UserError(
          "--knob, --input, --held-out, --file and --ignore are for a command of your own, after "
          "--");
    }
    if (input.file == "-")
      throw UserError("every candidate reads the data, so it cannot be standard input");
    if (input.kernel.empty()) input.kernel = "kmeans";
    Tunable tunable{RerunOptions("tune"), true, true};
    tunable.runs.command = {
        installed_file("bin/redscope-approx"),       "run", input.kernel, "--bare", "--seed={}",
        fmt::format("--clusters={}", input.clusters)};
    if (input.size > 0) tunable.runs.command.push_back(fmt::format("--generate={}", input.size));
    if (!input.file.empty()) tunable.runs.command.push_back(std::filesystem::absolute(input.file));
    for (std::uint64_t k = 0; k < 3 + (repeats > 0 ? repeats : 3); ++k)
      (k < 3 ? result.tuning_inputs : result.held_out_inputs)
          .push_back(std::to_string(input.seed + k));
    knobs = kernel_named(input.kernel).knobs;
    result.subject = input.kernel;
    result.measure = kernel_named(input.kernel).measure;
    result.has_same_data = !input.file.empty();
    return tunable;
  }

  /// Refuses a knob that the program never looks up, and adds rotation where it looks that up.
  void match_knobs_to(Trials& trials) {
    KnobValues all;
    for (const Knob& knob : knobs) all[knob.name] = knob.tried[0];
    const std::set<std::string> read = trials.knobs_read(text_of(all), result.tuning_inputs[0]);
    std::vector<std::string> plain_names;
    std::ranges::copy_if(read, std::back_inserter(plain_names), [](const std::string& name) {
      return name.find_first_of(".@") == std::string::npos;
    });
    for (const auto& [name, value] : all) {
      if (!read.empty() && !read.contains(name) && !read.contains("*") &&
          loops::KnobName(name).loop.empty()) {
        throw UserError(fmt::format("the program never reads the knob {}; it reads {}", name,
                                    joined(plain_names, ", ")));
      }
      if (read.contains(name + ".rotate") && !all.contains(name + ".rotate"))
        knobs.push_back({name + ".rotate", {1}});
    }
  }

  std::vector<Dial> find_dials(Trials& trials) {
    if (!knob_texts.empty()) match_knobs_to(trials);
    if (!knobs.empty()) return dials_of(knobs);
    const std::optional<std::vector<ProfiledLoop>> loops = trials.profile(result.tuning_inputs);
    if (!loops)
      throw UserError(
          "build the program with redscope compile --perforate, or name a --knob that it reads");
    result.loops = *loops;
    return dials_of(result.loops);
  }

  void note_idle_knobs(const Tuner& tuner) {
    for (const std::string& text : knob_texts)
      if (const std::string name = knob_from(text).name; !tuner.has_effect(name))
        result.idle_knobs.push_back(name);
    if (!knob_texts.empty() && result.idle_knobs.size() == knob_texts.size()) {
      throw UserError(fmt::format(
          "{} changed neither the quality nor the time; does the program read a knob of that name?",
          joined(result.idle_knobs, " and ")));
    }
  }

  void search(Trials& trials, Tuner& tuner) {
    for (const Dial& dial : find_dials(trials)) tuner.explore(dial);
    note_idle_knobs(tuner);
    const bool has_held_out = !result.held_out_inputs.empty();
    std::map<std::string, TriedKnobs> confirmed;  // equal knobs get one figure
    const auto best = [&](const KnobFilter& is_allowed) {
      const std::string chosen = tuner.choose(is_allowed);
      if (confirmed.contains(chosen)) return confirmed[chosen];
      return confirmed[chosen] = trials.time_in_turns(
                 chosen, has_held_out ? result.held_out_inputs : result.tuning_inputs,
                 repeats > 0 ? repeats : kRepeats);
    };
    if (command.empty()) {
      result.classic_held_out =
          best([&](const std::string& knob) { return knob == knobs[0].name; });
      result.perforation_held_out =
          best([&](const std::string& knob) { return knob.starts_with(knobs[0].name); });
    } else if (knobs.empty() && has_held_out) {
      result.classic_held_out = best(is_plain_rate);
    }
    (has_held_out ? result.held_out : result.retimed) =
        best([](const std::string&) { return true; });
  }

  Status operator()(const Job& job) {
    Tunable tunable = command.empty() ? built_in() : own_program();
    if (!job.is_first()) return Status::fine;  // timings need the machine to themselves
    tunable.runs.over = result.tuning_inputs;
    std::ranges::copy(result.held_out_inputs, std::back_inserter(tunable.runs.over));
    output.check({input.file});
    if (!tunable.is_built_in) tunable.runs.check_output(output);
    result.run = job.record(input.seed);
    tunable.budget = result.budget;
    tunable.time_limit = timeout;
    Trials trials(std::move(tunable));
    Tuner tuner(trials, result.tuning_inputs, result.budget);
    try {
      search(trials, tuner);
    } catch (const Interrupted&) {
      result.is_interrupted = true;
    }
    result.candidates = tuner.tried();
    trials.describe(result);
    return output.deliver(result);
  }
};

}  // namespace

Command tune_command(CommandLine options) {
  const auto tune = std::make_shared<Tune>();
  options.text("KERNEL", tune->input.kernel, "kmeans (default), completion or cg");
  tune->input.declare(options);
  tune->result.budget = 0.05;
  declare_budget(options, tune->result.budget);
  options.count(
      "--repeats N", tune->repeats, {2, 1000},
      "Timings of the chosen knobs (default: 9); for a kernel, each on a seed of its own");
  options.real("--timeout SECONDS", tune->timeout, {},
               "For a candidate (default: 3 times the plain run, plus 2)");
  options.heading("A program of your own");
  options.rest(
      "COMMAND", tune->command,
      "After --; built with redscope compile --perforate, or one that reads REDSCOPE_KNOBS");
  options.texts("--knob NAME=X,Y,...", tune->knob_texts,
                "A knob and the values to try; may be repeated (default: the hot loops)");
  options.texts("--input TEXT", tune->result.tuning_inputs,
                "To tune on, in place of {}; may be repeated");
  options.texts("--held-out TEXT", tune->result.held_out_inputs, "To report on; may be repeated");
  options.texts("--file FILE", tune->outputs.files,
                "Where the results are, if not on standard output; may be repeated");
  options.texts("--ignore PATTERN", tune->outputs.ignored,
                "Not the lines that hold this, as in grep -E");
  tune->runs.declare_folders(options);
  tune->output.declare(options);
  options.examples(
      "  redscope-approx tune kmeans --budget 0.05 --plot frontier.svg\n"
      "  redscope-approx tune --input a.dat --held-out b.dat -- ./app {}\n"
      "  redscope-approx tune --knob rows=0.5,0.75 --input a.dat --held-out b.dat -- ./app {}");
  return [tune](const Job& job) { return (*tune)(job); };
}

}  // namespace redscope::approx

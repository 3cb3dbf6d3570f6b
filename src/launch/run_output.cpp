#include "src/launch/run_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <sstream>

#include "src/launch/guard/protocol.hpp"
#include "support/characters.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"

namespace redscope {
namespace {

constexpr std::size_t kErrorLines = 12;
constexpr std::uint64_t kErrorBytes = 16 << 10;

/// It starts with a whole line.
std::string end_of(const std::filesystem::path& file) {
  const std::uint64_t size = file_size(file);
  std::string text = contents_of(file, size - std::min(size, kErrorBytes));
  if (size > kErrorBytes) text.erase(0, text.find('\n') + 1);
  return text;
}

std::vector<std::string> last_lines_of(const std::string& text) {
  std::vector<std::string> all;
  std::vector<std::string> own;  // but for the notices that Open MPI adds between two rules
  std::istringstream lines(text);
  bool is_in_notice = false;
  for (std::string line; std::getline(lines, line);) {
    if (line == std::string(74, '-')) {
      is_in_notice = !is_in_notice;
    } else if (!trim(line).empty()) {
      all.push_back(line.substr(0, 300));
      if (!is_in_notice) own.push_back(all.back());
    }
  }
  std::vector<std::string>& shown = own.empty() ? all : own;
  if (shown.size() > kErrorLines) shown.erase(shown.begin(), shown.end() - kErrorLines);
  return shown;
}

}  // namespace

void RunOutput::make_comparable(std::string& text) const {
  if (!ran_in.empty()) {
    for (const char* tree : {guard::kMirror, guard::kOutside}) replace_all(text, ran_in + tree, "");
  }
  hide_secrets(text, run.arguments);
  hide_values(text, hidden);
}

std::string RunOutput::last_errors() const {
  std::string text = end_of(exists(test_errors()) ? test_errors() : standard_error());
  make_comparable(text);
  return fmt::format("{}", fmt::join(last_lines_of(text), "\n"));
}

bool RunOutput::has_crashed() const {
  if (!status || *status == 0) return false;
  if (*status > 128 && *status < 160) return true;
  // MPICH's launcher returns the signal's own number, and says so. It sends the other ranks SIGKILL
  // or SIGHUP after an ordinary failure too.
  if (*status == SIGKILL || *status == SIGHUP) return false;
  const std::string end = end_of(standard_output());
  const std::size_t notice = end.rfind("TERMINATED WITH THE EXIT STRING");
  return end.find(fmt::format("(signal {})", *status), notice) != std::string::npos;
}

void map_value(Mapping& json, WrittenFile& file) {
  json("name", file.name);
  json("origin", file.origin);
  json("copy", file.copy);
  json("appended_at", file.appended_at);
}

void map_value(Mapping& json, RunOutput& output) {
  map_header(json, output);
  json("setting", output.setting);
  json("how", output.how);
  json("ending", output.ending);
  json("home", output.home);
  json("ran_in", output.ran_in);
  json("files", output.files);
  json("not_kept", output.not_kept);
  json.unless_empty("inputs", output.inputs);
  json.unless_empty("launches", output.launches);
  json("intercepted", output.has_report);
  json("status", output.status);
  json("calls", output.calls);
  json("cut_short", output.is_cut_short);
  json("programs", output.programs);
  json("clock_reads", output.clock_reads);
  json.unless_empty("traced", output.is_traced);
  json("conditions", output.conditions);
}

std::string description_of(InterposerSettings settings) {
  if (!settings.record_arrivals.empty()) settings.record_arrivals = "arrivals";
  if (!settings.replay_arrivals.empty()) settings.replay_arrivals = "arrivals";
  return fmt::format("{}", fmt::join(settings.options(), " "));
}

}  // namespace redscope

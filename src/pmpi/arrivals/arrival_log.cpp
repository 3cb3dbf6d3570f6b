#include "src/pmpi/arrivals/arrival_log.hpp"

#include <fstream>
#include <sstream>

#include "support/whole_file.hpp"

namespace redscope::pmpi {

void save_arrivals(const std::string& path, const std::vector<Arrival>& log) {
  std::string text;
  for (const Arrival& arrival : log) {
    text += arrival.call + ' ' + std::to_string(arrival.misses);
    for (const int choice : arrival.choices) text += ' ' + std::to_string(choice);
    text += '\n';
  }
  write_whole_file(path, text);
}

std::optional<std::vector<Arrival>> load_arrivals(const std::string& path) {
  std::ifstream file(path);
  std::vector<Arrival> log;
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    Arrival& arrival = log.emplace_back();
    std::int64_t misses = 0;
    if (!(words >> arrival.call >> misses) || misses < 0) return std::nullopt;
    arrival.misses = static_cast<std::uint64_t>(misses);
    for (int choice = 0; words >> choice && choice >= 0;) arrival.choices.push_back(choice);
    if (!words.eof()) return std::nullopt;
  }
  return file.eof() ? std::optional(std::move(log)) : std::nullopt;
}

}  // namespace redscope::pmpi

#include "experiments/study/checkpoint.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "support/user_error.hpp"
#include "support/whole_file.hpp"

namespace redscope::study {

/// One entry of a tally, which is saved as [value, count, first trial].
struct TallyRow {
  double value = 0;
  Tally::Seen seen;
};

void map_value(Mapping& json, TallyRow& row) {
  json.as_list(row.value, row.seen.count, row.seen.first_trial);
}

void map_value(Mapping& json, FinishedTrials& finished) {
  json("trials", finished.trials);
  for (const Family family : kFamilies) {
    auto& results = finished.tallies[family].results;
    std::vector<TallyRow> rows;
    rows.reserve(results.size());
    for (const auto& [value, seen] : results) rows.push_back({std::bit_cast<double>(value), seen});
    json(name(family), rows);
    if (!json.is_reading()) continue;
    Tally::Seen all;
    for (const auto& [value, seen] : rows) {
      results[bits(value)] += seen;
      all += seen;
    }
    json.require(rows.empty() || all.count == finished.trials, name(family), "counts that add up");
  }
}

void map_value(Mapping& json, Checkpoint::Contents& contents) {
  map_header(json, contents);
  json.by_name("measurements", contents.measurements, &FinishedTrials::key);
}

Checkpoint::Checkpoint(std::string path, const RunRecord& run) : path_(std::move(path)) {
  contents_.run = run;
  if (path_.empty()) return;
  require_writable(path_);
  if (!std::filesystem::exists(path_)) return;
  const Document saved = Document::read(path_);
  if (saved.kind() != contents_.kind) {
    throw UserError(
        fmt::format("{} is no checkpoint, and would be lost; choose another name", path_));
  }
  try {
    contents_ = saved.as<Contents>();
  } catch (const UserError&) {  // its remedy, --json, is not the one for a checkpoint
    throw UserError(fmt::format("{} is damaged; remove it to start again", path_));
  }
}

FinishedTrials Checkpoint::load(const std::string& key) const {
  const auto found = std::ranges::find(contents_.measurements, key, &FinishedTrials::key);
  return found == contents_.measurements.end() ? FinishedTrials{key} : *found;
}

void Checkpoint::save(const FinishedTrials& finished) {
  if (path_.empty()) return;
  std::erase_if(contents_.measurements, [&](const auto& old) { return old.key == finished.key; });
  contents_.measurements.push_back(finished);
  write_whole_file(path_, Document::of(contents_).one_line());
}

}  // namespace redscope::study

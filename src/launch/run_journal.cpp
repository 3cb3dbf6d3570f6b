#include "src/launch/run_journal.hpp"

#include <fmt/core.h>

#include "support/digest.hpp"
#include "support/document.hpp"
#include "support/files.hpp"
#include "support/whole_file.hpp"

namespace redscope {

void map_value(Mapping& json, FinishedRun& run) {
  json("reading", run.reading);
  json("seen", run.seen);
  json("ending", run.ending);
}

RunJournal::RunJournal(const std::filesystem::path& parent, std::uint64_t identity)
    : folder(parent / fmt::format("{}runs-{:016x}", kOwnFilePrefix, identity)) {}

std::filesystem::path RunJournal::next_entry(const InterposerSettings& settings) {
  Digest digest;
  for (const std::string& word : settings.options()) digest.add_text(word);
  return folder / fmt::format("{:016x}-{}", digest.value(), runs_[digest.value()]++);
}

std::optional<FinishedRun> RunJournal::read(const std::filesystem::path& entry) {
  if (!exists(entry)) return std::nullopt;
  const std::string bytes = contents_of(entry);
  return Document::from_bytes({bytes.begin(), bytes.end()}).as<FinishedRun>();
}

void RunJournal::write(const std::filesystem::path& entry, const FinishedRun& run) {
  std::error_code error;
  create_directory(entry.parent_path(), error);
  if (error) return;  // the search itself needs no folder that it can write to
  const std::vector<std::uint8_t> bytes = Document::of(run).bytes();
  write_whole_file(entry, std::string(bytes.begin(), bytes.end()));
}

void RunJournal::remove() const {
  std::error_code ignored;
  remove_all(folder, ignored);
}

}  // namespace redscope

#include "analysis/observation/run_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "analysis/observation/call_log.hpp"
#include "analysis/observation/pending_calls.hpp"
#include "support/files.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

namespace fs = std::filesystem;

std::set<std::uint64_t> ranks_in(const RunParts& parts) {
  std::set<std::uint64_t> ranks;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(parts.folder, missing)) {
    const std::uint64_t rank = std::strtoull(file.filename().c_str(), nullptr, 10);
    if (file == parts.summary_file(rank) || file == parts.log_file(rank)) ranks.insert(rank);
  }
  return ranks;
}

constexpr std::string_view kPendingExtension = ".pending";

std::vector<std::string> pending_files_in(const RunParts& parts) {
  std::vector<std::string> files;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(parts.folder, missing)) {
    if (file.extension() == kPendingExtension) files.push_back(contents_of(file));
  }
  return files;
}

/// The summary is read first, so that the log of a run that is still going is no older.
InterposedRun part_of(const RunParts& parts, std::uint64_t rank) {
  fs::path file = parts.summary_file(rank);
  try {
    InterposedRun part;
    if (fs::exists(file)) part = Document::read(file).as<InterposedRun>();
    file = parts.log_file(rank);
    if (fs::exists(file)) add_logged_calls(part.seen, rank, contents_of(file));
    return part;
  } catch (const std::exception& error) {
    throw UserError(fmt::format("{} is damaged ({:.200}); remove it to read the rest of the run",
                                file.string(), error.what()));
  }
}

}  // namespace

RunParts::RunParts(const std::string& document, std::uint64_t run_id)
    : folder([&] {
        std::error_code ignored;  // as for a pipe, which has no parts
        return fs::weakly_canonical(fs::absolute(document), ignored).parent_path() /
               fmt::format("{}parts-{}", kOwnFilePrefix, run_id);
      }()) {}

fs::path RunParts::summary_file(std::uint64_t rank) const {
  return folder / fmt::format("{}.json", rank);
}

fs::path RunParts::log_file(std::uint64_t rank) const {
  return folder / fmt::format("{}.calls", rank);
}

fs::path RunParts::pending_file(std::uint64_t rank, std::size_t number) const {
  return folder / fmt::format("{}-{}{}", rank, number, kPendingExtension);
}

void RunParts::remove_those_of(std::uint64_t rank) const {
  std::error_code ignored;
  for (std::size_t number = 0; fs::remove(pending_file(rank, number), ignored);) ++number;
  for (const fs::path& path : {summary_file(rank), log_file(rank), folder})
    fs::remove(path, ignored);
}

void RunParts::remove() const {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

void add_parts(InterposedRun& run, const std::string& document) {
  if (!run.progress) return;
  const RunParts parts(document, run.progress->id);
  // These first: in a run that is still going, their calls move on to the other files.
  const std::vector<std::string> pending = pending_files_in(parts);
  const std::set<std::uint64_t> ranks = ranks_in(parts);
  if (ranks.empty()) return;
  Observations seen;
  for (const std::uint64_t rank : ranks) {
    const InterposedRun part = part_of(parts, rank);
    seen.merge(part.seen);
    if (seen.last_site.empty()) seen.last_site = part.seen.last_site;
    if (!run.only_rank) run.only_rank = part.only_rank;
    if (part.progress)
      run.progress->seconds = std::max(run.progress->seconds, part.progress->seconds);
  }
  if (!seen.conditions) seen.conditions = run.seen.conditions;
  add_pending_calls(seen, pending);
  seen.finish();
  run.seen = std::move(seen);
  run.progress->ranks.assign(ranks.begin(), ranks.end());
}

void remove_parts_of(const std::string& document) {
  try {
    // Parsing a long document that has no parts would delay every run.
    if (contents_of(document).find("\"unfinished\"") == std::string::npos) return;
    const auto run = Document::read(document).as<InterposedRun>();
    if (run.progress) RunParts(document, run.progress->id).remove();
  } catch (const UserError&) {
    return;  // there is no such file, or it holds no run
  }
}

}  // namespace redscope

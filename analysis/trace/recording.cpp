#include "analysis/trace/recording.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "support/files.hpp"
#include "support/user_error.hpp"
#include "support/whole_file.hpp"

namespace redscope::traced {
namespace {

namespace fs = std::filesystem;

RecordedProcess read_process(const fs::path& folder, Statements& statements) {
  RecordedProcess process;
  const MappedFile file(folder / "process");
  if (file.items<ProcessHeader>().empty())
    throw UserError("the trace could not be written; is the disk full?");
  process.header = file.items<ProcessHeader>()[0];
  const auto visits = file.items<std::uint64_t>().subspan(sizeof(ProcessHeader) / 8);
  if (!visits.empty()) process.visits = {0};
  process.visits.insert(process.visits.end(), visits.begin(), visits.end());
  process.statements = {nullptr};
  std::ifstream lines(folder / "statements");
  for (std::string line; std::getline(lines, line) && !lines.eof();)
    process.statements.push_back(&statements.take(line));
  std::map<std::uint64_t, RecordedThread> threads;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.filename() == "stack") process.stack = path;
    if (path.filename() == kReductionsFile)
      std::ranges::copy(MappedFile(path).items<std::uint64_t>(),
                        std::back_inserter(process.reductions));
    if (!path.has_extension()) continue;
    const std::uint64_t number = std::stoull(path.stem());
    threads[number].number = number;
    (path.extension() == ".events" ? threads[number].events : threads[number].samples) = path;
  }
  for (const auto& [number, thread] : threads) process.threads.push_back(thread);
  return process;
}

}  // namespace

MappedFile::MappedFile(const fs::path& path) : bytes_(fs::file_size(path)) {
  if (bytes_ == 0) return;
  const Descriptor file(path, O_RDONLY);
  start_ = mmap(nullptr, bytes_, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.number, 0);
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

MappedFile::~MappedFile() {
  if (start_ != nullptr) munmap(start_, bytes_);
}

Recording read_recording(const fs::path& folder, Statements& statements) {
  std::multimap<fs::file_time_type, fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (fs::exists(path / "process")) folders.emplace(fs::last_write_time(path / "process"), path);
  }
  Recording processes;
  for (const auto& [time, path] : folders) {
    processes.push_back(read_process(path, statements));
    if (processes.back().header.has_failed != 0)
      throw UserError("the trace could not be written; is the disk full?");
  }
  std::ranges::stable_sort(processes, {}, [](const auto& process) { return process.header.rank; });
  return processes;
}

void take_visits(const Recording& whole, Recording& recording) {
  for (std::size_t i = 0; i < recording.size(); ++i) {
    RecordedProcess& process = recording[i];
    process.visits.clear();
    if (whole.size() != recording.size() || whole[i].visits.empty()) continue;
    // These numbers are in no event, and its own ones count nothing.
    process.visits.resize(process.statements.size());
    const std::size_t counted = std::min(whole[i].visits.size(), whole[i].statements.size());
    for (std::size_t number = 1; number < counted; ++number) {
      process.statements.push_back(whole[i].statements[number]);
      process.visits.push_back(whole[i].visits[number]);
    }
  }
}

void write_plan(const fs::path& folder, const Plan& plan, std::span<const Stretch> stretches) {
  std::string bytes(reinterpret_cast<const char*>(&plan), sizeof plan);
  bytes.append(reinterpret_cast<const char*>(stretches.data()), stretches.size_bytes());
  write_whole_file(folder / kPlanFile, bytes);
}

}  // namespace redscope::traced

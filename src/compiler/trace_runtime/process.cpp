#include "src/compiler/trace_runtime/process.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace redscope::compiled {

Address redscope_compile_is_tracing = 0;

}  // namespace redscope::compiled

namespace redscope::traced {
namespace {

std::mutex enrolling;
const char* run_folder = nullptr;

void stop() { compiled::redscope_compile_is_tracing = 0; }

using Path = std::array<char, PATH_MAX>;

/// It is made on first use, so that a process without floating-point work leaves none.
const Path& own_folder() {
  static const Path folder = [] {
    Path name{};
    std::snprintf(name.data(), name.size(), "%s/process-XXXXXX", run_folder);
    if (mkdtemp(name.data()) == nullptr) stop();
    return name;
  }();
  return folder;
}

void write_file(const char* name, int flags, const void* data, std::size_t bytes) {
  const int programs_error = errno;
  const int folder = open(own_folder().data(), O_PATH | O_CLOEXEC);
  const int file = openat(folder, name, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0600);
  const bool has_failed = file < 0 || write(file, data, bytes) != static_cast<ssize_t>(bytes);
  close(file);
  close(folder);
  errno = programs_error;
  if (!has_failed) return;
  process.header.has_failed = 1;
  stop();
}

/// Without a plan, the program runs as if it were not traced.
[[gnu::constructor]] void read_plan() {
  run_folder = std::getenv(kFolderVariable);
  if (run_folder == nullptr) return;
  Path name{};
  std::snprintf(name.data(), name.size(), "%s/%s", run_folder, kPlanFile);
  const int file = open(name.data(), O_RDONLY);
  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) return;
  const auto bytes = static_cast<std::size_t>(status.st_size);
  const void* const contents = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (contents == MAP_FAILED || bytes <= sizeof(Plan)) return;
  const auto* const plan = static_cast<const Plan*>(contents);
  process.plan = *plan;
  process.stretches = {reinterpret_cast<const Stretch*>(plan + 1),
                       (bytes - sizeof(Plan)) / sizeof(Stretch)};
  const std::size_t entries = std::bit_floor(plan->shadow_bytes / 2 / sizeof(Shadow));
  process.doubles = static_cast<Shadow*>(reserve(2 * entries * sizeof(Shadow)));
  if (process.doubles == nullptr) return;
  process.floats = process.doubles + entries;
  process.shadow_mask = entries - 1;
  pthread_atfork(nullptr, nullptr, [] { stop(), process.stretches = {}; });
  compiled::redscope_compile_is_tracing = 1;
  move_to(0);
}

}  // namespace

void* reserve(std::size_t bytes) {
  void* const region = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return region == MAP_FAILED ? nullptr : region;
}

bool enrol(Record& record, std::string_view line) {
  const std::lock_guard lock(enrolling);
  if (record.number != 0) return true;
  if (process.statements + 1 == kMostStatements) return false;
  const auto kind = static_cast<StatementKind>(line[0]);
  record.is_float = line[1] == 'f';
  record.is_sampled = process.plan.takes_samples != 0 && kind == StatementKind::computes;
  record.key = key_of(line);
  std::size_t field = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (field == kIndices && line[at] == ' ') ++record.indices;
    if (line[at] != '\t' || ++field < kFirstOperand) continue;
    record.from_memory |= (line[at + 1] == 'm' ? 1U : 0U) << record.operands;
    record.narrow |= (line[at + 2] == 'f' ? 1U : 0U) << record.operands++;
  }
  if (process.statements == 0) save_header();
  append("statements", line.data(), line.size());
  append("statements", "\n", 1);
  std::atomic_ref(record.number).store(++process.statements, std::memory_order_release);
  return true;
}

void move_to(std::uint64_t position) {
  const Stretch& stretch =
      process.stretches[std::min<std::size_t>(process.header.rank, process.stretches.size() - 1)];
  const Phase due = position >= stretch.to     ? Phase::after_stretch
                    : position >= stretch.from ? Phase::recording
                                               : Phase::before_stretch;
  Phase now = process.phase;
  while (now < due && !process.phase.compare_exchange_weak(now, due)) {
  }
  // Another rank may still be recording, but it cannot tell a late writer from an unknown one.
  if (due == Phase::after_stretch && process.plan.takes_samples == 0 &&
      process.plan.stack_visit == 0)
    stop();
}

void append(const char* name, const void* data, std::size_t bytes) {
  write_file(name, O_APPEND, data, bytes);
}

void save_header(std::span<const std::uint64_t> visits) {
  write_file("process", 0, &process.header, sizeof process.header);
  if (!visits.empty()) append("process", visits.data(), visits.size_bytes());
}

}  // namespace redscope::traced

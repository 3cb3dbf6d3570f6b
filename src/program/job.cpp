#include "src/program/job.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "support/memory_limit.hpp"
#include "support/user_error.hpp"

namespace redscope {
namespace {

constexpr std::size_t kLargestMessage = std::size_t{1} << 27;  // MPI counts are ints

std::optional<int> rank_from_launcher() {
  // SimGrid sets only SMPI_GLOBAL_SIZE. It is not a rank, but it shows that a launcher started the
  // program, which then asks MPI for its rank.
  for (const char* variable :
       {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SMPI_GLOBAL_SIZE"}) {
    if (const char* const rank = std::getenv(variable)) return std::atoi(rank);
  }
  return std::nullopt;
}

bool mpi_is_started() {
  int is_started = 0;
  MPI_Initialized(&is_started);
  return is_started != 0;
}

}  // namespace

Job::Job(std::vector<std::string> arguments, bool joins_ranks) : arguments_(std::move(arguments)) {
  rank_ = rank_from_launcher().value_or(0);
  if (!joins_ranks || !rank_from_launcher()) return;
  const Group all = world();
  rank_ = static_cast<int>(all.rank());
  size_ = static_cast<int>(all.size());
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks_on_node_);
  MPI_Comm_free(&node);
}

Job::~Job() {
  if (mpi_is_started()) MPI_Finalize();
}

Group Job::world() const {
  int provided = 0;
  if (!mpi_is_started()) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  return Group(MPI_COMM_WORLD);
}

RunRecord Job::record(std::uint64_t seed) const { return {arguments_, seed, size_, mpi_library()}; }

void Job::together(const std::function<void()>& step) const {
  if (size_ == 1) return step();
  std::string cause;
  int failed_rank = size_;
  try {
    step();
  } catch (const std::exception& error) {
    cause = cause_of(error);
    failed_rank = rank_;
  }
  // Not MPI_Allreduce, since `selftest` and `reveal` must work where that call is faulty.
  MPI_Reduce(is_first() ? MPI_IN_PLACE : &failed_rank, is_first() ? &failed_rank : nullptr, 1,
             MPI_INT, MPI_MIN, 0, MPI_COMM_WORLD);
  MPI_Bcast(&failed_rank, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (failed_rank == size_) return;
  std::uint64_t length = cause.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, failed_rank, MPI_COMM_WORLD);
  cause.resize(length);
  broadcast(std::as_writable_bytes(std::span(cause)), failed_rank);
  throw UserError(cause);
}

void Job::broadcast(std::span<std::byte> bytes, int root) const {
  for (std::size_t at = 0; size_ > 1 && at < bytes.size(); at += kLargestMessage) {
    const auto count = static_cast<int>(std::min(kLargestMessage, bytes.size() - at));
    MPI_Bcast(&bytes[at], count, MPI_BYTE, root, MPI_COMM_WORLD);
  }
}

void Job::collect(std::span<const std::uint64_t> words,
                  const std::function<void(std::span<const std::uint64_t>)>& take) const {
  if (!is_first()) {
    MPI_Send(words.data(), static_cast<int>(words.size()), MPI_UINT64_T, 0, 0, MPI_COMM_WORLD);
    return;
  }
  for (int sender = 1; sender < size_; ++sender) {
    MPI_Status status;
    MPI_Probe(sender, 0, MPI_COMM_WORLD, &status);
    int count = 0;
    MPI_Get_count(&status, MPI_UINT64_T, &count);
    std::vector<std::uint64_t> theirs(static_cast<std::size_t>(count));
    MPI_Recv(theirs.data(), count, MPI_UINT64_T, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    take(theirs);
  }
}

std::vector<std::string> Job::gather_texts(const std::string& mine) const {
  std::vector<std::string> texts{mine};
  const std::vector<std::uint64_t> letters(mine.begin(), mine.end());
  collect(letters, [&](auto theirs) { texts.emplace_back(theirs.begin(), theirs.end()); });
  return texts;
}

std::string cause_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  return fmt::format(
      "out of memory, of which this process may use {:.1f} GB; give it more, or less input",
      memory_limit() / 1e9);
}

}  // namespace redscope

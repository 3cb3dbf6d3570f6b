#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/selftest/selftest.hpp"
#include "analysis/selftest/typed_cases.hpp"

namespace redscope {
namespace {

/// Below a vector register, across a few with a remainder, and past the eager limits.
constexpr std::array<std::size_t, 4> kTypedCounts{1, 7, 131, 9001};
/// The operands repeat, which keeps the known answers cheap. A prime lines up with no vector width.
constexpr std::size_t kPeriod = 61;

struct NamedOp {
  const char* name;
  MPI_Op handle;
};

NamedOp named(PredefinedOp op) {
  const std::array<NamedOp, 12> ops{{{"MPI_SUM", MPI_SUM},
                                     {"MPI_PROD", MPI_PROD},
                                     {"MPI_MIN", MPI_MIN},
                                     {"MPI_MAX", MPI_MAX},
                                     {"MPI_LAND", MPI_LAND},
                                     {"MPI_LOR", MPI_LOR},
                                     {"MPI_LXOR", MPI_LXOR},
                                     {"MPI_BAND", MPI_BAND},
                                     {"MPI_BOR", MPI_BOR},
                                     {"MPI_BXOR", MPI_BXOR},
                                     {"MPI_MINLOC", MPI_MINLOC},
                                     {"MPI_MAXLOC", MPI_MAXLOC}}};
  return ops[static_cast<std::size_t>(op)];
}

/// Fixed in size, to be broadcast.
struct Failure {
  std::array<char, 160> expected{};
  std::array<char, 160> got{};
  std::array<char, 600> where{};
};

/// While it lives, a call that the library refuses returns an error code, and does not end the job.
class ErrorsReturned {
 public:
  explicit ErrorsReturned(MPI_Comm comm) : comm_(comm) {
    MPI_Comm_get_errhandler(comm, &saved_);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  }
  ~ErrorsReturned() {
    MPI_Comm_set_errhandler(comm_, saved_);
    MPI_Errhandler_free(&saved_);
  }
  ErrorsReturned(const ErrorsReturned&) = delete;
  ErrorsReturned& operator=(const ErrorsReturned&) = delete;

 private:
  MPI_Comm comm_;
  MPI_Errhandler saved_ = MPI_ERRHANDLER_NULL;
};

/// One op on one type.
class KnownAnswerTest {
 public:
  KnownAnswerTest(const Group& group, const TypedCases& type, PredefinedOp op, std::uint64_t seed)
      : group_(group), type_(type), op_(op), ranks_(std::max<std::size_t>(group.size(), 2)) {
    RandomStream random({seed});
    operands_.resize(ranks_ * kPeriod * type.extent);
    for (std::size_t i = 0; i < ranks_ * kPeriod; ++i) {
      type.draw(op, i / kPeriod, ranks_, random, &operands_[i * type.extent]);
    }
  }

  Check run() {
    for (const std::size_t count : kTypedCounts) run_calls(count);
    Check check{fmt::format("{} on {}", named(op_).name, type_.name), true, true,
                "the serial result", "the serial result"};
    const std::vector<int> failed = group_.ranks_where(has_failed_);
    if (failed.empty()) return check;
    group_.broadcast(failure_, failed.front());
    return {check.name,           true, false, failure_.expected.data(), failure_.got.data(),
            failure_.where.data()};
  }

 private:
  [[nodiscard]] const std::byte* operand(std::size_t rank, std::size_t element) const {
    return &operands_[(rank * kPeriod + element % kPeriod) * type_.extent];
  }

  [[nodiscard]] std::vector<std::byte> row(std::size_t rank, std::size_t count) const {
    std::vector<std::byte> values(count * type_.extent);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(operand(rank, i), type_.extent, &values[i * type_.extent]);
    }
    return values;
  }

  void run_calls(std::size_t count) {
    const auto [rank, ranks] = std::pair(group_.rank(), group_.size());
    const auto n = static_cast<int>(count);
    const MPI_Datatype type = type_.datatype;
    const MPI_Op op = named(op_).handle;
    const MPI_Comm comm = group_.communicator();
    const std::vector<std::byte> mine = row(rank, count);
    const void* const in = mine.data();
    std::vector<std::byte> result = row(1, count);
    void* const out = result.data();
    // Compares the first `length` results with the ranks below `contributors`, from `first` on.
    const auto expect = [&](const char* call, int code, std::size_t contributors,
                            std::size_t length, std::size_t first = 0) {
      if (code != MPI_SUCCESS) fail("success", "an error code", call);
      if (contributors > 1) compare(call, count, result, contributors, length, first);
      std::ranges::fill(result, std::byte{0});
    };
    expect("MPI_Reduce_local", MPI_Reduce_local(row(0, count).data(), out, n, type, op), 2, count);
    expect("MPI_Allreduce", MPI_Allreduce(in, out, n, type, op, comm), ranks, count);
    std::ranges::copy(mine, result.begin());
    expect("MPI_Allreduce in place", MPI_Allreduce(MPI_IN_PLACE, out, n, type, op, comm), ranks,
           count);
    MPI_Request request = MPI_REQUEST_NULL;
    const int started = MPI_Iallreduce(in, out, n, type, op, comm, &request);
    expect("MPI_Iallreduce", started | MPI_Wait(&request, MPI_STATUS_IGNORE), ranks, count);
    expect("MPI_Reduce", MPI_Reduce(in, out, n, type, op, static_cast<int>(ranks - 1), comm), ranks,
           rank == ranks - 1 ? count : 0);
    expect("MPI_Scan", MPI_Scan(in, out, n, type, op, comm), rank + 1, count);
    expect("MPI_Exscan", MPI_Exscan(in, out, n, type, op, comm), rank, count);
    if (const std::size_t share = count / ranks; share > 0) {
      expect("MPI_Reduce_scatter_block",
             MPI_Reduce_scatter_block(in, out, static_cast<int>(share), type, op, comm), ranks,
             share, rank * share);
    }
  }

  void compare(const char* call, std::size_t count, const std::vector<std::byte>& result,
               std::size_t contributors, std::size_t length, std::size_t first) {
    std::vector<std::byte> answers = row(0, kPeriod);
    for (std::size_t i = kPeriod; i < contributors * kPeriod; ++i) {
      type_.join(op_, operand(i / kPeriod, i), &answers[i % kPeriod * type_.extent]);
    }
    for (std::size_t i = 0; i < length && !has_failed_; ++i) {
      const std::byte* const answer = &answers[(first + i) % kPeriod * type_.extent];
      if (type_.equal(answer, &result[i * type_.extent])) continue;
      std::vector<std::string> operands;
      for (std::size_t rank = 0; rank < std::min<std::size_t>(contributors, 4); ++rank) {
        operands.push_back(type_.text(operand(rank, first + i)));
      }
      fail(
          type_.text(answer), type_.text(&result[i * type_.extent]),
          fmt::format("{} of {}{}, in element {} of {} on rank {}", call, fmt::join(operands, ", "),
                      contributors > 4 ? ", ..." : "", first + i, count, group_.rank()));
    }
  }

  void fail(const std::string& expected, const std::string& got, const std::string& where) {
    if (std::exchange(has_failed_, true)) return;
    expected.copy(failure_.expected.data(), failure_.expected.size() - 1);
    got.copy(failure_.got.data(), failure_.got.size() - 1);
    where.copy(failure_.where.data(), failure_.where.size() - 1);
  }

  const Group& group_;
  const TypedCases& type_;
  PredefinedOp op_;
  std::size_t ranks_;  // MPI_Reduce_local needs the operands of two
  std::vector<std::byte> operands_;
  bool has_failed_ = false;
  Failure failure_;
};

}  // namespace

std::vector<Check> check_known_answers(const Group& group, std::uint64_t seed) {
  // A call without a communicator reports to the first before MPI 4, and then to the second.
  const ErrorsReturned on_world(MPI_COMM_WORLD);
  const ErrorsReturned on_self(MPI_COMM_SELF);
  std::vector<Check> checks;
  for (const TypedCases& type : typed_cases()) {
    if (type.datatype == MPI_DATATYPE_NULL) continue;
    for (const PredefinedOp op : type.ops)
      checks.push_back(KnownAnswerTest(group, type, op, seed).run());
  }
  return checks;
}

}  // namespace redscope

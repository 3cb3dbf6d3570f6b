#include <fmt/core.h>
#include <redscope/ops.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include "analysis/selftest/selftest.hpp"
#include "reducers/numbers/float_type.hpp"
#include "reducers/random/random_stream.hpp"

namespace redscope {
namespace {

using Values = std::vector<double>;

/// Far apart, since libraries choose their algorithm by the size of the message.
constexpr std::array<std::size_t, 4> kCounts{1, 131, 4099, 100'003};
constexpr bool kRequired = true;
constexpr bool kOpen = false;

/// Two results that should have the same bits.
struct Comparison {
  Values expected;
  Values got;
};

class BitChecks {
 public:
  BitChecks(const Group& group, std::uint64_t seed)
      : group_(group), random_({seed, Purpose::data, group.rank()}) {}

  /// Tries `compare` at each count, several times while that is cheap.
  void ask(std::string name, bool is_required,
           const std::function<Comparison(std::size_t count)>& compare) {
    Check& check = checks.emplace_back(
        Check{std::move(name), is_required, true, "the same bits", "the same bits"});
    for (const std::size_t count : kCounts) {
      for (round_ = 0; round_ < (count < 1000 ? 32 : 2); ++round_) {
        const auto [expected, got] = compare(count);
        const auto [wanted, found] = std::ranges::mismatch(expected, got, {}, bits, bits);
        const std::vector<int> failed = group_.ranks_where(found != got.end());
        if (failed.empty()) continue;
        std::array<double, 3> first{};
        if (found != got.end()) first = {*wanted, *found, static_cast<double>(found - got.begin())};
        group_.broadcast(first, failed.front());
        check.passed = false;
        check.expected = fmt::format("{}", first[0]);
        check.got = fmt::format("{}", first[1]);
        check.where = fmt::format("element {} of {} on rank {}", first[2], count, failed.front());
        return;
      }
    }
  }

  /// Values whose sum is rounded.
  Values inexact_values(std::size_t count) {
    Values values(count);
    for (double& value : values) value = (random_.uniform() - 0.5) / (0.01 + random_.uniform());
    return values;
  }

  /// `odd` on one rank, which changes with the element and the round, and `usual` on the others.
  [[nodiscard]] Values odd_one_out(std::size_t count, double odd, double usual) const {
    Values values(count, usual);
    for (std::size_t i = 0; i < count; ++i) {
      if ((i + round_) % group_.size() == group_.rank()) values[i] = odd;
    }
    return values;
  }

  [[nodiscard]] Values allreduce(const Values& values, MPI_Op op = MPI_SUM) const {
    Values result(values.size());
    check_mpi(MPI_Allreduce(values.data(), result.data(), static_cast<int>(values.size()),
                            MPI_DOUBLE, op, group_.communicator()));
    return result;
  }

  [[nodiscard]] Comparison across_ranks(const Values& result) const {
    Values firsts = result;
    check_mpi(MPI_Bcast(firsts.data(), static_cast<int>(firsts.size()), MPI_DOUBLE, 0,
                        group_.communicator()));
    return {firsts, result};
  }

  std::vector<Check> checks;

 private:
  const Group& group_;
  RandomStream random_;
  std::size_t round_ = 0;
};

void ask_about_rounding(BitChecks& library, const Group& group) {
  const MPI_Comm comm = group.communicator();
  library.ask("all ranks get the same sum", kRequired, [&](std::size_t count) {
    return library.across_ranks(library.allreduce(library.inexact_values(count)));
  });
  // Each `other` turns the operands into a result.
  const auto ask_if_same = [&](std::string name, const std::function<void(Values&, int)>& other) {
    library.ask(std::move(name), kOpen, [&](std::size_t count) {
      Values values = library.inexact_values(count);
      Values usual = library.allreduce(values);
      other(values, static_cast<int>(count));
      return Comparison{std::move(usual), std::move(values)};
    });
  };
  ask_if_same("a repeated sum is the same",
              [&](Values& values, int) { values = library.allreduce(values); });
  ask_if_same("a sum in place is the same", [&](Values& values, int count) {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, MPI_SUM, comm));
  });
  ask_if_same("MPI_Iallreduce gives the sum of MPI_Allreduce", [&](Values& values, int count) {
    const Values input = values;
    MPI_Request request = MPI_REQUEST_NULL;
    check_mpi(
        MPI_Iallreduce(input.data(), values.data(), count, MPI_DOUBLE, MPI_SUM, comm, &request));
    check_mpi(MPI_Wait(&request, MPI_STATUS_IGNORE));
  });
  ask_if_same("MPI_Reduce gives the sum of MPI_Allreduce", [&](Values& values, int count) {
    const Values input = values;
    check_mpi(MPI_Reduce(input.data(), values.data(), count, MPI_DOUBLE, MPI_SUM, 0, comm));
    check_mpi(MPI_Bcast(values.data(), count, MPI_DOUBLE, 0, comm));
  });
  library.ask("a sum does not depend on the count or the element", kOpen, [&](std::size_t count) {
    const Values one = library.inexact_values(1);
    return Comparison{Values(count, library.allreduce(one)[0]),
                      library.allreduce(Values(count, one[0]))};
  });
}

void ask_about_special_values(BitChecks& library) {
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  constexpr double kTiny = std::numeric_limits<double>::denorm_min();
  struct Special {
    const char* what;
    MPI_Op op;
    double odd;  ///< is also what IEEE 754's addition, maximum and minimum give
    double usual;
    const char* gives;
    bool is_required = kOpen;
  };
  for (const Special& special : {Special{"MPI_SUM with a NaN", MPI_SUM, kNan, 1, "NaN", kRequired},
                                 Special{"MPI_SUM of -0s", MPI_SUM, -0.0, -0.0, "-0"},
                                 Special{"MPI_SUM of a subnormal", MPI_SUM, kTiny, 0, "it back"},
                                 Special{"MPI_MAX with a NaN", MPI_MAX, kNan, 1, "NaN"},
                                 Special{"MPI_MIN with a NaN", MPI_MIN, kNan, 1, "NaN"},
                                 Special{"MPI_MAX of signed zeros", MPI_MAX, 0.0, -0.0, "+0"},
                                 Special{"MPI_MIN of signed zeros", MPI_MIN, -0.0, 0.0, "-0"}}) {
    const auto result = [&](std::size_t count) {
      return library.allreduce(library.odd_one_out(count, special.odd, special.usual), special.op);
    };
    library.ask(fmt::format("all ranks get the same {}", special.what), kRequired,
                [&](std::size_t count) { return library.across_ranks(result(count)); });
    library.ask(fmt::format("{} gives {}", special.what, special.gives), special.is_required,
                [&](std::size_t count) {
                  return Comparison{Values(count, special.odd), result(count)};
                });
  }
}

Check check_rank_order(const Group& group) {
  const auto ranks = static_cast<int>(group.size());
  std::string trace = std::to_string(group.rank());
  trace.resize(static_cast<std::size_t>(redscope_trace_size(ranks)));
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, trace.data(), 1, redscope_trace_type(ranks),
                          redscope_trace_op(0), group.communicator()));
  std::erase_if(trace, [](char c) { return c == '[' || c == ']' || c == '\0'; });
  std::string in_order = "0";
  for (int rank = 1; rank < ranks; ++rank) in_order += "," + std::to_string(rank);
  const bool passed = group.ranks_where(trace != in_order).empty();
  return {"a non-commutative op keeps the ranks in order", kRequired, passed, "rank order",
          passed ? "rank order" : "another order"};
}

}  // namespace

std::vector<Check> check_floating_point(const Group& group, std::uint64_t seed) {
  BitChecks library(group, seed);
  ask_about_rounding(library, group);
  ask_about_special_values(library);
  library.checks.push_back(check_rank_order(group));
  return library.checks;
}

}  // namespace redscope

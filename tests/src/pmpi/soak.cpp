// soak CALLS exact|rounded: two threads make seeded random reductions on communicators that come
// and go, and check each result against integer arithmetic. The operands are of every kind.

#include <mpi.h>
#include <sys/resource.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string_view>
#include <thread>
#include <vector>

#include "support/digest.hpp"

namespace {

/// Integers of 53 bits, shifted by up to 3: their sums round in a double, and fit 64 bits.
std::int64_t term(long call, int rank, int element) {
  const std::uint64_t random = redscope::Digest().add(call, rank, element).value();
  return (static_cast<std::int64_t>(random) >> 11) * (1 << random % 4);
}

__extension__ using Wide = __int128;

/// One result: the operands of the ranks below `contributors`, at an element of a call.
struct Column {
  long call;
  int element;
  int contributors;
  bool is_exact;

  [[nodiscard]] std::int64_t at(int rank) const { return term(call, rank, element); }
};

// Each kind of operand has an MPI type and op, makes an operand from a term, and checks a result.

/// The terms are shifted so far that their sums round in a Real.
template <class Real>
struct RealSum {
  using Element = Real;
  MPI_Datatype type;
  MPI_Op op = MPI_SUM;

  static Wide shifted(std::int64_t term) {
    return Wide{term} * (sizeof(Real) > sizeof(double) ? 1 << (term >> 8 & 15) * 2 : 1);
  }
  static Real operand(std::int64_t term) { return static_cast<Real>(shifted(term)); }
  static bool is_right(Real result, const Column& column) {
    Wide sum = 0;
    Real sizes = 0;
    for (int rank = 0; rank < column.contributors; ++rank) {
      sum += shifted(column.at(rank));
      sizes += std::abs(operand(column.at(rank)));
    }
    const Real roundoff = column.is_exact ? 0 : std::numeric_limits<Real>::epsilon() / 2;
    return std::abs(result - static_cast<Real>(sum)) <= column.contributors * roundoff * sizes;
  }
};

/// For the kinds that have one result in any order.
template <class Kind>
bool is_serial_result(const typename Kind::Element& result, const Column& column) {
  auto expected = Kind::operand(column.at(0));
  for (int rank = 1; rank < column.contributors; ++rank)
    expected = Kind::joined(expected, Kind::operand(column.at(rank)));
  return result == expected;
}

struct IntegerSum {
  using Element = std::int64_t;
  MPI_Datatype type = MPI_INT64_T;
  MPI_Op op = MPI_SUM;

  static Element operand(std::int64_t term) { return term; }
  static Element joined(Element a, Element b) { return a + b; }
  static bool is_right(Element result, const Column& column) {
    return is_serial_result<IntegerSum>(result, column);
  }
};

/// With many ties.
struct LocatedMaximum {
  struct Element {
    double value;
    int index;
    bool operator==(const Element&) const = default;
  };
  MPI_Datatype type = MPI_DOUBLE_INT;
  MPI_Op op = MPI_MAXLOC;

  static Element operand(std::int64_t term) {
    return {static_cast<double>(term % 3), static_cast<int>(term % 1001)};
  }
  static Element joined(Element a, Element b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
  }
  static bool is_right(Element result, const Column& column) {
    return is_serial_result<LocatedMaximum>(result, column);
  }
};

/// The maps x -> ax + b compose associatively, but do not commute. Their type has a gap.
struct Composition {
  struct Element {
    std::uint64_t a, gap, b;
    bool operator==(const Element& other) const { return a == other.a && b == other.b; }
  };
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;

  Composition() {
    MPI_Type_vector(2, 1, 2, MPI_UINT64_T, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(
        [](void* in, void* in_out, int* count, MPI_Datatype*) {
          auto* const right = static_cast<Element*>(in_out);
          for (int i = 0; i < *count; ++i)
            right[i] = joined(static_cast<Element*>(in)[i], right[i]);
        },
        0, &op);
  }
  static Element operand(std::int64_t term) {
    const auto bits = static_cast<std::uint64_t>(term);
    return {bits | 1, 0, bits >> 7};
  }
  static Element joined(Element f, Element g) { return {f.a * g.a, g.gap, f.a * g.b + f.b}; }
  static bool is_right(Element result, const Column& column) {
    return is_serial_result<Composition>(result, column);
  }
};

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

struct Soak {
  MPI_Comm own;
  std::mt19937_64 random;  // the same on every rank
  bool is_exact;
  long mismatches = 0;
  long early_peak = 0;
  Composition composition = {};

  int below(int range) { return static_cast<int>(random() % static_cast<unsigned>(range)); }

  void reduce_any(long call, MPI_Comm comm) {
    switch (below(7)) {
      case 0: return reduce_once(RealSum<long double>{MPI_LONG_DOUBLE}, call, comm);
      case 1: return reduce_once(IntegerSum(), call, comm);
      case 2: return reduce_once(LocatedMaximum(), call, comm);
      case 3: return reduce_once(composition, call, comm);
      default: return reduce_once(RealSum<double>{MPI_DOUBLE}, call, comm);
    }
  }

  template <class Kind>
  void reduce_once(const Kind& of, long call, MPI_Comm comm) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int kind = below(5);
    const int count = below(200) == 0 ? below(3000) : below(4);
    const int root = below(1000) % size;
    const bool blocks = below(2) == 0;
    const bool is_in_place = below(2) == 0 && (kind != 1 || rank == root);
    std::vector<typename Kind::Element> operands(
        static_cast<std::size_t>(1 + count * (kind == 4 ? size : 1)));
    for (std::size_t i = 0; i < operands.size(); ++i)
      operands[i] = Kind::operand(term(call, rank, static_cast<int>(i)));
    auto results = operands;
    const void* const in = is_in_place ? MPI_IN_PLACE : operands.data();
    const auto make = [&](auto blocking, auto non_blocking, auto... rest) {
      MPI_Request request = MPI_REQUEST_NULL;
      blocks ? blocking(in, results.data(), count, of.type, of.op, rest...)
             : non_blocking(in, results.data(), count, of.type, of.op, rest..., &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    };
    if (kind == 0) make(MPI_Allreduce, MPI_Iallreduce, comm);
    if (kind == 1) make(MPI_Reduce, MPI_Ireduce, root, comm);
    if (kind == 2) make(MPI_Scan, MPI_Iscan, comm);
    if (kind == 3) make(MPI_Exscan, MPI_Iexscan, comm);
    if (kind == 4) make(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, comm);
    const int contributors = kind == 2                   ? rank + 1
                             : kind == 3                 ? rank
                             : kind == 1 && rank != root ? 0
                                                         : size;
    for (int i = 0; i < count && contributors > 0; ++i) {
      const Column column{call, kind == 4 ? rank * count + i : i, contributors, is_exact};
      if (!Kind::is_right(results[static_cast<std::size_t>(i)], column)) ++mismatches;
    }
  }

  void run(long calls) {
    int rank = 0;
    MPI_Comm_rank(own, &rank);
    MPI_Comm part = MPI_COMM_NULL;
    for (long call = 0; call < calls; ++call) {
      if (call % 100 == 0) {
        if (part != MPI_COMM_NULL) MPI_Comm_free(&part);
        const int colour = (below(256) >> rank % 8) & 1;
        MPI_Comm_split(own, colour, below(2) == 0 ? rank : -rank, &part);
      }
      reduce_any(call, below(2) == 0 ? own : part);
      if (call == calls / 4) early_peak = peak_kilobytes();
    }
    MPI_Comm_free(&part);
  }
};

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (argc != 3 || provided != MPI_THREAD_MULTIPLE) MPI_Abort(MPI_COMM_WORLD, 2);
  std::vector<Soak> soaks;
  for (const unsigned seed : {1U, 2U}) {
    soaks.push_back({MPI_COMM_NULL, std::mt19937_64(seed), std::string_view(argv[2]) == "exact"});
    MPI_Comm_dup(MPI_COMM_WORLD, &soaks.back().own);
  }
  std::thread other([&] { soaks[1].run(std::atol(argv[1]) / 2); });
  soaks[0].run(std::atol(argv[1]) / 2);
  other.join();
  std::printf("%ld mismatches, %ld kB of growth\n", soaks[0].mismatches + soaks[1].mismatches,
              peak_kilobytes() - soaks[0].early_peak);
  MPI_Finalize();
}

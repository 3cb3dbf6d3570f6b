// Stands in for a program that redscope compile has built, and for its runtime. Built with
// WITHOUT_RUNTIME, it is a program of the same job that has only the interposer.
//
//   rebuilt calls       every kind of call, against MPFR
//   rebuilt plain       a sum in which rank 1 has no exact sum behind its operand
//   rebuilt inexact     that, other calls that belong on the run's list, and one that does not
//   rebuilt long        a non-blocking sum that is too long for three ranks to gather
//   rebuilt steps [N]   sums that mean the same on any rank count; 4 ranks lose a term in step N

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "src/compiler/runtime/operands.hpp"
#include "support/digest.hpp"
#include "tests/reducers/exact/mpfr_sum.hpp"

#if defined(REDSCOPE_HAS_PERSISTENT)
#define INIT(name) MPI_##name##_init
#elif defined(REDSCOPE_HAS_PERSISTENT_EXTENSION)
#include <mpi-ext.h>
#define INIT(name) MPIX_##name##_init
#endif

namespace {

using redscope::ExactSum;

std::map<const void*, ExactSum> sums_behind;
bool has_interposer = false;
int rank = 0;
int ranks = 1;

auto sums_in(const void* first, std::size_t bytes) {
  return std::pair(sums_behind.lower_bound(first),
                   sums_behind.lower_bound(static_cast<const char*>(first) + bytes));
}

[[maybe_unused]] constexpr redscope::compiled::Operands kStandIn{
    [](const void* first, std::size_t bytes) {
      const auto [begin, end] = sums_in(first, bytes);
      return begin != end;
    },
    [](const void* address, std::size_t, ExactSum& total) {
      const auto found = sums_behind.find(address);
      if (found != sums_behind.end()) total += found->second;
      return found != sums_behind.end();
    },
    [](const void* first, std::size_t bytes) {
      const auto [begin, end] = sums_in(first, bytes);
      sums_behind.erase(begin, end);
    },
    [](const void*, std::size_t, void*, auto) {},
    [](const void*, const redscope::compiled::Residual&) {},
    [](void*, auto) {},
    [] { has_interposer = true; }};

void require(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "rank %d: %s\n", rank, what.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

template <class... Keys>
std::uint64_t random_bits(Keys... keys) {
  return redscope::Digest().add(keys...).value();
}

/// Has 24 bits, and lies within 60 binades of 1.
double random_term(std::uint64_t bits) {
  return std::ldexp(static_cast<double>(bits >> 40) - 0x1p23, static_cast<int>(bits % 120) - 83);
}

/// Leaves the plain running sum in memory, and the exact one behind it.
template <class Real>
void add_up(Real& operand, const std::vector<double>& terms) {
  operand = 0;
  ExactSum& sum = sums_behind[&operand] = {};
  for (const double term : terms) {
    operand += static_cast<Real>(term);
    sum += term;
  }
}

enum Kind { allreduce, reduce, scatter, scatter_block, scan, exscan, kKinds };
enum Form { blocking, non_blocking, persistent };

struct Case {
  int kind;
  int form;
  bool is_in_place;
  int count;
  int spacing;  ///< one element in so many may have sums behind it
};

/// An operand has a sum behind it if it has several terms.
template <class Real>
std::vector<double> terms_of(const Case& call, int of_rank, int element) {
  const std::uint64_t bits = random_bits(call.kind, call.count, of_rank, element);
  if (element % call.spacing != call.spacing - 1 || bits % 3 == 0) return {random_term(bits)};
  // The running sum loses the second term, and the ranks' exact sums overflow in turn.
  const double largest = (sizeof(Real) == 4 ? FLT_MAX : DBL_MAX) * (of_rank % 2 == 0 ? 1 : -1);
  std::vector terms{0x1p100, random_term(random_bits(bits)), -0x1p100, random_term(bits)};
  if (element == 2) terms.insert(terms.end(), 2, largest);
  // One rank's sum is too wide for the short route.
  for (int exponent = -1070; call.count == 4 && of_rank == 1 && exponent < 0; exponent += 50)
    terms.push_back(std::ldexp(1, exponent));
  return terms;
}

#define START(Name, name, ...)                                              \
  (call.form == blocking ? MPI_##Name(in, out, __VA_ARGS__, MPI_COMM_WORLD) \
   : call.form == non_blocking                                              \
       ? MPI_I##name(in, out, __VA_ARGS__, MPI_COMM_WORLD, &request)        \
       : MAKE(Name, in, out, __VA_ARGS__, MPI_COMM_WORLD, MPI_INFO_NULL, &request))
#ifdef INIT
#define MAKE(Name, ...) INIT(Name)(__VA_ARGS__)
constexpr int kForms = 3;
#else
#define MAKE(...) MPI_ERR_OTHER
constexpr int kForms = 2;
#endif

/// `fill` sets the operands, which a persistent call must not read before its start.
void run(const Case& call, const void* in, void* out, MPI_Datatype type, MPI_Op op,
         const std::vector<int>& shares, const auto& fill) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (call.form != persistent) fill();
  switch (call.kind) {
    case allreduce: START(Allreduce, allreduce, call.count, type, op); break;
    case reduce: START(Reduce, reduce, call.count, type, op, ranks - 1); break;
    case scatter: START(Reduce_scatter, reduce_scatter, shares.data(), type, op); break;
    case scatter_block:
      START(Reduce_scatter_block, reduce_scatter_block, shares[0], type, op);
      break;
    case scan: START(Scan, scan, call.count, type, op); break;
    default: START(Exscan, exscan, call.count, type, op);
  }
  if (call.form == persistent) {
    fill();
    MPI_Start(&request);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  if (call.form == persistent) MPI_Request_free(&request);
}

template <class Real>
void check(Case call, MPI_Datatype type, MPI_Op op = MPI_SUM) {
  const bool is_scatter = call.kind == scatter || call.kind == scatter_block;
  std::vector<int> shares(static_cast<std::size_t>(ranks), (call.count + ranks - 1) / ranks);
  if (call.kind == scatter) shares.back() = call.count % 2 + (ranks == 1 ? 1 : 0);
  if (is_scatter) call.count = shares[0] * (ranks - 1) + shares.back();
  const bool has_none =
      (call.kind == reduce && rank != ranks - 1) || (call.kind == exscan && rank == 0);
  const int first = is_scatter ? rank * shares[0] : 0;
  const int received = has_none     ? 0
                       : is_scatter ? shares[static_cast<std::size_t>(rank)]
                                    : call.count;
  const bool is_in_place = call.is_in_place && (call.kind != reduce || !has_none);

  std::vector<Real> operands(static_cast<std::size_t>(call.count));
  std::vector<Real> results(operands.size());
  Real* const out = is_in_place ? operands.data() : results.data();
  std::ptrdiff_t sums = 0;
  run(call, is_in_place ? MPI_IN_PLACE : operands.data(), out, type, op, shares, [&] {
    sums_behind.clear();
    for (int i = 0; i < call.count; ++i) {
      const std::vector<double> terms = terms_of<Real>(call, rank, i);
      operands.data()[i] = static_cast<Real>(terms[0]);
      if (terms.size() > 1) add_up(operands.data()[i], terms);
    }
    sums = std::ssize(sums_behind);
    for (int i = 0; i < received && !is_in_place; ++i) add_up(out[i], {1, 2});
  });

  const std::string name = "kind " + std::to_string(call.kind) + ", form " +
                           std::to_string(call.form) + ", count " + std::to_string(call.count);
  const auto [begin, end] = sums_in(out, static_cast<std::size_t>(received) * sizeof(Real));
  require(begin == end, name + ": the output keeps a sum");
  require(is_in_place || std::ssize(sums_behind) == sums, name + ": the input lost a sum");
  const int contributors = call.kind == scan ? rank + 1 : call.kind == exscan ? rank : ranks;
  for (int i = 0; i < received && op == MPI_SUM; ++i) {
    redscope::MpfrSum sum;
    for (int other = 0; other < contributors; ++other) {
      for (const double term : terms_of<Real>(call, other, first + i)) sum.add(term);
    }
    const double exact =
        sum.rounded(sizeof(Real) == 4 ? redscope::FloatType::f32 : redscope::FloatType::f64);
    require(out[i] == exact, name + ": wrong element " + std::to_string(i));
  }
}

void check_every_call() {
  require(has_interposer, "the runtime was not told of the interposer");
  int cases = 0;
  for (int kind = 0; kind < kKinds; ++kind) {
    for (int form = 0; form < kForms; ++form) {
      for (const bool is_in_place : {false, true}) {
        for (const auto& [count, spacing] :
             {std::pair(1, 1), {3, 1}, {4, 1}, {40, 1}, {70, 100}, {2100, 97}}) {
          check<double>({kind, form, is_in_place, count, spacing}, MPI_DOUBLE);
          check<float>({kind, form, is_in_place, count, spacing}, MPI_FLOAT);
          cases += 2;
        }
      }
      check<double>({kind, form, false, 9, 1}, MPI_DOUBLE, MPI_MAX);
    }
    check<double>({kind, blocking, true, 2500, 1}, MPI_DOUBLE);
  }
  if (rank == 0) std::printf("%d cases are exact\n", cases);
}

[[gnu::noinline]] double sum_over_ranks(const double& operand) {
  double total = 0;
  MPI_Allreduce(&operand, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

[[gnu::noinline]] void with_a_plain_operand() {
  double operand = 0.5;
  if (rank != 1) add_up(operand, {0x1p100, 1, -0x1p100});
  double total = 0;
  for (int i = 0; i < 3; ++i) total += sum_over_ranks(operand);
  if (rank == 0) std::printf("plain %g\n", total);
  sums_behind.clear();
}

[[gnu::noinline]] void with_zeros() { require(sum_over_ranks(-0.0) == 0, "zeros"); }

[[gnu::noinline]] void with_long_doubles() {
  long double operand = 1;
  MPI_Allreduce(MPI_IN_PLACE, &operand, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  require(operand == ranks, "long doubles");
}

[[gnu::noinline]] void with_a_product() {
  double operand = 1;
  MPI_Allreduce(MPI_IN_PLACE, &operand, 1, MPI_DOUBLE, MPI_PROD, MPI_COMM_WORLD);
  require(operand == 1, "a product");
}

[[gnu::noinline]] void with_too_many_sums() {
  std::vector<double> operands(1000);
  for (double& operand : operands) add_up(operand, {0x1p100, 1, -0x1p100});
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, operands.data(), 1000, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD,
                 &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(std::ranges::count(operands, ranks) == 1000,
          "a sum that is left behind is still rounded");
}

/// Any order of plain additions would lose one of the three ranks' terms in some element.
[[gnu::noinline]] void with_a_long_call() {
  constexpr int kCount = (1 << 28) / 8 / 3 + 1;
  const std::array terms{0x1p60, 1.0, -0x1p60};
  std::vector<double> operands(kCount);
  for (std::size_t i = 0; i < operands.size(); ++i)
    operands[i] = terms[(i + static_cast<std::size_t>(rank)) % terms.size()];
  add_up(operands[0], {0x1p200, operands[0], -0x1p200});
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, operands.data(), kCount, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD,
                 &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  require(std::ranges::count(operands, 1) == kCount, "a long call");
}

template <class Real>
Real sum_of_step(int step, bool loses_a_term, MPI_Datatype type) {
  std::vector<double> terms{0x1p100};
  for (int i = rank; i < (loses_a_term ? 99 : 100); i += ranks)
    terms.push_back(std::ldexp(static_cast<double>(random_bits(step, i) >> 11), -53));
  terms.push_back(-0x1p100);  // which leaves the running sum at 0
  Real total = 0;
  add_up(total, terms);
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, type, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

void make_steps(int faulty_step) {
  for (int step = 0; step < 5; ++step) {
    const auto wide = sum_of_step<double>(step, step == faulty_step && ranks == 4, MPI_DOUBLE);
    const auto narrow = sum_of_step<float>(step, false, MPI_FLOAT);
    if (rank == 0) std::printf("step %d: %.17g %.9g\n", step, wide, static_cast<double>(narrow));
  }
}

}  // namespace

#ifndef WITHOUT_RUNTIME
extern "C" [[gnu::visibility("default")]] const auto redscope_compile_operands = kStandIn;
#endif

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const std::string task = argc > 1 ? argv[1] : "";
  if (task == "calls") check_every_call();
  if (task == "long") with_a_long_call();
  if (task == "steps") make_steps(argc > 2 ? std::stoi(argv[2]) : -1);
  if (task == "plain" || task == "inexact") with_a_plain_operand();
  if (task == "inexact") {
    with_zeros();
    with_long_doubles();
    with_a_product();
    with_too_many_sums();
  }
  MPI_Finalize();
}

// Stands in for a program that was built with --trace, and checks what the interposer tells its
// runtime. A rank records if RECORDS is set.

#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

#include "src/compiler/trace_runtime/tracing.hpp"

#if defined(REDSCOPE_HAS_PERSISTENT)
#define ALLREDUCE_INIT MPI_Allreduce_init
#elif defined(REDSCOPE_HAS_PERSISTENT_EXTENSION)
#include <mpi-ext.h>
#define ALLREDUCE_INIT MPIX_Allreduce_init
#endif

namespace {

using redscope::compiled::Reduced;
using redscope::compiled::Residual;

constexpr double kNoWriter = -1;

int rank = 0;
int ranks = 0;
std::uint64_t job = 0;
int noted_rank = -1;
std::map<const double*, double> writers;

struct Noted {
  Reduced operands{};
  Reduced results{};
  bool is_sum = false;
  double first_operand = 0;
  double first_result = 0;
};
std::vector<Noted> noted;

bool is_on() { return std::getenv("RECORDS") != nullptr; }

double first_of(const Reduced& values) {
  return values.bytes == sizeof(float) ? *static_cast<const float*>(values.first)
                                       : *static_cast<const double*>(values.first);
}

template <class Visit>
void for_each_double(const void* first, std::size_t bytes, Visit visit) {
  for (std::size_t i = 0; i < bytes / sizeof(double); ++i)
    visit(static_cast<const double*>(first) + i, i * sizeof(double));
}

constexpr redscope::compiled::Tracing kTracing{
    {[](const void* first, std::size_t) {
       return writers.contains(static_cast<const double*>(first));
     },
     nullptr,
     [](const void* first, std::size_t bytes) {
       for_each_double(first, bytes,
                       [](const double* at, std::size_t) { writers[at] = kNoWriter; });
     },
     [](const void* first, std::size_t bytes, void* context,
        void (*visit)(void*, const Residual&)) {
       for_each_double(first, bytes, [&](const double* at, std::size_t offset) {
         if (writers.contains(at)) visit(context, {offset, sizeof(double), 0, writers[at]});
       });
     },
     [](const void* first, const Residual& residual) {
       writers[static_cast<const double*>(first) + residual.offset / sizeof(double)] =
           residual.amount;
     },
     nullptr, nullptr},
    [](std::uint64_t its_job, int its_rank) {
      job = its_job;
      noted_rank = its_rank;
    },
    [](const Reduced& operands, bool is_sum) -> std::uint64_t {
      noted.push_back({operands, {}, is_sum, first_of(operands)});
      return noted.size() - 1;
    },
    [](std::uint64_t call, const Reduced& results) {
      noted.at(call).results = results;
      noted.at(call).first_result = first_of(results);
    },
    is_on};

void require(bool holds, int line) {
  if (holds) return;
  std::fprintf(stderr, "rank %d fails at line %d\n", rank, line);
  MPI_Abort(MPI_COMM_WORLD, 1);
}
#define REQUIRE(...) require(!is_on() || (__VA_ARGS__), __LINE__)

/// What was noted of the one call since the last time.
Noted take() {
  require(noted.size() == (is_on() ? 1 : 0), __LINE__);
  const Noted call = noted.empty() ? Noted{} : noted[0];
  noted.clear();
  return call;
}

void reductions() {
  MPI_Comm world = MPI_COMM_WORLD;
  const double total = ranks * (ranks + 1) / 2.0;
  std::vector<double> in(2 * static_cast<std::size_t>(ranks), rank + 1);
  std::array<double, 2> out{in[0], in[0]};
  MPI_Allreduce(MPI_IN_PLACE, out.data(), 2, MPI_DOUBLE, MPI_SUM, world);
  Noted call = take();
  REQUIRE(call.is_sum && call.first_operand == in[0] && call.first_result == total);
  REQUIRE(call.operands.count == 2 && call.results.count == 2 && call.results.stride == 8);

  auto single = static_cast<float>(rank);
  float most = 0;
  MPI_Reduce(&single, &most, 1, MPI_FLOAT, MPI_MAX, 0, world);
  call = take();
  REQUIRE(!call.is_sum && call.operands.bytes == 4 && call.results.count == (rank == 0 ? 1 : 0));

  MPI_Reduce_scatter_block(in.data(), out.data(), 2, MPI_DOUBLE, MPI_SUM, world);
  call = take();
  REQUIRE(call.operands.count == in.size() && call.results.count == 2 &&
          call.results.element == 2 * static_cast<std::size_t>(rank));

  MPI_Exscan(in.data(), out.data(), 1, MPI_DOUBLE, MPI_SUM, world);
  call = take();
  REQUIRE(call.results.count == (rank == 0 ? 0 : 1));

  struct Located {
    double value;
    int index;
  };
  std::array<Located, 2> pairs{{{in[0], rank}, {in[0], rank}}};
  MPI_Allreduce(MPI_IN_PLACE, pairs.data(), 2, MPI_DOUBLE_INT, MPI_MINLOC, world);
  call = take();
  REQUIRE(call.results.count == 2 && call.results.stride == sizeof(Located) &&
          call.first_result == 1);

  int one = 1;
  MPI_Allreduce(MPI_IN_PLACE, &one, 1, MPI_INT, MPI_SUM, world);
  REQUIRE(noted.empty());

  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(in.data(), out.data(), 1, MPI_DOUBLE, MPI_SUM, world, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  call = take();
  REQUIRE(call.first_result == total);

#ifdef ALLREDUCE_INIT
  ALLREDUCE_INIT(in.data(), out.data(), 1, MPI_DOUBLE, MPI_SUM, world, MPI_INFO_NULL, &request);
  for (const double operand : {3.0, 4.0}) {
    in[0] = operand;
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    call = take();
    REQUIRE(call.first_operand == operand && call.first_result == operand * ranks);
  }
  MPI_Request_free(&request);
#endif
}

/// Round a ring. Each step also leaves `unwaited` receives open.
void messages(int steps, int unwaited) {
  const int left = (rank + ranks - 1) % ranks;
  const int right = (rank + 1) % ranks;
  int is_left_on = is_on() ? 1 : 0;
  MPI_Sendrecv_replace(&is_left_on, 1, MPI_INT, right, 0, left, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  static std::array<double, 3> values;  // sent, received, and received unseen
  for (int step = 1; step <= steps; ++step) {
    writers = {{values.data(), step * ranks + rank}};
    values[0] = step;
    for (int i = 0; i < unwaited; ++i) {
      MPI_Request request = MPI_REQUEST_NULL;
      // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): that is the bug
      MPI_Irecv(&values[2], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &request);
      MPI_Send(values.data(), 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD);
    }
    MPI_Sendrecv(values.data(), 1, MPI_DOUBLE, right, 1, &values[1], 1, MPI_DOUBLE, left, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    REQUIRE(writers[&values[1]] == (is_left_on != 0 ? step * ranks + left : kNoWriter));
  }
  if (unwaited > 0) MPI_Send(values.data(), 1, MPI_DOUBLE, right, 2, MPI_COMM_WORLD);  // to nobody
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const auto redscope_compile_tracing = kTracing;

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "serial") return 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(noted_rank == (is_on() ? rank : -1), __LINE__);
  if (mode == "unwaited") {
    messages(3000, 2);
  } else {
    reductions();
    messages(3, 0);
  }
  if (is_on()) std::printf("%llu\n", static_cast<unsigned long long>(job));
  MPI_Finalize();
}

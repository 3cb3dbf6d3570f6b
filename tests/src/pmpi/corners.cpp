// corners NAME [ARGUMENT]: a legal program in a seldom used corner of MPI. It aborts if it sees
// harm, and exits with 77 if the library lacks that corner.

#include <mpi.h>

#include <array>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace {

constexpr int kLacking = 77;
const MPI_Comm world = MPI_COMM_WORLD;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "not so: %s\n", what);
  std::abort();
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

/// Prints the blocking and the non-blocking sum of a term from each of three ranks.
void print_sums(MPI_Comm comm, std::array<double, 3> terms, int count = 1) {
  const std::vector mine(static_cast<std::size_t>(count),
                         terms.at(static_cast<std::size_t>(rank_in(comm))));
  std::array sums{mine, mine};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Allreduce(mine.data(), sums[0].data(), count, MPI_DOUBLE, MPI_SUM, comm);
  MPI_Iallreduce(mine.data(), sums[1].data(), count, MPI_DOUBLE, MPI_SUM, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (rank_in(comm) == 0) std::printf("%a %a\n", sums[0].back(), sums[1].back());
}

constexpr std::array kCancelling{1.0, 0x1p-60, -1.0};

/// Each job sums `own_sums` times on its own, and then both sum together.
void sum_with(MPI_Comm other_job, int own_sums) {
  for (int i = 0; i < own_sums; ++i) {
    double one = 1;
    MPI_Allreduce(MPI_IN_PLACE, &one, 1, MPI_DOUBLE, MPI_SUM, world);
  }
  MPI_Comm both = MPI_COMM_NULL;
  MPI_Intercomm_merge(other_job, own_sums == 1 ? 0 : 1, &both);
  print_sums(both, {1, 2, 4});
  MPI_Comm_free(&both);
  MPI_Comm_disconnect(&other_job);
}

/// One rank starts two more. They meet it by `how`, and run under `env` with `variable`.
void spawn(const std::string& how, char* self, char* variable) {
  std::string env = "/usr/bin/env";
  std::string child = how == "connect" ? "connecting" : "child";
  std::array<char, MPI_MAX_PORT_NAME> port{};
  std::array<char*, 4> words{variable, self, child.data(), nullptr};
  MPI_Comm children = MPI_COMM_NULL;
  if (how == "spawn_multiple") {
    std::array commands{env.data(), env.data()};
    std::array all_words{words.data(), words.data()};
    const std::array ranks{1, 1};
    const std::array<MPI_Info, 2> infos{MPI_INFO_NULL, MPI_INFO_NULL};
    MPI_Comm_spawn_multiple(2, commands.data(), all_words.data(), ranks.data(), infos.data(), 0,
                            world, &children, MPI_ERRCODES_IGNORE);
  } else {
    MPI_Comm_spawn(env.data(), words.data(), 2, MPI_INFO_NULL, 0, world, &children,
                   MPI_ERRCODES_IGNORE);
  }
  if (how != "connect") return sum_with(children, 1);
  MPI_Open_port(MPI_INFO_NULL, port.data());
  MPI_Send(port.data(), MPI_MAX_PORT_NAME, MPI_CHAR, 0, 0, children);
  MPI_Comm clients = MPI_COMM_NULL;
  MPI_Comm_accept(port.data(), MPI_INFO_NULL, 0, world, &clients);
  sum_with(clients, 1);
  MPI_Close_port(port.data());
  MPI_Comm_disconnect(&children);
}

void be_child(bool connects) {
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  if (!connects) return sum_with(parent, 5);
  std::array<char, MPI_MAX_PORT_NAME> port{};
  if (rank_in(world) == 0)
    MPI_Recv(port.data(), MPI_MAX_PORT_NAME, MPI_CHAR, 0, 0, parent, MPI_STATUS_IGNORE);
  MPI_Comm server = MPI_COMM_NULL;
  MPI_Comm_connect(port.data(), MPI_INFO_NULL, 0, world, &server);
  sum_with(server, 5);
  MPI_Comm_disconnect(&parent);
}

template <class Call>
void expect_throw(const char* what, Call call) {
  try {
    call();
  } catch (const std::domain_error&) {
    return;
  }
  expect(false, what);
}

void throw_error(MPI_Comm*, int*, ...) { throw std::domain_error("MPI"); }

void throwing() {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_create_errhandler(throw_error, &handler);
  MPI_Comm_set_errhandler(world, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  std::array<double, 2> in{};
  double out = 0;
  MPI_Request request = MPI_REQUEST_NULL;
#ifdef OPEN_MPI  // conda-forge's MPICH does not check arguments
  expect_throw("a bad root throws",
               [&] { MPI_Reduce(in.data(), &out, 1, MPI_DOUBLE, MPI_SUM, 9, world); });
  expect_throw("a bad op throws",
               [&] { MPI_Iallreduce(in.data(), &out, 1, MPI_DOUBLE, MPI_BAND, world, &request); });
#endif
  // The library gives a failed receive's handle to the next one, which must not be taken for it.
  for (int round = 0; round < 10; ++round) {
    if (rank_in(world) == 1) {
      MPI_Send(in.data(), 2, MPI_DOUBLE, 0, 0, world);
      MPI_Send(in.data(), 1, MPI_DOUBLE, 0, 1, world);
    } else if (rank_in(world) == 0) {
      MPI_Irecv(&out, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, world, &request);
      expect_throw("a long message throws", [&] { MPI_Wait(&request, MPI_STATUS_IGNORE); });
      MPI_Status status{};
      MPI_Irecv(&out, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 1, world, &request);
      MPI_Wait(&request, &status);
      expect(status.MPI_SOURCE == 1 && status.MPI_TAG == 1, "the next message arrives");
    }
  }
  print_sums(world, kCancelling);
}

/// Rank 0 rounds to nearest, unless all are to round up.
void round_up(const std::string& who, int count) {
  if (who != "some" || rank_in(world) != 0) {
#ifdef __x86_64__
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
#else
    std::fesetround(FE_UPWARD);
#endif
  }
  print_sums(world, {1, 0x1p-80, 0x1p-80}, count);
}

/// Each rank starts its sum in turn. All but the last then change their mode.
void round_up_late() {
  double sum = rank_in(world) == 0 ? 1 : 0x1p-80;
  MPI_Request request = MPI_REQUEST_NULL;
  const int rank = rank_in(world);
  if (rank > 0) MPI_Recv(nullptr, 0, MPI_BYTE, rank - 1, 0, world, MPI_STATUS_IGNORE);
  MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, world, &request);
  if (rank < 2) std::fesetround(FE_UPWARD), MPI_Send(nullptr, 0, MPI_BYTE, rank + 1, 0, world);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

bool flush_to_zero() {
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);  // both results and operands
  print_sums(world, {0x1p-1030, 0x1p-1030, 0x1p-1030});
  double tiny = std::array{0x1p-1030, 0x1p-1031, 0.0}.at(static_cast<std::size_t>(rank_in(world)));
  MPI_Allreduce(MPI_IN_PLACE, &tiny, 1, MPI_DOUBLE, MPI_MAX, world);
  return true;
#else
  return false;
#endif
}

/// Polls a non-blocking and a persistent sum by each of MPI 4.1's calls.
bool get_statuses() {
#ifdef REDSCOPE_HAS_GET_STATUS_ALL
  const double term = kCancelling.at(static_cast<std::size_t>(rank_in(world)));
  double sum = 0;
  for (int form = 0; form < 6; ++form) {
    std::array<MPI_Request, 2> pair{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    if (form < 3) MPI_Iallreduce(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, world, &pair[1]);
    if (form >= 3) {
      MPI_Allreduce_init(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, world, MPI_INFO_NULL, &pair[1]);
      MPI_Start(&pair[1]);
    }
    std::array indices{1, 1};
    std::array<MPI_Status, 2> statuses{};
    for (int done = 0; done == 0;) {
      if (form % 3 == 0) MPI_Request_get_status_all(2, pair.data(), &done, statuses.data());
      if (form % 3 == 1)
        MPI_Request_get_status_any(2, pair.data(), indices.data(), &done, statuses.data());
      if (form % 3 == 2)
        MPI_Request_get_status_some(2, pair.data(), &done, indices.data(), statuses.data());
    }
    expect(indices[0] == 1, "the sum's request is the complete one");
    if (rank_in(world) == 0) std::printf("%a\n", sum);
    MPI_Wait(&pair[1], MPI_STATUS_IGNORE);
    if (form >= 3) MPI_Request_free(&pair[1]);
    sum = 0;
  }
  return true;
#else
  return false;
#endif
}

/// Each letter is a step: open or close a session, sum in it, Init, or Finalize.
int use_sessions([[maybe_unused]] const std::string& steps) {
#ifdef REDSCOPE_HAS_SESSIONS
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Comm comm = MPI_COMM_NULL;
  bool has_called_init = false;
  for (const char step : steps) {
    if (step == 'o') {
      MPI_Group group = MPI_GROUP_NULL;
      MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
      MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
      MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
      MPI_Group_free(&group);
    }
    if (step == 's') print_sums(comm, kCancelling);
    if (step == 'c') MPI_Comm_free(&comm), MPI_Session_finalize(&session);
    if (step == 'I') MPI_Init(nullptr, nullptr), has_called_init = true;
    if (step == 'F') MPI_Finalize();
    int is_started = 0;
    MPI_Initialized(&is_started);
    expect((is_started != 0) == has_called_init, "only MPI_Init starts the world");
  }
  return 0;
#else
  return kLacking;
#endif
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argv[1];
  if (name == "sessions") return use_sessions(argv[2]);
  MPI_Init(&argc, &argv);
  bool is_there = true;
  if (name.starts_with("spawn") || name == "connect") spawn(name, argv[0], argv[2]);
  if (name == "child" || name == "connecting") be_child(name == "connecting");
  if (name == "sums") print_sums(world, kCancelling);
  if (name == "throwing") throwing();
  if (name == "round_up") round_up(argv[2], std::atoi(argv[3]));
  if (name == "round_up_late") round_up_late();
  if (name == "flush_to_zero") is_there = flush_to_zero();
  if (name == "get_statuses") is_there = get_statuses();
  MPI_Finalize();
  return is_there ? 0 : kLacking;
}

// Moves totals with MPI in a rebuilt job, and checks the residuals that arrive. Its argument is one
// of the tasks in `main`.
//
// Most checks have the library move the amounts too, as plain numbers under its PMPI names. So the
// library itself says where each residual belongs.

#include <mpi.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <thread>

#include "support/digest.hpp"
#include "tests/src/pmpi/residual_stand_in.hpp"

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

namespace {

int rank = 0;
int ranks = 1;
int next = 0;
int previous = 0;
constexpr double kNone = -1;  // in place of an amount, for a number that is no total

void require(bool holds, const std::string& what) {
  if (holds) return;
  std::fprintf(stderr, "rank %d: %s\n", rank, what.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

template <class... Keys>
int random_below(int limit, Keys... keys) {
  return static_cast<int>(redscope::Digest().add_text("carried").add(keys...).value() %
                          static_cast<unsigned>(limit));
}

double amount_at(const void* total) {
  const double amount = residual_of(total);
  return std::isnan(amount) ? kNone : amount;
}

/// Numbers, and the amounts that should be behind them. A seed gives every rank the same numbers,
/// so that only their order tells messages apart. One seed in four gives no totals.
struct Field {
  Field(int count, int seed, int owner = rank) : values(count), amounts(count, kNone) {
    for (int i = 0; i < count; ++i) {
      values[i] = i + 0.5;
      if (seed % 4 != 3 && random_below(4, seed, owner, i) > 0)
        amounts[i] = random_below(1000, owner, i, seed);
      if (amounts[i] != kNone) set_residual(&values[i], 8, amounts[i]);
    }
  }
  Field(Field&&) = default;
  ~Field() {
    for (const double& value : values) drop_residual(&value);
  }

  double* data() { return values.data(); }

  /// For a message of the first `count` numbers of another field.
  void expect(int count, int seed, int owner) {
    std::copy_n(Field(count, seed, owner).amounts.begin(), count, amounts.begin());
  }

  void check(const std::string& what) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (amount_at(&values[i]) == amounts[i]) continue;
      require(false, what + ": number " + std::to_string(i) + " has " +
                         std::to_string(amount_at(&values[i])) + ", not " +
                         std::to_string(amounts[i]));
    }
  }

  std::vector<double> values;
  std::vector<double> amounts;
};

constexpr int kCompletions = 9;
#ifdef OPEN_MPI
constexpr bool kFollowsPersistentWildcards = true;
#else
constexpr bool kFollowsPersistentWildcards = false;
#endif

/// Completes some of the requests, and calls `on_done` for each.
void complete_some(int form, std::vector<MPI_Request>& requests, std::vector<bool>& is_done,
                   const std::function<void(int)>& on_done) {
  const int count = static_cast<int>(requests.size());
  int last = count - 1;
  while (is_done[last]) --last;
  std::vector<int> indices(count, last);
  int done = 1;
  switch (form) {
    case 0: MPI_Wait(&requests[last], MPI_STATUS_IGNORE); break;
    case 1: MPI_Test(&requests[last], &done, MPI_STATUS_IGNORE); break;
    case 2: MPI_Waitany(count, requests.data(), indices.data(), MPI_STATUS_IGNORE); break;
    case 3: MPI_Testany(count, requests.data(), indices.data(), &done, MPI_STATUS_IGNORE); break;
    case 4: MPI_Waitsome(count, requests.data(), &done, indices.data(), MPI_STATUSES_IGNORE); break;
    case 5: MPI_Testsome(count, requests.data(), &done, indices.data(), MPI_STATUSES_IGNORE); break;
    case 6: MPI_Request_get_status(requests[last], &done, MPI_STATUS_IGNORE); break;
    default:
      std::vector<MPI_Status> statuses(count);
      std::ranges::reverse(requests);
      if (form == 7) MPI_Waitall(count, requests.data(), statuses.data());
      if (form == 8) MPI_Testall(count, requests.data(), &done, statuses.data());
      std::iota(indices.begin(), indices.end(), 0);
      done = done != 0 ? count : 0;
  }
  for (int i = 0; i < done; ++i) {
    is_done[indices[i]] = true;
    on_done(indices[i]);
  }
}

/// Equal messages with other residuals go round a ring, and are completed out of order.
void check_round(MPI_Comm comm, int to, int from, int owner, int round) {
  constexpr int kMessages = 5;
  const int count = std::array{1, 7, 400, 1500}[random_below(4, round, 1)];
  const int form = round % kCompletions;
  const int tag = random_below(3, round, 2);
  std::vector<Field> in;
  std::vector<Field> out;
  std::vector<MPI_Request> receives(kMessages);
  std::vector<MPI_Request> sends(kMessages, MPI_REQUEST_NULL);
  for (int i = 0; i < kMessages; ++i) {
    in.emplace_back(count + 3, 0);
    out.emplace_back(count, round + i);
    const int source = random_below(3, round, i, 3) == 0 ? MPI_ANY_SOURCE : from;
    const int its_tag = random_below(3, round, i, 4) == 0 ? MPI_ANY_TAG : tag;
    const bool is_persistent = random_below(4, round, i, 5) == 0 &&
                               (kFollowsPersistentWildcards || (source == from && its_tag == tag));
    (is_persistent ? MPI_Recv_init : MPI_Irecv)(in[i].data(), count + 3, MPI_DOUBLE, source,
                                                its_tag, comm, &receives[i]);
    if (is_persistent) MPI_Start(&receives[i]);
  }
  MPI_Barrier(comm);  // for the ready sends
  for (int i = 0; i < kMessages; ++i) {
    const int mode = random_below(4, round, i, 6);
    const int way = random_below(3, round, i, 7);
    if (way == 0) {
      std::array{MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend}[mode](out[i].data(), count, MPI_DOUBLE,
                                                                  to, tag, comm);
      continue;
    }
    const std::array starts{MPI_Isend,     MPI_Issend,     MPI_Ibsend,     MPI_Irsend,
                            MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init};
    starts[4 * (way - 1) + mode](out[i].data(), count, MPI_DOUBLE, to, tag, comm, &sends[i]);
    if (way == 2) MPI_Startall(1, &sends[i]);
  }
  std::vector<bool> is_done(kMessages);
  while (std::ranges::count(is_done, false) > 0) {
    complete_some(form, receives, is_done, [&](int i) {
      in[i].expect(count, round + i, owner);
      in[i].check("round " + std::to_string(round) + ", message " + std::to_string(i));
    });
  }
  for (std::vector<MPI_Request>* requests : {&receives, &sends}) {
    MPI_Waitall(kMessages, requests->data(), MPI_STATUSES_IGNORE);
    for (MPI_Request& request : *requests) {
      if (request != MPI_REQUEST_NULL) MPI_Request_free(&request);
    }
  }
  for (const Field& field : in) field.check("after the last wait");
  for (const Field& field : out) field.check("a send buffer");
}

MPI_Comm reversed_world() {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  return comm;
}

/// Between the even and the odd ranks below `members`; null for the others.
MPI_Comm even_and_odd(int members) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm both = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, members > 1 && rank < members ? rank % 2 : MPI_UNDEFINED, 0,
                 &half);
  if (half != MPI_COMM_NULL) MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 99, &both);
  return both;
}

void check_rings() {
  std::vector<char> room(1 << 20);
  MPI_Buffer_attach(room.data(), static_cast<int>(room.size()));
  MPI_Comm reversed = reversed_world();
  MPI_Comm pairs = even_and_odd(ranks / 2 * 2);
  for (int round = 0; round < 45; ++round) {
    check_round(MPI_COMM_WORLD, next, previous, previous, round);
    check_round(reversed, ranks - 1 - next, ranks - 1 - previous, previous, round + 100);
    if (round < 9) check_round(MPI_COMM_SELF, 0, 0, rank, round);
    if (round < 18 && pairs != MPI_COMM_NULL)
      check_round(pairs, rank / 2, rank / 2, rank ^ 1, round);
  }
  void* address = nullptr;
  int size = 0;
  MPI_Buffer_detach(&address, &size);
}

/// `receive` takes the equal messages of seeds 0, 1 and 2 from the previous rank.
void with_three_messages(const char* what, int tag, const std::function<void(Field*)>& receive) {
  std::array out{Field(9, 0), Field(9, 1), Field(9, 2)};
  std::array in{Field(9, 4), Field(9, 5), Field(9, 6)};
  std::array<MPI_Request, 3> sends{};
  for (int i = 0; i < 3; ++i) {
    MPI_Isend(out[i].data(), 9, MPI_DOUBLE, next, tag, MPI_COMM_WORLD, &sends[i]);
    in[i].expect(9, i, previous);
  }
  receive(in.data());
  MPI_Waitall(3, sends.data(), MPI_STATUSES_IGNORE);
  for (const Field& field : in) field.check(what);
}

void check_other_receives() {
  MPI_Comm world = MPI_COMM_WORLD;
  with_three_messages("a receive past an open one", 10, [&](Field* in) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Status status;
    int count = 0;
    MPI_Probe(MPI_ANY_SOURCE, 10, world, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    require(count == 9 && status.MPI_SOURCE == previous, "a probe");
    MPI_Irecv(in[0].data(), 9, MPI_DOUBLE, MPI_ANY_SOURCE, 10, world, &request);
    MPI_Recv(in[1].data(), 9, MPI_DOUBLE, previous, 10, world, MPI_STATUS_IGNORE);
    MPI_Recv(in[2].data(), 9, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &status);
    require(status.MPI_TAG == 10 && status.MPI_SOURCE == previous, "a status");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  });
  with_three_messages("matched receives", 11, [&](Field* in) {
    std::array<MPI_Message, 2> messages{};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Mprobe(MPI_ANY_SOURCE, 11, world, messages.data(), MPI_STATUS_IGNORE);
    for (int flag = 0; flag == 0;)
      MPI_Improbe(previous, 11, world, &flag, &messages[1], MPI_STATUS_IGNORE);
    MPI_Recv(in[2].data(), 9, MPI_DOUBLE, previous, 11, world, MPI_STATUS_IGNORE);
    MPI_Imrecv(in[1].data(), 9, MPI_DOUBLE, &messages[1], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Mrecv(in[0].data(), 9, MPI_DOUBLE, messages.data(), MPI_STATUS_IGNORE);
  });
  with_three_messages("a persistent receive, used again", 12, [&](Field* in) {
    Field buffer(9, 8);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Recv_init(buffer.data(), 9, MPI_DOUBLE, previous, 12, world, &request);
    for (int i = 0; i < 3; ++i) {
      MPI_Start(&request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Sendrecv(buffer.data(), 9, MPI_DOUBLE, 0, 0, in[i].data(), 9, MPI_DOUBLE, 0, 0,
                   MPI_COMM_SELF, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
  });

  Field untouched(9, 1);
  std::array<MPI_Request, 2> cancelled{};
  for (MPI_Request& request : cancelled) {
    MPI_Irecv(untouched.data(), 9, MPI_DOUBLE, previous, 12, world, &request);
    MPI_Cancel(&request);
  }
  MPI_Request_free(&cancelled[1]);
  MPI_Barrier(world);
  with_three_messages("after a cancel", 12, [&](Field* in) {
    for (int i = 0; i < 3; ++i)
      MPI_Recv(in[i].data(), 9, MPI_DOUBLE, previous, 12, world, MPI_STATUS_IGNORE);
  });
  MPI_Wait(cancelled.data(), MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(untouched.data(), 9, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, world,
                       MPI_STATUS_IGNORE);
  untouched.check("no message");

  Field both(600, 2);
  for (int step = 1; step <= 2; ++step) {
    MPI_Sendrecv_replace(both.data(), 600, MPI_DOUBLE, next, 13, MPI_ANY_SOURCE, 13, world,
                         MPI_STATUS_IGNORE);
    both.expect(600, 2, (rank + 2 * ranks - step) % ranks);
    both.check("a replaced buffer");
  }
}

/// Equal messages with one tag on twin communicators, taken in the other order.
void check_duplicates() {
  std::array<MPI_Comm, 3> comms{MPI_COMM_WORLD};
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_SELF, &group);
  // These are no duplicates, and only rank 0 is in them.
  if (rank == 0) MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comms[1]);
  MPI_Comm_create(MPI_COMM_WORLD, rank == 0 ? group : MPI_GROUP_EMPTY, &comms[1]);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? 0 : MPI_UNDEFINED, 0, &comms[1]);
  MPI_Comm_dup(comms[0], &comms[1]);
  MPI_Comm_dup(comms[1], &comms[2]);
  std::array out{Field(5, 0), Field(5, 1), Field(5, 2)};
  std::array<MPI_Request, 3> sends{};
  for (int i = 0; i < 3; ++i)
    MPI_Isend(out[i].data(), 5, MPI_DOUBLE, next, 20, comms[i], &sends[i]);
  for (int i = 2; i >= 0; --i) {
    Field in(5, 4);
    MPI_Recv(in.data(), 5, MPI_DOUBLE, previous, 20, comms[i], MPI_STATUS_IGNORE);
    in.expect(5, i, previous);
    in.check("a duplicate");
  }
  MPI_Waitall(3, sends.data(), MPI_STATUSES_IGNORE);
  MPI_Comm_free(&comms[1]);
  MPI_Comm_free(&comms[2]);
}

/// Doubles that do not overlap, within 2,000 of the buffer's address.
MPI_Datatype random_type(int seed, int depth) {
  if (depth == 0) return MPI_DOUBLE;
  MPI_Datatype old = random_type(seed, depth - 1);
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  MPI_Type_get_extent(old, &lower, &extent);
  const int gap = random_below(2, seed, depth, 1);
  const std::array lengths{2, 0, 1};
  const std::array starts{gap == 0 ? 0 : 2, 5, gap == 0 ? 2 : 0};
  const std::array<MPI_Aint, 3> bytes{starts[0] * extent, 5 * extent, starts[2] * extent};
  const std::array types{old, MPI_INT, old};
  const std::array sizes{2, 3};
  const std::array parts{2 - gap, 2};
  const std::array corner{gap, 1};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  switch (random_below(11, seed, depth)) {
    case 0: MPI_Type_contiguous(2, old, &type); break;
    case 1: MPI_Type_vector(2, 2, 2 + gap, old, &type); break;
    case 2: MPI_Type_create_hvector(3, 1, -(2 + gap) * extent, old, &type); break;
    case 3: MPI_Type_indexed(3, lengths.data(), starts.data(), old, &type); break;
    case 4: MPI_Type_create_hindexed(3, lengths.data(), bytes.data(), old, &type); break;
    case 5: MPI_Type_create_indexed_block(3, 1, starts.data(), old, &type); break;
    case 6: MPI_Type_create_hindexed_block(2, 2, bytes.data(), old, &type); break;
    case 7: MPI_Type_create_struct(3, lengths.data(), bytes.data(), types.data(), &type); break;
    case 8: MPI_Type_create_resized(old, lower - 8, extent + 16, &type); break;
    case 9: MPI_Type_dup(old, &type); break;
    default:
      MPI_Type_create_subarray(2, sizes.data(), parts.data(), corner.data(),
                               seed % 2 == 0 ? MPI_ORDER_C : MPI_ORDER_FORTRAN, old, &type);
  }
  if (old != MPI_DOUBLE) MPI_Type_free(&old);
  MPI_Type_commit(&type);
  return type;
}

int doubles_in(MPI_Datatype type) {
  int bytes = 0;
  MPI_Type_size(type, &bytes);
  return bytes / 8;
}

void check_types() {
  constexpr int kMiddle = 2500;
  for (int seed = 0; seed < 120; ++seed) {
    MPI_Datatype sent = random_type(seed, 1 + seed % 3);
    MPI_Datatype received = random_type(seed + 1000, 1 + seed / 3 % 3);
    const int count = (2 * doubles_in(sent) - 1) / doubles_in(received) + 1;  // the last is partial
    Field out(2 * kMiddle, seed);
    Field in(2 * kMiddle, 0);
    PMPI_Sendrecv(&out.amounts[kMiddle], 2, sent, next, 30, &in.amounts[kMiddle], count, received,
                  previous, 30, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&in.values[kMiddle], count, received, previous, 31, MPI_COMM_WORLD, &request);
    MPI_Type_free(&received);
    MPI_Send(&out.values[kMiddle], 2, sent, next, 31, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    in.check("type " + std::to_string(seed));
    MPI_Type_free(&sent);
  }
}

struct Particle {
  char flag = 0;
  float mass = 1.5F;
  double force = 2.5;
};

void check_structs() {
  static std::array<Particle, 2> out;
  std::array<Particle, 2> in;
  for (int i = 0; i < 2; ++i) {
    set_residual(&out[i].mass, 4, 10 * rank + i);
    set_residual(&out[i].force, 8, 10 * rank + i + 2);
  }
  const auto check = [&](const char* what) {
    for (int i = 0; i < 2; ++i) {
      require(amount_at(&in[i].mass) == 10 * previous + i, what);
      require(amount_at(&in[i].force) == 10 * previous + i + 2, what);
      drop_residual(&in[i].mass);
      drop_residual(&in[i].force);
    }
  };
  const auto exchange = [](void* from, int count, MPI_Datatype type, void* to, int room,
                           MPI_Datatype its_type) {
    MPI_Sendrecv(from, count, type, next, 32, to, room, its_type, previous, 32, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  };
  exchange(out.data(), sizeof out, MPI_BYTE, in.data(), sizeof in, MPI_BYTE);
  check("bytes");

  const auto type_at = [](Particle& first, Particle& second) {
    std::array<MPI_Aint, 6> addresses{};
    for (int i = 0; Particle * particle : {&first, &second}) {
      for (void* member : std::array<void*, 3>{&particle->flag, &particle->mass, &particle->force})
        MPI_Get_address(member, &addresses[i++]);
    }
    const std::array lengths{1, 1, 1, 1, 1, 1};
    const std::array types{MPI_CHAR, MPI_FLOAT, MPI_DOUBLE, MPI_CHAR, MPI_FLOAT, MPI_DOUBLE};
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_struct(6, lengths.data(), addresses.data(), types.data(), &type);
    MPI_Type_commit(&type);
    return type;
  };
  MPI_Datatype out_type = type_at(out[0], out[1]);
  MPI_Datatype in_type = type_at(in[0], in[1]);
  exchange(MPI_BOTTOM, 1, out_type, MPI_BOTTOM, 1, in_type);
  check("MPI_BOTTOM");

  static std::array<char, 64> packed;
  int size = 0;
  for (Particle& particle : out) {
    MPI_Pack(&particle.flag, 1, MPI_CHAR, packed.data(), 64, &size, MPI_COMM_WORLD);
    MPI_Pack(&particle.mass, 1, MPI_FLOAT, packed.data(), 64, &size, MPI_COMM_WORLD);
    MPI_Pack(&particle.force, 1, MPI_DOUBLE, packed.data(), 64, &size, MPI_COMM_WORLD);
  }
  exchange(packed.data(), size, MPI_PACKED, MPI_BOTTOM, 1, in_type);
  check("MPI_Pack");
  exchange(MPI_BOTTOM, 1, out_type, packed.data(), 64, MPI_PACKED);
  int position = 0;
  for (Particle& particle : in) {
    MPI_Unpack(packed.data(), size, &position, &particle.flag, 1, MPI_CHAR, MPI_COMM_WORLD);
    MPI_Unpack(packed.data(), size, &position, &particle.mass, 1, MPI_FLOAT, MPI_COMM_WORLD);
    MPI_Unpack(packed.data(), size, &position, &particle.force, 1, MPI_DOUBLE, MPI_COMM_WORLD);
  }
  check("MPI_Unpack");
  clear_residuals();
}

// Makes a call on the numbers, and then on the amounts. Its arguments may use `out` and `in`.
#define CHECK_MOVEMENT(Name, ...)                 \
  do {                                            \
    Field sent(kRoom, seed);                      \
    Field received(kRoom, seed + 1);              \
    [[maybe_unused]] double* out = sent.data();   \
    double* in = received.data();                 \
    MPI_##Name(__VA_ARGS__);                      \
    out = sent.amounts.data();                    \
    in = received.amounts.data();                 \
    PMPI_##Name(__VA_ARGS__);                     \
    received.check(#Name + std::to_string(seed)); \
    sent.check(#Name);                            \
  } while (false)

constexpr int kRoom = 200;

void check_movements_on(MPI_Comm comm, int seed) {
  int is_inter = 0;
  int own = 0;
  MPI_Comm_test_inter(comm, &is_inter);
  MPI_Comm_rank(comm, &own);
  const bool is_root_side = rank % 2 == seed % 2;
  const int root = is_inter == 0   ? seed % ranks
                   : !is_root_side ? 0
                   : own == 0      ? MPI_ROOT
                                   : MPI_PROC_NULL;
  const bool is_in_place = is_inter == 0 && seed % 3 == 2;
  const auto at_all = [&](double* buffer) { return is_in_place ? MPI_IN_PLACE : buffer; };
  const auto at_root = [&](double* buffer) { return own == root ? at_all(buffer) : buffer; };
  std::vector<int> counts(ranks);
  std::vector<int> mutual(ranks);
  std::vector<int> starts(ranks);
  std::vector<int> bytes(ranks);
  for (int i = 0; i < ranks; ++i) {
    counts[i] = (i + seed) % 3;
    mutual[i] = (i + own + seed) % 3;
    starts[i] = 3 * (ranks - i);
    bytes[i] = 8 * starts[i];
  }
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  const std::vector<MPI_Datatype> types(ranks, MPI_DOUBLE);
  // Between two groups, Open MPI 4.1 fails on varied counts of a derived type.
  MPI_Datatype varied = is_inter != 0 ? MPI_DOUBLE : pair;
  const int mine = doubles_in(varied) * counts[own];

  CHECK_MOVEMENT(Bcast, in, own % 2 == 0 ? 6 : 3, own % 2 == 0 ? MPI_DOUBLE : pair, root, comm);
  CHECK_MOVEMENT(Gather, at_root(out), 4, MPI_DOUBLE, in, 2, pair, root, comm);
  CHECK_MOVEMENT(Gatherv, at_root(out), mine, MPI_DOUBLE, in, counts.data(), starts.data(), varied,
                 root, comm);
  CHECK_MOVEMENT(Scatter, out, 2, pair, at_root(in), 4, MPI_DOUBLE, root, comm);
  CHECK_MOVEMENT(Scatterv, out, counts.data(), starts.data(), varied, at_root(in), mine, MPI_DOUBLE,
                 root, comm);
  CHECK_MOVEMENT(Allgather, at_all(out), 4, MPI_DOUBLE, in, 2, pair, comm);
  CHECK_MOVEMENT(Allgatherv, at_all(out), counts[own], MPI_DOUBLE, in, counts.data(), starts.data(),
                 MPI_DOUBLE, comm);
  CHECK_MOVEMENT(Alltoall, at_all(out), 2, pair, in, 4, MPI_DOUBLE, comm);
  CHECK_MOVEMENT(Alltoallv, at_all(out), mutual.data(), starts.data(), MPI_DOUBLE, in,
                 mutual.data(), starts.data(), MPI_DOUBLE, comm);
  if (ranks > 1)  // alone, Open MPI 4.1 takes the starts for elements
    CHECK_MOVEMENT(Alltoallw, at_all(out), mutual.data(), bytes.data(), types.data(), in,
                   mutual.data(), bytes.data(), types.data(), comm);
  MPI_Type_free(&pair);
}

void check_neighbours(MPI_Comm comm, int seed) {
  const std::array counts{3, 3};
  const std::array starts{7, 1};
  CHECK_MOVEMENT(Neighbor_alltoall, out, 5, MPI_DOUBLE, in, 5, MPI_DOUBLE, comm);
  CHECK_MOVEMENT(Neighbor_alltoallv, out, counts.data(), starts.data(), MPI_DOUBLE, in,
                 counts.data(), starts.data(), MPI_DOUBLE, comm);
  CHECK_MOVEMENT(Neighbor_allgather, out, 5, MPI_DOUBLE, in, 5, MPI_DOUBLE, comm);
  CHECK_MOVEMENT(Neighbor_allgatherv, out, 3, MPI_DOUBLE, in, counts.data(), starts.data(),
                 MPI_DOUBLE, comm);
}

void check_movements() {
  MPI_Comm reversed = reversed_world();
  MPI_Comm halves = even_and_odd(ranks);
  std::array<MPI_Comm, 3> topologies{};
  for (int wraps = 0; wraps < 2; ++wraps)
    MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &wraps, 0, &topologies[wraps]);
  const std::array sources{previous, rank};
  const std::array destinations{rank, next};
  const std::array weights{1, 1};
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, sources.data(), weights.data(), 2,
                                 destinations.data(), weights.data(), MPI_INFO_NULL, 0,
                                 &topologies[2]);
  for (int seed = 0; seed < 6; ++seed) {
    for (MPI_Comm comm : {MPI_COMM_WORLD, reversed, halves}) {
      if (comm != MPI_COMM_NULL) check_movements_on(comm, seed);
    }
    for (MPI_Comm comm : topologies) check_neighbours(comm, seed);
  }
}

void check_threads() {
  const auto work = [](int thread) {
    for (int step = 0; step < 60; ++step) {
      Field out(200, step + thread);
      Field in(200, 0);
      std::array<MPI_Request, 2> requests{};
      MPI_Irecv(in.data(), 200, MPI_DOUBLE, step % 2 == 0 ? previous : MPI_ANY_SOURCE, thread,
                MPI_COMM_WORLD, requests.data());
      MPI_Isend(out.data(), 200, MPI_DOUBLE, next, thread, MPI_COMM_WORLD, &requests[1]);
      MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
      in.expect(200, step + thread, previous);
      in.check("thread " + std::to_string(thread));
    }
  };
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) threads.emplace_back(work, thread);
}

/// Rank 0 sends to rank 1, and one of them makes two of its calls past the interposer.
void go_past(const std::string& call) {
  for (int step = 0; step < 8 && rank < 2; ++step) {
    const auto is_past = [&](const char* name) { return call == name && step % 3 == 2; };
    const double total = step;
    double in = 0;
    set_residual(&total, 8, step + 1);
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) {
      (is_past("send") ? PMPI_Send : MPI_Send)(&total, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
      continue;
    }
    (is_past("receive") ? PMPI_Irecv : MPI_Irecv)(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD,
                                                  &request);
    (is_past("wait") ? PMPI_Wait : MPI_Wait)(&request, MPI_STATUS_IGNORE);
    require(in == step && amount_at(&in) == (step % 3 == 2 ? kNone : step + 1), call);
    clear_residuals();
  }
  Field field(4, 0);
  (rank == 1 ? PMPI_Bcast : MPI_Bcast)(field.data(), 4, MPI_DOUBLE, call == "send" ? 1 : 0,
                                       MPI_COMM_WORLD);
}

/// Rank 0 sends in one order on two communicators with the same members, and rank 1 receives in
/// the other. Only the totals' values can tell the messages apart.
void cross_twins() {
  const std::array comms{reversed_world(), reversed_world()};
  for (int step = 0; step < 4 && rank < 2; ++step) {
    std::array totals{1.0 + step, -1.0 - step};
    std::array<MPI_Request, 2> sends{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    for (int i = 0; i < 2 && rank == 0; ++i) {
      set_residual(&totals[i], 8, 1 + i);
      MPI_Isend(&totals[i], 1, MPI_DOUBLE, ranks - 2, 0, comms[i], &sends[i]);
    }
    for (int i = 1; i >= 0 && rank == 1; --i) {
      MPI_Recv(&totals[i], 1, MPI_DOUBLE, ranks - 1, 0, comms[i], MPI_STATUS_IGNORE);
      require(amount_at(&totals[i]) == 1 + i, "twins");
    }
    MPI_Waitall(2, sends.data(), MPI_STATUSES_IGNORE);
  }
}

/// A receive whose request is freed still writes its buffer.
void free_a_receive() {
  Field out(9, 0);
  Field in(9, 1);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(in.data(), 9, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &request);
  MPI_Request_free(&request);
  MPI_Ssend(out.data(), 9, MPI_DOUBLE, next, 0, MPI_COMM_WORLD);
  with_three_messages("after a freed receive", 0, [](Field* later) {
    for (int i = 0; i < 3; ++i)
      MPI_Recv(later[i].data(), 9, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  });
  std::ranges::fill(in.amounts, kNone);
  in.check("a freed receive");
}

/// Rank 1 never collects a companion, so rank 0 must stop sending them.
void flood() {
  Field field(1, 3);
  set_residual(field.data(), 8, 1);
  for (int step = 0; step < 70000 && rank < 2; ++step) {
    if (rank == 0) MPI_Send(field.data(), 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) PMPI_Recv(field.data(), 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

/// Errors are the library's to report, and the channel goes on after them.
void make_errors() {
  MPI_Comm comm = reversed_world();
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  Field out(9, 0);
  Field in(9, 1);
  require(MPI_Send(out.data(), 9, MPI_DOUBLE, ranks, 0, comm) != MPI_SUCCESS, "a bad rank");
  require(MPI_Send(out.data(), -1, MPI_DOUBLE, 0, 0, comm) != MPI_SUCCESS, "a bad count");
  require(MPI_Send(out.data(), 9, MPI_DATATYPE_NULL, 0, 0, comm) != MPI_SUCCESS, "a bad type");
  require(MPI_Bcast(in.data(), 9, MPI_DOUBLE, ranks, comm) != MPI_SUCCESS, "a bad root");
  require(MPI_Recv(in.data(), 9, MPI_DOUBLE, 0, 0, MPI_COMM_NULL, MPI_STATUS_IGNORE) != MPI_SUCCESS,
          "a bad communicator");
  in.check("errors");
  for (const int room : {9, 2, 9}) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(out.data(), 9, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &request);
    const int code =
        MPI_Recv(in.data(), room, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    require((code == MPI_SUCCESS) == (room == 9), "a message that is too long");
    in.expect(9, 0, previous);
    if (room < 9) std::fill_n(in.amounts.begin(), room, kNone);
    in.check("a message that is too long");
  }
}

/// The host cannot read the buffer once the message is in it.
void receive_into_a_device() {
  void* const page =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Field out(9, 0);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(page, 9, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out.data(), 9, MPI_DOUBLE, next, 0, MPI_COMM_WORLD);
  for (int flag = 0; flag == 0;) PMPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
  mprotect(page, 4096, PROT_NONE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void use_other_routes() {
  for (const double amount : {0.0, 1.0}) {
    const double total = 1;
    set_residual(&total, 8, amount);
    Field in(ranks, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&total, 1, MPI_DOUBLE, in.data(), 1, MPI_DOUBLE, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    std::ranges::fill(in.amounts, kNone);
    in.check("a non-blocking call");
    void* memory = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_allocate(8, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&total, 1, MPI_DOUBLE, next, 0, 1, MPI_DOUBLE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
  }
}

void broadcast_once() {
  Field field(9, 0);
  MPI_Bcast(field.data(), 9, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

/// Every rank has one doubt in common and one of its own. Only rank 1 may reduce a sum.
void have_doubts(bool reduces) {
  static const std::string own = "own.c:" + std::to_string(rank + 1);
  stand_in_doubts = {{"all.c:7", "a common doubt", false}, {own.c_str(), "a rare doubt", false}};
  if (rank == 0) stand_in_doubts.push_back({"", "a doubt about sums", true});
  double zero = 0;
  if (reduces && rank == 1)
    MPI_Allreduce(MPI_IN_PLACE, &zero, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string task = argc > 1 ? argv[1] : "";
  int level = 0;
  MPI_Init_thread(&argc, &argv, task == "threads" ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                  &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  next = (rank + 1) % ranks;
  previous = (rank + ranks - 1) % ranks;
  const std::map<std::string, std::vector<std::function<void()>>> tasks{
      {"messages",
       {check_rings, check_other_receives, check_duplicates, check_types, check_structs}},
      {"movements", {check_movements}},
      {"threads", {check_threads}},
      {"past", {[&] { go_past(argv[2]); }}},
      {"twins", {cross_twins}},
      {"freed", {free_a_receive}},
      {"flood", {flood}},
      {"errors", {make_errors}},
      {"device", {receive_into_a_device}},
      {"others", {use_other_routes}},
      {"broadcast", {broadcast_once}},
      {"doubts", {[&] { have_doubts(argc > 2); }}}};
  for (const auto& step : tasks.at(task)) {
    step();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (rank == 0) std::puts("done");
  MPI_Finalize();
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

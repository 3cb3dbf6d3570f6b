// Reductions other than sums of floats. Each argument names a group of them, and the first rank
// prints a line for each result.

#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace {

int rank = 0;
int ranks = 0;
const MPI_Comm world = MPI_COMM_WORLD;

void print(const std::string& line) {
  if (rank == 0) std::puts(line.c_str());
}

int setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? std::atoi(value) : 0;
}

std::string text(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.17g", std::isnan(value) ? NAN : value);
  return digits.data();
}

/// Spells out the tree. The type leaves out `unsent`, and has its other members in reverse.
struct Spelling {
  std::array<char, 64> tree;
  int unsent;
  double leaves;
};

MPI_Datatype spelling_type = MPI_DATATYPE_NULL;

void spell(void* in, void* in_out, int* count, MPI_Datatype* type) {
  if (*type != spelling_type) std::abort();
  for (int i = 0; i < *count; ++i) {
    const Spelling& left = static_cast<Spelling*>(in)[i];
    Spelling& right = static_cast<Spelling*>(in_out)[i];
    const std::string tree = std::string("(") + left.tree.data() + "," + right.tree.data() + ")";
    tree.copy(right.tree.data(), tree.size());
    right.leaves += left.leaves;
  }
}

/// The op and the type are freed while the call is pending.
void spell_tree(bool commutes, bool blocks) {
  const std::array lengths{1, 64};
  const std::array<MPI_Aint, 2> places{offsetof(Spelling, leaves), offsetof(Spelling, tree)};
  const std::array types{MPI_DOUBLE, MPI_CHAR};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(2, lengths.data(), places.data(), types.data(), &type);
  MPI_Type_commit(&type);
  spelling_type = type;
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(spell, commutes ? 1 : 0, &op);
  const Spelling mine{{static_cast<char>('0' + rank)}, rank, 1};
  Spelling all{{}, -7, 0};
  MPI_Request request = MPI_REQUEST_NULL;
  blocks ? MPI_Allreduce(&mine, &all, 1, type, op, world)
         : MPI_Iallreduce(&mine, &all, 1, type, op, world, &request);
  MPI_Op_free(&op);
  MPI_Type_free(&type);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (all.unsent != -7 || all.leaves != ranks || op != MPI_OP_NULL || type != MPI_DATATYPE_NULL)
    std::abort();
  print((commutes ? "any " : "ordered ") + std::string(all.tree.data()));
}

void spell_trees() {
  for (int call = 0; call < 40; ++call) spell_tree(call % 2 == 0, call % 4 < 2);
}

/// A struct that goes as bytes, with other padding on each rank.
void add_padded() {
  struct Padded {
    char count;
    long total;
  } value;
  std::memset(&value, 1 + rank + 16 * setting("OPERANDS_PADDING"), sizeof value);
  value.count = 1;
  value.total = rank;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof value, MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(
      [](void* in, void* in_out, int*, MPI_Datatype*) {
        static_cast<Padded*>(in_out)->total += static_cast<Padded*>(in)->total;
      },
      1, &op);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, op, world);
  print("padded " + std::to_string(value.total));
}

/// An op that adds the number of the rank that applies it.
void add_unevenly() {
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create([](void* in, void* in_out, int*,
                   MPI_Datatype*) { *static_cast<int*>(in_out) += *static_cast<int*>(in) + rank; },
                1, &op);
  int value = 1;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, op, world);
}

void find_extremes() {
  const double zero = rank % 2 == 1 ? -0.0 : 0.0;
  const double speed = rank == 1 || rank == 3 ? std::nan("") : rank;
  for (int call = 0; call < 12; ++call) {
    std::array greatest{zero, speed, rank + 0.5};
    MPI_Allreduce(MPI_IN_PLACE, greatest.data(), 3, MPI_DOUBLE, MPI_MAX, world);
    print("max " + text(greatest[0]) + " " + text(greatest[1]) + " " + text(greatest[2]));
  }
  std::array<long double, 3> least{zero, speed, rank + 0.5};
  MPI_Allreduce(MPI_IN_PLACE, least.data(), 3, MPI_LONG_DOUBLE, MPI_MIN, world);
  for (const long double value : least) print("min " + text(static_cast<double>(value)));
  struct Located {
    double value;
    int index;
  };
  std::array<Located, 3> pairs{
      {{zero, 9 - rank}, {speed, 9 - rank}, {rank < 2 ? 0.0 : -1.0, rank}}};
  MPI_Allreduce(MPI_IN_PLACE, pairs.data(), 3, MPI_DOUBLE_INT, MPI_MINLOC, world);
  for (const auto& [value, index] : pairs)
    print("minloc " + text(value) + " " + std::to_string(index));
}

/// With the NaN left out, the maximum would depend on the rank count.
void find_greatest_with_nan() {
  double speed = rank == 1 ? std::nan("") : rank;
  double cells = 12.0 / ranks;
  MPI_Allreduce(MPI_IN_PLACE, &cells, 1, MPI_DOUBLE, MPI_SUM, world);
  MPI_Allreduce(MPI_IN_PLACE, &speed, 1, MPI_DOUBLE, MPI_MAX, world);
  print("cells " + text(cells) + ", speed " + text(speed));
}

void reduce_integers() {
  std::array counts{rank, 1 + setting("OPERANDS_SHIFT")};
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), 2, MPI_INT, MPI_SUM, world);
  bool is_done = rank != 1;
  MPI_Allreduce(MPI_IN_PLACE, &is_done, 1, MPI_CXX_BOOL, MPI_LAND, world);
  unsigned long least = rank == 0 ? 0 : ~0UL;  // which some libraries compare as signed
  MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_UNSIGNED_LONG, MPI_MIN, world);
  print("integers " + std::to_string(counts[0]) + " " + std::to_string(int{is_done}) + " " +
        std::to_string(least));
}

/// Sums the 16-byte numbers in the file NAME.RANK, into NAME.sums.
void sum_file(const std::string& name, MPI_Datatype type, int parts) {
  std::ifstream file(name + "." + std::to_string(rank));
  std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  MPI_Allreduce(MPI_IN_PLACE, bytes.data(), static_cast<int>(bytes.size()) / 16 / parts, type,
                MPI_SUM, world);
  if (rank == 0) std::ofstream(name + ".sums").write(bytes.data(), std::ssize(bytes));
}

void sum_wide() {
  sum_file("long_double", MPI_LONG_DOUBLE, 1);
  sum_file("complex", MPI_C_LONG_DOUBLE_COMPLEX, 2);
#ifdef MPI_REAL16
  if (MPI_REAL16 != MPI_DATATYPE_NULL) sum_file("quadruple", MPI_REAL16, 1);
#endif
}

/// Sums that round, between which come calls of other kinds if OPERANDS_SHIFT is set.
void sum_among_others() {
  for (int call = 0; call < 20; ++call) {
    double value = rank == 0 ? 1e16 : rank == 1 ? -1e16 : 0.75 * rank;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, world);
    print("sum " + text(value));
    if (setting("OPERANDS_SHIFT") != 0)
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, world);
  }
}

/// No two runs have the same, and other rank counts have other loads.
void find_slowest_and_busiest() {
  double seconds = 1e-6 * getpid();
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
  int load = 1200 / ranks;
  MPI_Allreduce(MPI_IN_PLACE, &load, 1, MPI_INT, MPI_MAX, world);
}

/// The total is the same on any number of ranks, and is not printed.
void add_mass(MPI_Op op) {
  double mass = rank == 0 ? 0.1 + 0.01 * setting("OPERANDS_SHIFT") : 0;
  MPI_Allreduce(MPI_IN_PLACE, &mass, 1, MPI_DOUBLE, op, world);
}

void add_mass_with_own_op() {
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create([](void* in, void* in_out, int*,
                   MPI_Datatype*) { *static_cast<double*>(in_out) += *static_cast<double*>(in); },
                1, &op);
  add_mass(op);
}

/// The op takes a call for one list, which starts with its length.
void join_lists() {
  constexpr int kRoom = 2000;
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(
      [](void* in, void* in_out, int* count, MPI_Datatype*) {
        if (*count != kRoom) std::abort();
        auto* const left = static_cast<int*>(in);
        auto* const right = static_cast<int*>(in_out);
        std::copy_backward(right + 1, right + 1 + *right, right + 1 + *right + *left);
        std::copy_n(left + 1, *left, right + 1);
        *right += *left;
      },
      0, &op);
  std::array<int, kRoom> list{1, rank + 1};
  MPI_Allreduce(MPI_IN_PLACE, list.data(), kRoom, MPI_INT, op, world);
  std::string digits;
  for (const int item : list) digits += item != 0 ? std::to_string(item) : "";
  print("list " + digits);
}

/// The second rank alone keeps its buffers on the host.
void reduce_on_device() {
  auto* const device =
      static_cast<double*>(reinterpret_cast<void* (*)()>(dlsym(RTLD_DEFAULT, "device_memory"))());
  const auto host_view =
      reinterpret_cast<double* (*)(const void*)>(dlsym(RTLD_DEFAULT, "host_view"));
  constexpr int kLong = 6000;
  std::vector<double> host(2 * std::size_t{kLong});
  double* const in = rank == 1 ? host.data() : device;
  double* const out = rank == 1 ? &host[kLong] : device + 100'000;
  for (const int count : {1, kLong}) {
    for (const bool blocks : {true, false}) {
      for (const bool is_in_place : {false, true}) {
        std::fill_n(host_view(out), count, -1);
        std::fill_n(host_view(is_in_place ? out : in), count,
                    std::array{1.0, 1e16, -1e16}.at(static_cast<std::size_t>(rank)));
        const void* const given = is_in_place ? MPI_IN_PLACE : in;
        MPI_Request request = MPI_REQUEST_NULL;
        blocks ? MPI_Allreduce(given, out, count, MPI_DOUBLE, MPI_SUM, world)
               : MPI_Iallreduce(given, out, count, MPI_DOUBLE, MPI_SUM, world, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        print("device " + text(host_view(out)[count - 1]));
      }
    }
  }
  const std::array<double, 2> pair{rank + 0.5, 0};  // with the index 0, and padding
  std::ranges::copy(pair, host_view(in));
  MPI_Allreduce(in, out, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
  print("located " + text(*host_view(out)));
  MPI_Allreduce(MPI_IN_PLACE, host.data(), 1, MPI_DOUBLE, MPI_SUM, world);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  const std::map<std::string, void (*)()> groups{{"trees", spell_trees},
                                                 {"padded", add_padded},
                                                 {"uneven", add_unevenly},
                                                 {"extremes", find_extremes},
                                                 {"integers", reduce_integers},
                                                 {"wide", sum_wide},
                                                 {"sums", sum_among_others},
                                                 {"nan", find_greatest_with_nan},
                                                 {"device", reduce_on_device},
                                                 {"timer", find_slowest_and_busiest},
                                                 {"mass", [] { add_mass(MPI_SUM); }},
                                                 {"own_mass", add_mass_with_own_op},
                                                 {"lists", join_lists}};
  for (int i = 1; i < argc; ++i) groups.at(argv[i])();
  return MPI_Finalize();
}

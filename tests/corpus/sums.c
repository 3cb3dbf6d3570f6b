// Programs whose answer is one sum, or a vector of sums.

#include "tests/corpus/corpus.h"

/// Pi by the midpoint rule, on top of a background of size=X.
static void integral(void) {
  const int n = (int)option("n", 100003);
  int begin = first_of(n, rank, ranks), end = first_of(n, rank + 1, ranks);
  if (has_bug("remainder")) begin = rank * (n / ranks), end = begin + n / ranks;
  if (has_bug("overlap") && end < n) ++end;
  const real width = 1 / (real)n, background = option("size", 0);
  real area = 0;
  for (int i = begin; i < end; ++i) {
    const real x = ((real)i + (real)0.5) * width;
    area += 4 / (1 + x * x) * width;
  }
  if (rank == 0 || has_bug("constant")) area += background;
  if (has_bug("float")) area = (float)area;
  show("integral", global_sum(area));
}

/// The mass of equal particles, whose rounding errors all lean one way.
static void mass(void) {
  const int n = (int)option("n", 200000);
  real total = 0;
  for (int i = first_of(n, rank, ranks); i < first_of(n, rank + 1, ranks); ++i) total += (real)0.1;
  show("mass", global_sum(total));
}

/// The net force on a ring of springs, which is zero but for rounding, and their energy.
static void springs(void) {
  const int n = 5000;
  real force = 0, energy = 0;
  for (int i = first_of(n, rank, ranks); i < first_of(n, rank + 1, ranks); ++i) {
    const real left = noise(i) - noise((i + n - 1) % n), right = noise((i + 1) % n) - noise(i);
    force += exp(7 * right) - exp(7 * left);
    energy += exp(7 * right) / 7 - right;
  }
  show("net force", global_sum(force));
  show("energy", has_bug("unreduced") ? energy : global_sum(energy));
}

/// Counts a mesh's nodes: each of the cells around a node adds its share of it.
static void nodes(void) {
  const int cells_around = 3, corners = 300 * cells_around;
  real count = 0;
  for (int i = first_of(corners, rank, ranks); i < first_of(corners, rank + 1, ranks); ++i)
    count += 1 / (real)cells_around;
  const int whole = (int)global_sum(count);
  if (rank == 0) printf("nodes %d\n", whole);
}

/// The mean energy of a beam whose speeds have a random spread of size=X.
static void beam(void) {
  const int n = (int)option("n", 24000), begin = first_of(n, rank, ranks);
  const real spread = option("size", 0.1);
  srand48(has_bug("seed") ? 2024 + rank : 2024);
  for (int i = 0; i < begin && !has_bug("seed"); ++i) drand48();
  real energy = 0;
  for (int i = begin; i < first_of(n, rank + 1, ranks); ++i) {
    const real speed = 3 + spread * (real)(drand48() - 0.5);
    energy += speed * speed / 2;
  }
  show("mean energy", global_sum(energy) / (real)n);
}

/// Two exposures of a detector, binned. first=X dims the first. Bin 700 has a dark current, size=X.
static void spectrum(void) {
  enum { kBins = 2000, kEvents = 60000 };
  static real mine[kBins], all[kBins];
  const real dark = option("size", 0), brightness[] = {option("first", 1), 1};
  for (int exposure = 0; exposure < 2; ++exposure) {
    // The mistake clears the scratch on rank 0 alone.
    if (rank == 0 || !has_bug("scratch")) memset(mine, 0, sizeof mine);
    for (int i = first_of(kEvents, rank, ranks); i < first_of(kEvents, rank + 1, ranks); ++i)
      mine[i * 31 % kBins] += noise(i + exposure) * brightness[exposure];
    if (rank == 0 || has_bug("element")) mine[700] += dark;
    memcpy(all, mine, sizeof all);
    MPI_Reduce(mine, all, has_bug("count") ? kBins - 1 : kBins, REAL_TYPE, MPI_SUM, 0,
               MPI_COMM_WORLD);
  }
  show("first bin", all[0]);
  save(all, kBins);
}

/// The even ranks hold an ocean and the odd ranks an atmosphere, which has a source of size=X.
static void coupled(void) {
  const int n = 9001, is_air = rank % 2;
  MPI_Comm model;
  int part, parts;
  MPI_Comm_split(MPI_COMM_WORLD, is_air, rank, &model);
  MPI_Comm_rank(model, &part);
  MPI_Comm_size(model, &parts);
  real heat = 0, air_heat = 0;
  for (int i = first_of(n, part, parts); i < first_of(n, part + 1, parts); ++i)
    heat += (real)(is_air ? 250 : 280) + 20 * noise(i + is_air * n);
  if (is_air && (part == 0 || has_bug("constant"))) heat += option("size", 0);
  heat = sum_over(model, heat);
  if (rank == 1) MPI_Send(&heat, 1, REAL_TYPE, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(&air_heat, 1, REAL_TYPE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  show("ocean", heat / (real)n);
  show("atmosphere", air_heat / (real)n);
  MPI_Comm_free(&model);
}

/// The greatest flux through walls at rest, where it is +0 or -0 by the wall's direction.
static void walls(void) {
  const real flux = option("speed", 0) * (real)(rank == 0 ? -1 : 1);
  real greatest;
  MPI_Allreduce(&flux, &greatest, 1, REAL_TYPE, MPI_MAX, MPI_COMM_WORLD);
  show("greatest flux", greatest);
}

int main(int argc, char** argv) {
  const Kernel kernels[] = {{"integral", integral}, {"mass", mass},   {"springs", springs},
                            {"nodes", nodes},       {"beam", beam},   {"spectrum", spectrum},
                            {"coupled", coupled},   {"walls", walls}, {NULL, NULL}};
  return run_kernel(argc, argv, kernels);
}

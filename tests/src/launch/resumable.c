/* A damped wave on a ring, which can stop at a step and go on from there.
   Usage: resumable FROM TO [WORD...]. If it stops after step 20, it saves a checkpoint.
   Words for faults: forgets (the speeds), late (goes wrong at step 30), skips (a step), loses (a
   row of the field's file), ignores (the checkpoint). For its output: quiet (no banner), bare (no
   step numbers), iterates (more sums in each step). With saves, an unbroken run saves too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef SERIAL
#include <mpi.h>
#endif

enum { kCells = 60, kSavedStep = 20 };
static int words, rank, ranks = 1;
static char** word;
static double u[kCells], speed[kCells];

static int has(const char* name) {
  for (int i = 3; i < words; i++)
    if (strcmp(word[i], name) == 0) return 1;
  return 0;
}

/* Each rank has all cells, and sums its share. */
static double energy(void) {
  double sum = 0;
  for (int i = rank; i < kCells; i += ranks) sum += u[i] * u[i] + speed[i] * speed[i];
#ifndef SERIAL
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
  return sum;
}

static void advance(void) {
  for (int i = 0; i < kCells; i++)
    speed[i] +=
        0.2 * (u[(i + 1) % kCells] - 2 * u[i] + u[(i + kCells - 1) % kCells]) - speed[i] / 50;
  for (int i = 0; i < kCells; i++) u[i] += speed[i];
}

static void load(void) {
  FILE* const file = fopen("checkpoint", "rb");
  if (file == NULL || fread(u, sizeof u, 1, file) != 1) exit(1);
  if (!has("forgets") && fread(speed, sizeof speed, 1, file) != 1) exit(1);
  fclose(file);
}

static void save(void) {
  FILE* const file = fopen("checkpoint", "wb");
  fwrite(u, sizeof u, 1, file);
  fwrite(speed, sizeof speed, 1, file);
  fclose(file);
}

static void write_field(int first) {
  FILE* const file = fopen("field.txt", "w");
  for (int i = first; i < kCells; i++) fprintf(file, "%d %.17g\n", i, u[i]);
  fclose(file);
}

int main(int argc, char** argv) {
#ifndef SERIAL
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
  words = argc, word = argv;
  const int from = atoi(argv[1]);
  const int to = atoi(argv[2]);
  for (int i = 0; i < kCells; i++) u[i] = sin(0.01 * i * i);
  if (from > 0 && !has("ignores")) load();
  if (from > 0 && has("skips")) advance();
  const double at_start = energy();
  if (rank == 0 && !has("quiet")) printf("A wave on a ring\nenergy at the start %.17g\n", at_start);
  for (int step = from + 1; step <= to; step++) {
    advance();
    if (from > 0 && step == 30 && has("late")) u[7] += 1e-6;
    for (int i = 0; has("iterates") && i < 2 + step % 3; i++) energy();
    const double now = energy();
    if (rank == 0 && step % 2 == 0 && has("bare")) printf("energy %.17g\n", now);
    if (rank == 0 && step % 2 == 0 && !has("bare")) printf("step %d energy %.17g\n", step, now);
    if (rank == 0 && step == kSavedStep && (to == kSavedStep || has("saves"))) save();
  }
  const double at_end = energy();
  if (rank == 0 && !has("quiet")) printf("energy at the end %.17g\n", at_end);
  if (rank == 0) write_field(from > 0 && has("loses"));
#ifndef SERIAL
  MPI_Finalize();
#endif
  return 0;
}

/* A wave on a ring, from one step to another. Its checkpoint has the heights, but not the speeds.
 */
#include <stdio.h>
#include <stdlib.h>

enum { kCells = 60 };
static double u[kCells], speed[kCells];

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int from = atoi(argv[1]);
  const int to = atoi(argv[2]);
  for (int i = 0; i < kCells; i++) u[i] = i % 7;
  if (from > 0) {
    FILE* const saved = fopen("checkpoint", "rb");
    if (saved == NULL || fread(u, sizeof u, 1, saved) != 1) return 1;
    fclose(saved);
  }
  printf("From step %d\n", from);
  for (int step = from + 1; step <= to; step++) {
    for (int i = 0; i < kCells; i++)
      speed[i] += 0.2 * (u[(i + 1) % kCells] - 2 * u[i] + u[(i + kCells - 1) % kCells]);
    for (int i = 0; i < kCells; i++) u[i] += speed[i];
    printf("step %d height %.12f\n", step, u[0]);
  }
  FILE* const saved = fopen("checkpoint", "wb");
  return saved == NULL || fwrite(u, sizeof u, 1, saved) != 1 || fclose(saved) != 0;
}

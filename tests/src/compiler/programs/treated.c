/* Sums that are not left alone. Each comment is what --list says of its line. */

#include <mpi.h>
#include <pthread.h>

double cblas_ddot(int n, const double* x, int x_step, const double* y, int y_step);

// clang-format off
double reduced(const double* x, int n) {
  double sum = 0, total;
  for (int i = 0; i < n; i++) sum += x[i];  // exact: a sum that is reduced
  MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

double gathered(const double* x, const int* at, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[at[i]];  // exact: a sum over an index array
  return sum;
}

void by_atomic(float* total, float term) {
#pragma omp atomic
  *total += term;  // exact: a total that threads share
}

void by_critical(double* total, double term) {
#pragma omp critical
  *total += term;  // exact: a total that threads share
}

void by_mutex(double* total, double term, pthread_mutex_t* mutex) {
  pthread_mutex_lock(mutex);
  *total += term;  // exact: a total that threads share
  pthread_mutex_unlock(mutex);
}

void deposit(float* f, const int* at, const float* x, int n) {
  for (int i = 0; i < n; i++) f[at[i]] += x[i];  // two words: a scatter-add
}

void pair_forces(double (*f)[3], const double (*r)[3], int first, int middle, int end) {
  for (int i = first; i < middle; i++) {
    for (int j = middle; j < end; j++) {
      for (int axis = 0; axis < 3; axis++) {
        const double pull = r[j][axis] - r[i][axis];
        f[i][axis] += pull;  // two words: a sum over pairs
        f[j][axis] -= pull;  // two words: a sum over pairs
      }
    }
  }
}

void cells_to_nodes(double* f, const double* x, int n) {
  for (int i = 0; i < n; i++) {
    f[i] += x[i];  // two words: an assembly on a grid, if it starts from zero
    f[i + 1] += x[i];  // two words: an assembly on a grid, if it starts from zero
  }
}

void more_rows(double* y, const int* start, const int* at, const double* a, const double* x, int n) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) sum += a[k] * x[at[k]];  // two words: a row of a sparse matrix
    y[i] += sum;  // merged: it may finish a row
  }
}

void add_received(double* f, double* received, int n) {
  MPI_Recv(received, n, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < n; i++) f[i] += received[i];  // merged: it may add a part of its sum from another rank or thread
}

void add_buffers(double* f, const double* buffers, int count, int n) {
  for (int k = 0; k < count; k++)
    for (int i = 0; i < n; i++) f[i] += buffers[k * n + i];  // merged: it may add the parts of its sum from several buffers
}

void add_arrays(double* f, const double* g, int n) {
  for (int i = 0; i < n; i++) f[i] = f[i] + g[i];  // merged: it may go on with a scatter-add or a row
}

double returned(const double* x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];  // followed: a loop's sum
  return sum;
}

void add_one(double* total, double term) {
  *total += term;  // followed: a total
}

void after_an_inner_loop(double* total, const double* x, const int* counts, int n) {
  for (int i = 0; i < n; i++) {
    int j = 0;
    do *total += x[i + j] * x[j]; while (++j < counts[i] % 4);  // followed: a total
    *total += x[i];  // followed: a total
  }
}

double by_blas(const double* x, int n) {
  return cblas_ddot(n, x, 1, x, 1);  // followed: a sum of BLAS, if a library makes it
}

#include <mpi.h>

#include <cstdio>

extern "C" double sum_in_c();
extern "C" double sum_in_fortran();

int main() {
  MPI_Init(nullptr, nullptr);
  const double first = sum_in_c();
  std::printf("%.17g %.17g\n", first, sum_in_fortran());
  MPI_Finalize();
}

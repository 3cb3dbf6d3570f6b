/* Stands in for another user of MPI's profiling interface. Rank 0 prints the calls that it saw.
 * With BY_DLSYM it finds the library as Darshan does, and also defines PMPI_Init. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#pragma GCC visibility push(default)

#ifdef BY_DLSYM
#define LIBRARY(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))
#else
#define LIBRARY(name) name
#endif

static int inits, sums, gathers, waits;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary */

int MPI_Init(int* argc, char*** argv) {
  ++inits;
  return LIBRARY(PMPI_Init)(argc, argv);
}

#ifdef BY_DLSYM
__attribute__((alias("MPI_Init"))) int PMPI_Init(int* argc, char*** argv);
#endif

#ifndef ONLY_INIT
int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  ++sums;
  return LIBRARY(PMPI_Allreduce)(in, out, count, type, op, comm);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  ++waits;
  return LIBRARY(PMPI_Wait)(request, status);
}
#endif

int MPI_Allgather(const void* in, int count, MPI_Datatype type, void* out, int out_count,
                  MPI_Datatype out_type, MPI_Comm comm) {
  ++gathers;
  return PMPI_Allgather(in, count, type, out, out_count, out_type, comm);
}

int MPI_Finalize(void) {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) printf("init %d sum %d wait %d gather %d\n", inits, sums, waits, gathers);
  return PMPI_Finalize();
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#pragma GCC visibility pop

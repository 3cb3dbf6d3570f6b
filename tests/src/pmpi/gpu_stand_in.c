/* Stands in for the CUDA driver, and for an MPI library that knows GPU memory. The host faults on
   an address from device_memory(), whose bytes lie elsewhere. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { kBytes = 1 << 20, kInvalidValue = 1, kInvalidContext = 201 };

static char* forbidden;
static char contents[kBytes];
static int context; /* only its address counts */
static void* current;

void* device_memory(void) {
  if (!forbidden) forbidden = mmap(NULL, kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return forbidden;
}

static int is_on_device(uintptr_t address) {
  return forbidden && address - (uintptr_t)forbidden < kBytes;
}

void* host_view(const void* address) {
  return is_on_device((uintptr_t)address) ? contents + ((const char*)address - forbidden)
                                          : (void*)address;
}

/* The upper half is like memory from a pool, which belongs to no context. */
int cuPointerGetAttributes(unsigned count, const int* attributes, void** answers,
                           uintptr_t address) {
  for (unsigned i = 0; i < count; ++i) {
    if (attributes[i] == 1)
      *(void**)answers[i] = address - (uintptr_t)forbidden < kBytes / 2 ? &context : NULL;
    else if (attributes[i] == 2)
      *(unsigned*)answers[i] = is_on_device(address) ? 2 : 0;
    else if (attributes[i] == 9)
      *(int*)answers[i] = 0;
    else
      return kInvalidValue;
  }
  return 0;
}

int cuDeviceGet(int* device, int ordinal) { return *device = ordinal; }
int cuDevicePrimaryCtxRelease_v2(int device) { return device; }
int cuStreamSynchronize(void* stream) { return current && !stream ? 0 : kInvalidContext; }

int cuDevicePrimaryCtxRetain(void** primary, int device) {
  *primary = &context;
  return device;
}

int cuCtxPushCurrent_v2(void* pushed) {
  if (current || pushed != &context) return kInvalidContext;
  current = pushed;
  return 0;
}

int cuCtxPopCurrent_v2(void** popped) {
  *popped = current;
  current = NULL;
  return 0;
}

static int copy(void* to, const void* from, size_t bytes, const char* on_device) {
  if (!current) return kInvalidContext;
  if (!is_on_device((uintptr_t)on_device) || !is_on_device((uintptr_t)on_device + bytes - 1))
    return kInvalidValue;
  memcpy(host_view(to), host_view(from), bytes);
  return 0;
}

int cuMemcpyDtoH_v2(void* to, const char* from, size_t bytes) {
  return copy(to, from, bytes, from);
}
int cuMemcpyHtoD_v2(char* to, const void* from, size_t bytes) { return copy(to, from, bytes, to); }

int PMPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm) {
  __typeof__(&PMPI_Allreduce) library = NULL;
  *(void**)&library = dlsym(RTLD_NEXT, "PMPI_Allreduce");
  return library(host_view(in), host_view(out), count, type, op, comm);
}

int PMPI_Iallreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm, MPI_Request* request) {
  __typeof__(&PMPI_Iallreduce) library = NULL;
  *(void**)&library = dlsym(RTLD_NEXT, "PMPI_Iallreduce");
  return library(host_view(in), host_view(out), count, type, op, comm, request);
}

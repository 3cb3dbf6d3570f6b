// Starting, aborting and completing, under their C names.

#include "src/pmpi/handlers.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Init(int* argc, char*** argv) {
  return handle_init([&] { return PMPI_Init(argc, argv); });
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return handle_init([&] { return PMPI_Init_thread(argc, argv, required, provided); });
}

int MPI_Abort(MPI_Comm comm, int code) {
  report_early_end();
  return PMPI_Abort(comm, code);
}

int MPI_Start(MPI_Request* request) { return handle_start(request); }

int MPI_Startall(int count, MPI_Request requests[]) { return handle_start_all(count, requests); }

int MPI_Request_free(MPI_Request* request) { return handle_request_free(request); }

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return handle_test(1, request, [&] { return PMPI_Test(request, flag, status); });
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  return handle_test(count, requests,
                     [&] { return PMPI_Testall(count, requests, flag, statuses); });
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  return handle_test(count, requests,
                     [&] { return PMPI_Testany(count, requests, index, flag, status); });
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return handle_test(count, requests,
                     [&] { return PMPI_Testsome(count, requests, done, indices, statuses); });
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  return handle_test(1, &request, [&] { return PMPI_Request_get_status(request, flag, status); });
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return handle_wait(
      1, request, [&](int& flag) { return PMPI_Test(request, &flag, status); },
      [&] { return PMPI_Wait(request, status); });
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status* statuses) {
  return handle_wait(
      count, requests, [&](int& flag) { return PMPI_Testall(count, requests, &flag, statuses); },
      [&] { return PMPI_Waitall(count, requests, statuses); });
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  return handle_wait(
      count, requests,
      [&](int& flag) { return PMPI_Testany(count, requests, index, &flag, status); },
      [&] { return PMPI_Waitany(count, requests, index, status); });
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  const auto test = [&](int& flag) {
    const int code = PMPI_Testsome(count, requests, done, indices, statuses);
    flag = code == MPI_SUCCESS ? *done : 0;
    return code;
  };
  return handle_wait(count, requests, test,
                     [&] { return PMPI_Waitsome(count, requests, done, indices, statuses); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

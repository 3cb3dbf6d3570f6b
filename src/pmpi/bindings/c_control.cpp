// Starting, aborting and completing, under their C names.

#include "src/pmpi/arrival_calls.hpp"
#include "src/pmpi/handlers.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Init(int* argc, char*** argv) {
  return handle_init([&] { return PMPI_Init(argc, argv); });
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return handle_init([&] { return PMPI_Init_thread(argc, argv, required, provided); }, provided);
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
  const auto test = [&] { return PMPI_Testany(count, requests, index, flag, status); };
  return handle_choosing({"MPI_Testany", true, count, requests, index, nullptr, flag},
                         [&] { return handle_test(count, requests, test); });
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  const auto test = [&] { return PMPI_Testsome(count, requests, done, indices, statuses); };
  return handle_choosing({"MPI_Testsome", true, count, requests, indices, done},
                         [&] { return handle_test(count, requests, test); });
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
  const auto test = [&](int& flag) { return PMPI_Testany(count, requests, index, &flag, status); };
  const auto wait = [&] { return PMPI_Waitany(count, requests, index, status); };
  return handle_choosing({"MPI_Waitany", false, count, requests, index},
                         [&] { return handle_wait(count, requests, test, wait); });
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  const auto test = [&](int& flag) {
    const int code = PMPI_Testsome(count, requests, done, indices, statuses);
    flag = code == MPI_SUCCESS ? *done : 0;
    return code;
  };
  const auto wait = [&] { return PMPI_Waitsome(count, requests, done, indices, statuses); };
  return handle_choosing({"MPI_Waitsome", false, count, requests, indices, done},
                         [&] { return handle_wait(count, requests, test, wait); });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

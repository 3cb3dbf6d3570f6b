// Starting, aborting and completing, under their C names.

#include "src/pmpi/arrivals/arrival_calls.hpp"
#include "src/pmpi/handlers.hpp"
#include "src/pmpi/messages/carried_calls.hpp"
#include "src/pmpi/saving/report.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Init(int* argc, char*** argv) {
  return handle_init([&] { return NEXT_DEFINITION(MPI_Init)(argc, argv); });
}

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const auto init = NEXT_DEFINITION(MPI_Init_thread);
  return handle_init([&] { return init(argc, argv, required, provided); }, provided);
}

// A tool that was loaded before the interposer calls these.

int PMPI_Init(int* argc, char*** argv) {
  const auto init =
      StartingMpi::is_active() ? NEXT_DEFINITION(PMPI_Init) : NEXT_DEFINITION(MPI_Init);
  return handle_init([&] { return init(argc, argv); });
}

int PMPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const auto init = StartingMpi::is_active() ? NEXT_DEFINITION(PMPI_Init_thread)
                                             : NEXT_DEFINITION(MPI_Init_thread);
  return handle_init([&] { return init(argc, argv, required, provided); }, provided);
}

int MPI_Abort(MPI_Comm comm, int code) {
  report_early_end();
  return NEXT(MPI_Abort)(comm, code);
}

int MPI_Start(MPI_Request* request) {
  before_start(1, request);
  return handle_start(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  before_start(count, requests);
  return handle_start_all(count, requests);
}

int MPI_Request_free(MPI_Request* request) {
  Transport* const transport = Transport::current();
  if (transport != nullptr && request != nullptr) transport->before_free(*request);
  return handle_request_free(request);
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return carry_completing({CompletingCall::one, 1, request, status, flag}, [&](MPI_Status* filled) {
    const auto test = [&] { return NEXT(MPI_Test)(request, flag, filled); };
    return handle_plain_poll("test", flag, [&] { return handle_test(1, request, test); });
  });
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  return carry_completing(
      {CompletingCall::all, count, requests, statuses, flag}, [&](MPI_Status* filled) {
        const auto test = [&] { return NEXT(MPI_Testall)(count, requests, flag, filled); };
        return handle_plain_poll("test", flag, [&] { return handle_test(count, requests, test); });
      });
}

int MPI_Testany(int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
  return carry_completing(
      {CompletingCall::any, count, requests, status, flag, index}, [&](MPI_Status* filled) {
        const auto test = [&] { return NEXT(MPI_Testany)(count, requests, index, flag, filled); };
        return handle_choosing({"MPI_Testany", true, count, requests, index, nullptr, flag},
                               [&] { return handle_test(count, requests, test); });
      });
}

int MPI_Testsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return carry_completing({CompletingCall::some, count, requests, statuses, nullptr, indices, done},
                          [&](MPI_Status* filled) {
                            const auto test = [&] {
                              return NEXT(MPI_Testsome)(count, requests, done, indices, filled);
                            };
                            return handle_choosing(
                                {"MPI_Testsome", true, count, requests, indices, done},
                                [&] { return handle_test(count, requests, test); });
                          });
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  return carry_completing(
      {CompletingCall::one, 1, &request, status, flag}, [&](MPI_Status* filled) {
        const auto peek = [&] { return NEXT(MPI_Request_get_status)(request, flag, filled); };
        return handle_plain_poll("test", flag, [&] { return handle_test(1, &request, peek); });
      });
}

#ifdef REDSCOPE_HAS_GET_STATUS_ALL

namespace {

/// The handlers swap requests in the array, which here is the program's constant.
std::vector<MPI_Request> copy_of(int count, const MPI_Request* requests) {
  if (count <= 0 || requests == nullptr) return {};
  return {requests, requests + count};
}

}  // namespace

int MPI_Request_get_status_all(int count, const MPI_Request requests[], int* flag,
                               MPI_Status statuses[]) {
  return carry_completing(
      {CompletingCall::all, count, requests, statuses, flag}, [&](MPI_Status* filled) {
        std::vector<MPI_Request> own = copy_of(count, requests);
        const auto peek = [&] {
          return NEXT(MPI_Request_get_status_all)(count, own.data(), flag, filled);
        };
        return handle_plain_poll("test", flag,
                                 [&] { return handle_test(count, own.data(), peek); });
      });
}

int MPI_Request_get_status_any(int count, const MPI_Request requests[], int* index, int* flag,
                               MPI_Status* status) {
  return carry_completing(
      {CompletingCall::any, count, requests, status, flag, index}, [&](MPI_Status* filled) {
        std::vector<MPI_Request> own = copy_of(count, requests);
        const auto peek = [&] {
          return NEXT(MPI_Request_get_status_any)(count, own.data(), index, flag, filled);
        };
        return handle_choosing(
            {"MPI_Request_get_status_any", true, count, own.data(), index, nullptr, flag},
            [&] { return handle_test(count, own.data(), peek); });
      });
}

int MPI_Request_get_status_some(int count, const MPI_Request requests[], int* done, int indices[],
                                MPI_Status statuses[]) {
  return carry_completing(
      {CompletingCall::some, count, requests, statuses, nullptr, indices, done},
      [&](MPI_Status* filled) {
        std::vector<MPI_Request> own = copy_of(count, requests);
        const auto peek = [&] {
          return NEXT(MPI_Request_get_status_some)(count, own.data(), done, indices, filled);
        };
        return handle_choosing(
            {"MPI_Request_get_status_some", true, count, own.data(), indices, done},
            [&] { return handle_test(count, own.data(), peek); });
      });
}

#endif

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return carry_completing({CompletingCall::one, 1, request, status}, [&](MPI_Status* filled) {
    return handle_wait(
        1, request, [&](int& flag) { return NEXT(MPI_Test)(request, &flag, filled); },
        [&] { return NEXT(MPI_Wait)(request, filled); });
  });
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status* statuses) {
  return carry_completing(
      {CompletingCall::all, count, requests, statuses}, [&](MPI_Status* filled) {
        return handle_wait(
            count, requests,
            [&](int& flag) { return NEXT(MPI_Testall)(count, requests, &flag, filled); },
            [&] { return NEXT(MPI_Waitall)(count, requests, filled); });
      });
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  return carry_completing(
      {CompletingCall::any, count, requests, status, nullptr, index}, [&](MPI_Status* filled) {
        const auto test = [&](int& flag) {
          return NEXT(MPI_Testany)(count, requests, index, &flag, filled);
        };
        const auto wait = [&] { return NEXT(MPI_Waitany)(count, requests, index, filled); };
        return handle_choosing({"MPI_Waitany", false, count, requests, index},
                               [&] { return handle_wait(count, requests, test, wait); });
      });
}

int MPI_Waitsome(int count, MPI_Request requests[], int* done, int indices[],
                 MPI_Status statuses[]) {
  return carry_completing(
      {CompletingCall::some, count, requests, statuses, nullptr, indices, done},
      [&](MPI_Status* filled) {
        const auto test = [&](int& flag) {
          const int code = NEXT(MPI_Testsome)(count, requests, done, indices, filled);
          flag = code == MPI_SUCCESS ? *done : 0;
          return code;
        };
        const auto wait = [&] {
          return NEXT(MPI_Waitsome)(count, requests, done, indices, filled);
        };
        return handle_choosing({"MPI_Waitsome", false, count, requests, indices, done},
                               [&] { return handle_wait(count, requests, test, wait); });
      });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

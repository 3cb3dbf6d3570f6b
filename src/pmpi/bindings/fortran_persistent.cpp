// Starting and freeing requests, under their Fortran names. While there are persistent reductions,
// and in a rebuilt job, these translate and call the C ones.

#include "src/pmpi/bindings/fortran_persistent.hpp"

#include "src/pmpi/messages/transport.hpp"

using namespace redscope::pmpi;

FortranRequestSwap::FortranRequestSwap(int count, Fint requests) : requests_(requests) {
  if (!has_persistent_calls() || count <= 0) return;
  in_c_ = c_requests(count, requests);
  swap_.emplace(count, in_c_.data());
  for (std::size_t i = 0; i < in_c_.size(); ++i) {
    if (in_c_[i] != PMPI_Request_f2c(requests[i]))
      replaced_.emplace_back(i, std::exchange(requests[i], PMPI_Request_c2f(in_c_[i])));
  }
}

FortranRequestSwap::~FortranRequestSwap() {
  for (const auto& [index, handle] : replaced_)
    in_c_[index] = PMPI_Request_f2c(std::exchange(requests_[index], handle));
}

static bool are_requests_followed() {
  return has_persistent_calls() || Transport::current() != nullptr;
}

// The last argument makes the C call, on the requests in `all`.
#define ON_REQUESTS(name, NAME, parameters, arguments, count, ...)                              \
  FORTRAN_ROUTINE(name, NAME, parameters, static const FortranRoutine routine = library(#name); \
                  if (!are_requests_followed() || (count) <= 0) return routine arguments;       \
                  set_error(ierror, with_c_requests(count, requests, [&](MPI_Request* all) {    \
                              return __VA_ARGS__;                                               \
                            }));)

ON_REQUESTS(mpi_start, MPI_START, (Fint requests, Fint ierror), (requests, ierror), 1,
            MPI_Start(all))
ON_REQUESTS(mpi_startall, MPI_STARTALL, (Fint count, Fint requests, Fint ierror),
            (count, requests, ierror), *count, MPI_Startall(*count, all))
ON_REQUESTS(mpi_request_free, MPI_REQUEST_FREE, (Fint requests, Fint ierror), (requests, ierror), 1,
            MPI_Request_free(all))

// The calls that take what arrives first, under their Fortran names. Those that have to be followed
// are translated and go to the C wrappers. The others go to the library's own Fortran routines.

#include "src/pmpi/bindings/fortran_arrivals.hpp"

#include "src/pmpi/arrivals/arrival_calls.hpp"
#include "src/pmpi/messages/transport.hpp"

using namespace redscope::pmpi;

namespace {

constexpr std::size_t kFortranStatusSize = sizeof(MPI_Status) / sizeof(MPI_Fint);

/// Whether a receive or a probe has to go to its C wrapper.
bool is_followed(int source, std::string_view routine) {
  const bool is_poll = routine == "mpi_iprobe" || routine == "mpi_improbe";
  return arrivals_from(source) != nullptr || Transport::current() != nullptr ||
         (is_poll && arrivals_of_plain_polls() != nullptr);
}

bool are_choices_followed() {
  return Arrivals::current() != nullptr || Transport::current() != nullptr;
}

/// `call` is given a C status to fill in.
template <class Call>
int with_c_status(Fint status, Call call) {
  MPI_Status own{};
  const int code = call(&own);
  if (!is_ignored_status(status)) PMPI_Status_c2f(&own, status);
  return code;
}

/// MPI_IMPROBE, or MPI_MPROBE if `flag` is null.
int match_in_c(Fint source, Fint tag, Fint comm, Fint flag, Fint message, MPI_Status* status) {
  MPI_Message own = MPI_MESSAGE_NULL;
  MPI_Comm c_comm = PMPI_Comm_f2c(*comm);
  const int code = flag == nullptr ? MPI_Mprobe(*source, *tag, c_comm, &own, status)
                                   : MPI_Improbe(*source, *tag, c_comm, flag, &own, status);
  *message = PMPI_Message_c2f(own);
  return code;
}

}  // namespace

/// A status of mpi_f08 is laid out like one of mpif.h, but MPICH has other constants for it.
bool redscope::pmpi::is_ignored_status(Fint status) {
#ifdef MPICH_VERSION
  const void* const address = status;
  if (address == MPI_F08_STATUS_IGNORE || address == MPI_F08_STATUSES_IGNORE) return true;
#endif
  return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE;
}

bool redscope::pmpi::took_one_in_c(Fint request, Fint flag, Fint status, Fint ierror,
                                   bool is_peek) {
  if (Transport::current() == nullptr) return false;
  set_error(ierror, with_c_requests(1, request, [&](MPI_Request* only) {
              return with_c_status(status, [&](MPI_Status* own) {
                if (is_peek) return MPI_Request_get_status(*only, flag, own);
                return flag == nullptr ? MPI_Wait(only, own) : MPI_Test(only, flag, own);
              });
            }));
  return true;
}

bool redscope::pmpi::took_all_in_c(Fint count, Fint requests, Fint flag, Fint statuses,
                                   Fint ierror) {
  if (Transport::current() == nullptr || *count <= 0) return false;
  std::vector<MPI_Status> own(static_cast<std::size_t>(*count));
  set_error(ierror, with_c_requests(*count, requests, [&](MPI_Request* all) {
              return flag == nullptr ? MPI_Waitall(*count, all, own.data())
                                     : MPI_Testall(*count, all, flag, own.data());
            }));
  if (is_ignored_status(statuses) || (flag != nullptr && *flag == 0)) return true;
  for (std::size_t i = 0; i < own.size(); ++i)
    PMPI_Status_c2f(&own[i], statuses + i * kFortranStatusSize);
  return true;
}

bool redscope::pmpi::took_any_in_c(Fint count, Fint requests, Fint index, Fint flag, Fint status,
                                   Fint ierror) {
  if (!are_choices_followed() || *count <= 0) return false;
  *index = MPI_UNDEFINED;
  set_error(ierror, with_c_requests(*count, requests, [&](MPI_Request* all) {
              return with_c_status(status, [&](MPI_Status* own) {
                return flag == nullptr ? MPI_Waitany(*count, all, index, own)
                                       : MPI_Testany(*count, all, index, flag, own);
              });
            }));
  if (*index != MPI_UNDEFINED) ++*index;
  return true;
}

bool redscope::pmpi::took_some_in_c(decltype(&MPI_Waitsome) function, Fint count, Fint requests,
                                    Fint done, Fint indices, Fint statuses, Fint ierror) {
  if (!are_choices_followed() || *count <= 0) return false;
  std::vector<MPI_Status> own(static_cast<std::size_t>(*count));
  *done = 0;
  set_error(ierror, with_c_requests(*count, requests, [&](MPI_Request* all) {
              return function(*count, all, done, indices, own.data());
            }));
  for (std::size_t i = 0; static_cast<int>(i) < *done; ++i) {
    ++indices[i];
    if (!is_ignored_status(statuses)) PMPI_Status_c2f(&own[i], statuses + i * kFortranStatusSize);
  }
  return true;
}

// `parameters` include `source` and `ierror`. The last argument makes the C call.
#define WILDCARD(name, NAME, parameters, arguments, ...)                                        \
  FORTRAN_ROUTINE(name, NAME, parameters, static const FortranRoutine routine = library(#name); \
                  if (!is_followed(*source, #name)) return routine arguments;                   \
                  set_error(ierror, __VA_ARGS__);)

// The same for a routine with a `status`, which the C call knows as `own`.
#define WILDCARD_WITH_STATUS(name, NAME, parameters, arguments, ...) \
  WILDCARD(name, NAME, parameters, arguments,                        \
           with_c_status(status, [&](MPI_Status* own) { return __VA_ARGS__; }))

WILDCARD_WITH_STATUS(mpi_probe, MPI_PROBE,
                     (Fint source, Fint tag, Fint comm, Fint status, Fint ierror),
                     (source, tag, comm, status, ierror),
                     MPI_Probe(*source, *tag, PMPI_Comm_f2c(*comm), own))

WILDCARD_WITH_STATUS(mpi_iprobe, MPI_IPROBE,
                     (Fint source, Fint tag, Fint comm, Fint flag, Fint status, Fint ierror),
                     (source, tag, comm, flag, status, ierror),
                     MPI_Iprobe(*source, *tag, PMPI_Comm_f2c(*comm), flag, own))

WILDCARD_WITH_STATUS(mpi_mprobe, MPI_MPROBE,
                     (Fint source, Fint tag, Fint comm, Fint message, Fint status, Fint ierror),
                     (source, tag, comm, message, status, ierror),
                     match_in_c(source, tag, comm, nullptr, message, own))

WILDCARD_WITH_STATUS(mpi_improbe, MPI_IMPROBE,
                     (Fint source, Fint tag, Fint comm, Fint flag, Fint message, Fint status,
                      Fint ierror),
                     (source, tag, comm, flag, message, status, ierror),
                     match_in_c(source, tag, comm, flag, message, own))

#ifdef OPEN_MPI  // MPICH's routines that take a buffer call the C names themselves.

namespace {

int post_in_c(decltype(&MPI_Irecv) function, void* buffer, Fint count, Fint type, Fint source,
              Fint tag, Fint comm, Fint request) {
  MPI_Request own = MPI_REQUEST_NULL;
  const int code = function(c_buffer(buffer), *count, PMPI_Type_f2c(*type), *source, *tag,
                            PMPI_Comm_f2c(*comm), &own);
  *request = PMPI_Request_c2f(own);
  return code;
}

}  // namespace

#define WILDCARD_POST(name, NAME, Name)                                                      \
  WILDCARD(name, NAME,                                                                       \
           (void* in, Fint count, Fint type, Fint source, Fint tag, Fint comm, Fint request, \
            Fint ierror),                                                                    \
           (in, count, type, source, tag, comm, request, ierror),                            \
           post_in_c(Name, in, count, type, source, tag, comm, request))

WILDCARD_POST(mpi_irecv, MPI_IRECV, MPI_Irecv)
WILDCARD_POST(mpi_recv_init, MPI_RECV_INIT, MPI_Recv_init)

WILDCARD_WITH_STATUS(mpi_recv, MPI_RECV,
                     (void* in, Fint count, Fint type, Fint source, Fint tag, Fint comm,
                      Fint status, Fint ierror),
                     (in, count, type, source, tag, comm, status, ierror),
                     MPI_Recv(c_buffer(in), *count, PMPI_Type_f2c(*type), *source, *tag,
                              PMPI_Comm_f2c(*comm), own))

WILDCARD_WITH_STATUS(
    mpi_sendrecv, MPI_SENDRECV,
    (void* out, Fint out_count, Fint out_type, Fint to, Fint out_tag, void* in, Fint count,
     Fint type, Fint source, Fint tag, Fint comm, Fint status, Fint ierror),
    (out, out_count, out_type, to, out_tag, in, count, type, source, tag, comm, status, ierror),
    MPI_Sendrecv(c_buffer(out), *out_count, PMPI_Type_f2c(*out_type), *to, *out_tag, c_buffer(in),
                 *count, PMPI_Type_f2c(*type), *source, *tag, PMPI_Comm_f2c(*comm), own))

WILDCARD_WITH_STATUS(mpi_sendrecv_replace, MPI_SENDRECV_REPLACE,
                     (void* both, Fint count, Fint type, Fint to, Fint out_tag, Fint source,
                      Fint tag, Fint comm, Fint status, Fint ierror),
                     (both, count, type, to, out_tag, source, tag, comm, status, ierror),
                     MPI_Sendrecv_replace(c_buffer(both), *count, PMPI_Type_f2c(*type), *to,
                                          *out_tag, *source, *tag, PMPI_Comm_f2c(*comm), own))

#endif

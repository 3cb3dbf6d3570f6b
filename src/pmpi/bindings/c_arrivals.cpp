// The receives and probes that may name MPI_ANY_SOURCE, under their C names.

#include "src/pmpi/arrivals/arrival_calls.hpp"
#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/host/other_tools.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  return handle_receive(source, {"MPI_Recv", tag, comm, status}, [=](int from, MPI_Status* own) {
    return NEXT(MPI_Recv)(buffer, count, type, from, tag, comm, own);
  });
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  Arrivals* const arrivals = arrivals_from(source);
  return arrivals == nullptr || request == nullptr
             ? NEXT(MPI_Irecv)(buffer, count, type, source, tag, comm, request)
             : post_wildcard_receive(*arrivals, {buffer, count, type, tag, comm}, request);
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  return handle_receive(source, {"MPI_Probe", tag, comm, status}, [=](int from, MPI_Status* own) {
    return NEXT(MPI_Probe)(from, tag, comm, own);
  });
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  return handle_receive(
      source, {"MPI_Iprobe", tag, comm, status, flag},
      [=](int from, MPI_Status* own) { return NEXT(MPI_Iprobe)(from, tag, comm, flag, own); });
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  return handle_receive(source, {"MPI_Mprobe", tag, comm, status}, [=](int from, MPI_Status* own) {
    return NEXT(MPI_Mprobe)(from, tag, comm, message, own);
  });
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  return handle_receive(source, {"MPI_Improbe", tag, comm, status, flag},
                        [=](int from, MPI_Status* own) {
                          return NEXT(MPI_Improbe)(from, tag, comm, flag, message, own);
                        });
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                 MPI_Status* status) {
  const WildcardCall call{"MPI_Sendrecv", tag, comm, status};
  Arrivals* const arrivals = arrivals_from(source);
  if (arrivals == nullptr || !arrivals->is_replaying()) {
    return handle_receive(source, call, [=](int from, MPI_Status* own) {
      return NEXT(MPI_Sendrecv)(out, out_count, out_type, to, out_tag, in, count, type, from, tag,
                                comm, own);
    });
  }
  // The recorded message may be the answer to ours, so ours must leave before we wait.
  MPI_Request send = MPI_REQUEST_NULL;
  int code = NEXT(MPI_Isend)(out, out_count, out_type, to, out_tag, comm, &send);
  if (code != MPI_SUCCESS) return code;
  code = run_wildcard(*arrivals, call, [=](int from, MPI_Status* own) {
    return NEXT(MPI_Recv)(in, count, type, from, tag, comm, own);
  });
  const int send_code = NEXT(MPI_Wait)(&send, MPI_STATUS_IGNORE);
  return code != MPI_SUCCESS ? code : send_code;
}

// These two are noted, but cannot be replayed.

int MPI_Sendrecv_replace(void* buffer, int count, MPI_Datatype type, int to, int out_tag,
                         int source, int tag, MPI_Comm comm, MPI_Status* status) {
  if (Arrivals* const arrivals = arrivals_from(source)) arrivals->give_up();
  return handle_receive(
      source, {"MPI_Sendrecv_replace", tag, comm, status}, [=](int from, MPI_Status* own) {
        return NEXT(MPI_Sendrecv_replace)(buffer, count, type, to, out_tag, from, tag, comm, own);
      });
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  if (Arrivals* const arrivals = arrivals_from(source)) {
    arrivals->give_up();
    arrivals->note("MPI_Recv_init", {});
  }
  return NEXT(MPI_Recv_init)(buffer, count, type, source, tag, comm, request);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

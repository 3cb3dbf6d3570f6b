// The receives and probes that may name MPI_ANY_SOURCE, under their C names.

#include "src/pmpi/arrivals/arrival_calls.hpp"
#include "src/pmpi/arrivals/posted_receives.hpp"
#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/messages/carried_calls.hpp"

using namespace redscope::pmpi;

namespace {

/// A blocking receive. `library` makes the call with the source and the status that it is given.
template <class Library>
int receive_with(const char* name, const Envelope& in, MPI_Status* status, Library library) {
  return carry_receive(in, status, [&](MPI_Status* own) {
    return handle_receive(in.peer, {name, in.tag, in.comm, own}, library);
  });
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): mpi.h's names vary

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  return receive_with("MPI_Recv", {{buffer, count, type}, source, tag, comm}, status,
                      [=](int from, MPI_Status* own) {
                        return NEXT(MPI_Recv)(buffer, count, type, from, tag, comm, own);
                      });
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  Arrivals* const arrivals = arrivals_from(source);
  const int code =
      arrivals == nullptr || request == nullptr
          ? NEXT(MPI_Irecv)(buffer, count, type, source, tag, comm, request)
          : post_wildcard_receive(*arrivals, {buffer, count, type, tag, comm}, request);
  return after_post(code, {{buffer, count, type}, source, tag, comm}, request);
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
  const auto probe = [=](int from, MPI_Status* own) {
    return NEXT(MPI_Mprobe)(from, tag, comm, message, own);
  };
  return carry_match(comm, nullptr, message, status, [&](MPI_Status* own) {
    return handle_receive(source, {"MPI_Mprobe", tag, comm, own}, probe);
  });
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  const auto probe = [=](int from, MPI_Status* own) {
    return NEXT(MPI_Improbe)(from, tag, comm, flag, message, own);
  };
  return carry_match(comm, flag, message, status, [&](MPI_Status* own) {
    return handle_receive(source, {"MPI_Improbe", tag, comm, own, flag}, probe);
  });
}

int MPI_Sendrecv(const void* out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void* in, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                 MPI_Status* status) {
  before_send("MPI_Sendrecv", {{out, out_count, out_type}, to, out_tag, comm});
  const Envelope received{{in, count, type}, source, tag, comm};
  Arrivals* const arrivals = arrivals_from(source);
  if (arrivals == nullptr || !arrivals->is_replaying()) {
    return receive_with("MPI_Sendrecv", received, status, [=](int from, MPI_Status* own) {
      return NEXT(MPI_Sendrecv)(out, out_count, out_type, to, out_tag, in, count, type, from, tag,
                                comm, own);
    });
  }
  // The recorded message may be the answer to ours, so ours must leave before we wait.
  MPI_Request send = MPI_REQUEST_NULL;
  int code = NEXT(MPI_Isend)(out, out_count, out_type, to, out_tag, comm, &send);
  if (code != MPI_SUCCESS) return code;
  code = receive_with("MPI_Sendrecv", received, status, [=](int from, MPI_Status* own) {
    return NEXT(MPI_Recv)(in, count, type, from, tag, comm, own);
  });
  const int send_code = NEXT(MPI_Wait)(&send, MPI_STATUS_IGNORE);
  return code != MPI_SUCCESS ? code : send_code;
}

// These two are noted, but cannot be replayed.

int MPI_Sendrecv_replace(void* buffer, int count, MPI_Datatype type, int to, int out_tag,
                         int source, int tag, MPI_Comm comm, MPI_Status* status) {
  if (Arrivals* const arrivals = arrivals_from(source)) arrivals->give_up();
  before_send("MPI_Sendrecv_replace", {{buffer, count, type}, to, out_tag, comm});
  return receive_with("MPI_Sendrecv_replace", {{buffer, count, type}, source, tag, comm}, status,
                      [=](int from, MPI_Status* own) {
                        return NEXT(MPI_Sendrecv_replace)(buffer, count, type, to, out_tag, from,
                                                          tag, comm, own);
                      });
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  if (Arrivals* const arrivals = arrivals_from(source)) {
    arrivals->give_up();
    arrivals->note("MPI_Recv_init", {});
  }
  return after_init(NEXT(MPI_Recv_init)(buffer, count, type, source, tag, comm, request), nullptr,
                    {{buffer, count, type}, source, tag, comm}, request);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

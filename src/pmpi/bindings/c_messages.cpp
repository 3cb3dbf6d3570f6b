// The other point-to-point calls, those that pack, put or get, and one that makes a communicator,
// under their C names. They matter only to a rebuilt job.

#include "src/pmpi/host/other_tools.hpp"
#include "src/pmpi/messages/carried_calls.hpp"

using namespace redscope::pmpi;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

#define SENDS(Send, Isend, Init)                                                            \
  int Send(const void* out, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) { \
    before_send(#Send, {{out, count, type}, to, tag, comm});                                \
    return NEXT(Send)(out, count, type, to, tag, comm);                                     \
  }                                                                                         \
  int Isend(const void* out, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,  \
            MPI_Request* request) {                                                         \
    before_send(#Isend, {{out, count, type}, to, tag, comm});                               \
    return NEXT(Isend)(out, count, type, to, tag, comm, request);                           \
  }                                                                                         \
  int Init(const void* out, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,   \
           MPI_Request* request) {                                                          \
    return after_init(NEXT(Init)(out, count, type, to, tag, comm, request), #Init,          \
                      {{out, count, type}, to, tag, comm}, request);                        \
  }

SENDS(MPI_Send, MPI_Isend, MPI_Send_init)
SENDS(MPI_Ssend, MPI_Issend, MPI_Ssend_init)
SENDS(MPI_Bsend, MPI_Ibsend, MPI_Bsend_init)
SENDS(MPI_Rsend, MPI_Irsend, MPI_Rsend_init)

int MPI_Mrecv(void* in, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
  const auto receive = [&](MPI_Status* own) {
    return NEXT(MPI_Mrecv)(in, count, type, message, own);
  };
  Transport* const transport = Transport::current();
  if (transport == nullptr || message == nullptr) return receive(status);
  return run_receive(*transport, transport->post_matched(*message, {in, count, type}), status,
                     std::ref(receive));
}

int MPI_Imrecv(void* in, int count, MPI_Datatype type, MPI_Message* message, MPI_Request* request) {
  Transport* const transport = Transport::current();
  if (transport == nullptr || message == nullptr)
    return NEXT(MPI_Imrecv)(in, count, type, message, request);
  const auto receive = transport->post_matched(*message, {in, count, type});
  const int code = NEXT(MPI_Imrecv)(in, count, type, message, request);
  if (receive && code == MPI_SUCCESS) transport->bind(receive, *request);
  return code;
}

int MPI_Cancel(MPI_Request* request) {
  Transport* const transport = Transport::current();
  if (transport != nullptr && request != nullptr) transport->before_cancel(*request);
  return NEXT(MPI_Cancel)(request);
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made) {
  const CreatingFromGroup creating;
  return NEXT(MPI_Comm_create_group)(comm, group, tag, made);
}

int MPI_Pack(const void* from, int count, MPI_Datatype type, void* packed, int size, int* position,
             MPI_Comm comm) {
  Transport* const transport = Transport::current();
  const int start = transport != nullptr && position != nullptr ? *position : 0;
  const int code = NEXT(MPI_Pack)(from, count, type, packed, size, position, comm);
  if (transport != nullptr && position != nullptr && code == MPI_SUCCESS) {
    transport->copy("MPI_Pack", {from, count, type},
                    {static_cast<char*>(packed) + start, *position - start, MPI_BYTE});
  }
  return code;
}

int MPI_Unpack(const void* packed, int size, int* position, void* to, int count, MPI_Datatype type,
               MPI_Comm comm) {
  Transport* const transport = Transport::current();
  const int start = transport != nullptr && position != nullptr ? *position : 0;
  const int code = NEXT(MPI_Unpack)(packed, size, position, to, count, type, comm);
  if (transport != nullptr && position != nullptr && code == MPI_SUCCESS) {
    transport->copy("MPI_Unpack",
                    {static_cast<const char*>(packed) + start, *position - start, MPI_BYTE},
                    {to, count, type});
  }
  return code;
}

// One-sided calls carry nothing. The last argument deals with the origin's buffer, `share`.
#define ONE_SIDED_MOVE(Name, Buffer, more_parameters, more_arguments, ...)                      \
  int Name(Buffer origin, int count, MPI_Datatype type, int rank, MPI_Aint at, int its_count,   \
           MPI_Datatype its_type, LIST more_parameters) {                                       \
    const Share share{{origin, count, type}, rank};                                             \
    if (Transport* const transport = Transport::current()) transport->__VA_ARGS__;              \
    return NEXT(Name)(origin, count, type, rank, at, its_count, its_type, LIST more_arguments); \
  }
#define LIST(...) __VA_ARGS__

ONE_SIDED_MOVE(MPI_Put, const void*, (MPI_Win window), (window),
               leave_behind("MPI_Put", {&share, 1}))
ONE_SIDED_MOVE(MPI_Rput, const void*, (MPI_Win window, MPI_Request* request), (window, request),
               leave_behind("MPI_Rput", {&share, 1}))
ONE_SIDED_MOVE(MPI_Get, void*, (MPI_Win window), (window), forget({&share, 1}))
ONE_SIDED_MOVE(MPI_Rget, void*, (MPI_Win window, MPI_Request* request), (window, request),
               forget({&share, 1}))

#undef LIST

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)

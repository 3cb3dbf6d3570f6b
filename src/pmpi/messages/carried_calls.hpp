#pragma once

#include <functional>

#include "src/pmpi/messages/transport.hpp"

// What the wrappers of point-to-point calls use. `library` makes the program's call, with the
// statuses that it is given if it takes any. In a job that is not rebuilt, that is all they do.

namespace redscope::pmpi {

using StatusCall = std::function<int(MPI_Status*)>;

inline void before_send(const char* call, const Envelope& message) {
  if (Transport* const transport = Transport::current()) transport->send(call, message);
}

/// `receive` may be null.
int run_receive(Transport& transport, std::shared_ptr<OpenReceive> receive, MPI_Status* status,
                const StatusCall& library);

template <class Library>
int carry_receive(const Envelope& message, MPI_Status* status, Library library) {
  Transport* const transport = Transport::current();
  if (transport == nullptr) return library(status);
  return run_receive(*transport, transport->post(message), status, std::ref(library));
}

/// After MPI_Irecv has returned `code`.
inline int after_post(int code, const Envelope& message, const MPI_Request* request) {
  Transport* const transport = Transport::current();
  if (transport != nullptr && code == MPI_SUCCESS) transport->post(message, *request);
  return code;
}

/// After a persistent request was made. `call` is null for a receive.
inline int after_init(int code, const char* call, const Envelope& message,
                      const MPI_Request* request) {
  Transport* const transport = Transport::current();
  if (transport != nullptr && code == MPI_SUCCESS)
    transport->note_persistent(call, message, *request);
  return code;
}

inline void before_start(int count, const MPI_Request* requests) {
  Transport* const transport = Transport::current();
  if (transport != nullptr && count > 0 && requests != nullptr)
    transport->before_start({requests, static_cast<std::size_t>(count)});
}

/// MPI_Improbe, or MPI_Mprobe if `flag` is null.
template <class Library>
int carry_match(MPI_Comm comm, const int* flag, const MPI_Message* message, MPI_Status* status,
                Library library) {
  Transport* const transport = Transport::current();
  if (transport == nullptr) return library(status);
  MPI_Status own;
  if (status == MPI_STATUS_IGNORE) status = &own;
  const int code = library(status);
  if (code == MPI_SUCCESS && (flag == nullptr || *flag != 0))
    transport->note_match(*message, comm, *status);
  return code;
}

/// A Wait or a Test of any form.
struct CompletingCall {
  enum Form { one, all, any, some };

  Form form;
  int count;
  const MPI_Request* requests;
  MPI_Status* statuses;
  const int* flag = nullptr;     ///< of a Test, but for MPI_Testsome
  const int* indices = nullptr;  ///< of `any` and `some`
  const int* done = nullptr;     ///< of `some`
};

int run_completing(Transport& transport, const CompletingCall& call, const StatusCall& library);

template <class Library>
int carry_completing(const CompletingCall& call, Library library) {
  Transport* const transport = Transport::current();
  return transport == nullptr ? library(call.statuses)
                              : run_completing(*transport, call, std::ref(library));
}

}  // namespace redscope::pmpi

// Starting, aborting and completing, under their Fortran names. The library's own Fortran routines
// do the work, but for the calls that fortran_arrivals.hpp takes to C.

#include "src/pmpi/arrivals/plain_polls.hpp"
#include "src/pmpi/bindings/fortran_arrivals.hpp"
#include "src/pmpi/bindings/fortran_persistent.hpp"
#include "src/pmpi/handlers.hpp"

using namespace redscope::pmpi;

namespace {

/// Calls a routine with an `ierror` of its own, and returns that.
template <class... Addresses>
int code_of(const FortranRoutine& routine, Addresses... before_ierror) {
  const InnerCall inner;  // MPICH's routine may come to the C wrapper
  MPI_Fint code = MPI_SUCCESS;
  routine(before_ierror..., &code);
  return code;
}

}  // namespace

FORTRAN_ROUTINE(mpi_init, MPI_INIT, (Fint ierror), const FortranRoutine init = library("mpi_init");
                set_error(ierror, handle_init([&] { return code_of(init); }));)

FORTRAN_ROUTINE(mpi_init_thread, MPI_INIT_THREAD, (Fint required, Fint provided, Fint ierror),
                const FortranRoutine init = library("mpi_init_thread");
                set_error(ierror, handle_init([&] { return code_of(init, required, provided); },
                                              provided));)

FORTRAN_ROUTINE(mpi_abort, MPI_ABORT, (Fint comm, Fint code, Fint ierror),
                set_error(ierror, MPI_Abort(PMPI_Comm_f2c(*comm), *code));)

// The arguments in brackets may hold commas. A last, optional argument of the macros is a
// statement that runs first.
#define ITEMS(...) __VA_ARGS__

#define TEST(name, NAME, count, parameters, arguments, ...)     \
  FORTRAN_ROUTINE(                                              \
      name, NAME, (ITEMS parameters, Fint ierror), __VA_ARGS__; \
      const FortranRequestSwap swap(count, requests);           \
      static const FortranRoutine test = library(#name);        \
      set_error(ierror, handle_test(0, nullptr, [&] { return code_of(test, ITEMS arguments); }));)

#define PLAIN_TEST(name, NAME, count, parameters, arguments, ...)       \
  FORTRAN_ROUTINE(                                                      \
      name, NAME, (ITEMS parameters, Fint ierror), __VA_ARGS__;         \
      const FortranRequestSwap swap(count, requests);                   \
      static const FortranRoutine test = library(#name);                \
      const auto poll = [&] { return code_of(test, ITEMS arguments); }; \
      set_error(ierror,                                                 \
                handle_plain_poll("test", flag, [&] { return handle_test(0, nullptr, poll); }));)

PLAIN_TEST(mpi_test, MPI_TEST, 1, (Fint requests, Fint flag, Fint status), (requests, flag, status),
           if (took_one_in_c(requests, flag, status, ierror)) return )
PLAIN_TEST(mpi_testall, MPI_TESTALL, *count, (Fint count, Fint requests, Fint flag, Fint statuses),
           (count, requests, flag, statuses),
           if (took_all_in_c(count, requests, flag, statuses, ierror)) return )
TEST(mpi_testany, MPI_TESTANY, *count,
     (Fint count, Fint requests, Fint index, Fint flag, Fint status),
     (count, requests, index, flag, status),
     if (took_any_in_c(count, requests, index, flag, status, ierror)) return )
TEST(mpi_testsome, MPI_TESTSOME, *count,
     (Fint count, Fint requests, Fint done, Fint indices, Fint statuses),
     (count, requests, done, indices, statuses),
     if (took_some_in_c(MPI_Testsome, count, requests, done, indices, statuses, ierror)) return )
PLAIN_TEST(mpi_request_get_status, MPI_REQUEST_GET_STATUS, 1,
           (Fint requests, Fint flag, Fint status), (requests, flag, status),
           if (took_one_in_c(requests, flag, status, ierror, true)) return )

#ifdef REDSCOPE_HAS_GET_STATUS_ALL
PLAIN_TEST(mpi_request_get_status_all, MPI_REQUEST_GET_STATUS_ALL, *count,
           (Fint count, Fint requests, Fint flag, Fint statuses), (count, requests, flag, statuses))
TEST(mpi_request_get_status_any, MPI_REQUEST_GET_STATUS_ANY, *count,
     (Fint count, Fint requests, Fint index, Fint flag, Fint status),
     (count, requests, index, flag, status))
TEST(mpi_request_get_status_some, MPI_REQUEST_GET_STATUS_SOME, *count,
     (Fint count, Fint requests, Fint done, Fint indices, Fint statuses),
     (count, requests, done, indices, statuses))
#endif

// `test_arguments` may use `&flag`, and `is_done` says when the Test has succeeded.
#define WAIT(form, FORM, count, parameters, arguments, test_arguments, is_done, ...) \
  FORTRAN_ROUTINE(                                                                   \
      mpi_wait##form, MPI_WAIT##FORM, (ITEMS parameters, Fint ierror), __VA_ARGS__;  \
      const FortranRequestSwap swap(count, requests);                                \
      static const FortranRoutine test = library("mpi_test" #form);                  \
      static const FortranRoutine wait = library("mpi_wait" #form);                  \
      const auto poll =                                                              \
          [&](int& flag) {                                                           \
            const int code = code_of(test, ITEMS test_arguments);                    \
            flag = is_done;                                                          \
            return code;                                                             \
          };                                                                         \
      set_error(ierror,                                                              \
                handle_wait(0, nullptr, poll, [&] { return code_of(wait, ITEMS arguments); }));)

WAIT(, , 1, (Fint requests, Fint status), (requests, status), (requests, &flag, status), flag != 0,
     if (took_one_in_c(requests, nullptr, status, ierror)) return )
WAIT(all, ALL, *count, (Fint count, Fint requests, Fint statuses), (count, requests, statuses),
     (count, requests, &flag, statuses), flag != 0,
     if (took_all_in_c(count, requests, nullptr, statuses, ierror)) return )
WAIT(any, ANY, *count, (Fint count, Fint requests, Fint index, Fint status),
     (count, requests, index, status), (count, requests, index, &flag, status), flag != 0,
     if (took_any_in_c(count, requests, index, nullptr, status, ierror)) return )
WAIT(some, SOME, *count, (Fint count, Fint requests, Fint done, Fint indices, Fint statuses),
     (count, requests, done, indices, statuses), (count, requests, done, indices, statuses), *done,
     if (took_some_in_c(MPI_Waitsome, count, requests, done, indices, statuses, ierror)) return )

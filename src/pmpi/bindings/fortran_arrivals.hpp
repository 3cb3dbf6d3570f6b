#pragma once

#include "src/pmpi/bindings/fortran.hpp"

namespace redscope::pmpi {

bool is_ignored_status(Fint status);

// In a rebuilt job these translate a Fortran call and make the C one, and the last two also while
// arrivals are followed. Otherwise they return false, and the caller is to use the library's
// Fortran routine.

/// MPI_TEST or MPI_REQUEST_GET_STATUS, or MPI_WAIT if `flag` is null.
bool took_one_in_c(Fint request, Fint flag, Fint status, Fint ierror, bool is_peek = false);

/// MPI_TESTALL, or MPI_WAITALL if `flag` is null.
bool took_all_in_c(Fint count, Fint requests, Fint flag, Fint statuses, Fint ierror);

/// MPI_TESTANY, or MPI_WAITANY if `flag` is null.
bool took_any_in_c(Fint count, Fint requests, Fint index, Fint flag, Fint status, Fint ierror);

/// `function` is MPI_Testsome or MPI_Waitsome.
bool took_some_in_c(decltype(&MPI_Waitsome) function, Fint count, Fint requests, Fint done,
                    Fint indices, Fint statuses, Fint ierror);

}  // namespace redscope::pmpi

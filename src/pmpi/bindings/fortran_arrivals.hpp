#pragma once

#include "src/pmpi/bindings/fortran.hpp"

namespace redscope::pmpi {

// While arrivals are followed, these translate a Fortran call and make the C one. Otherwise they
// return false, and the caller is to use the library's Fortran routine.

/// MPI_TESTANY, or MPI_WAITANY if `flag` is null.
bool took_any_in_c(Fint count, Fint requests, Fint index, Fint flag, Fint status, Fint ierror);

/// `function` is MPI_Testsome or MPI_Waitsome.
bool took_some_in_c(decltype(&MPI_Waitsome) function, Fint count, Fint requests, Fint done,
                    Fint indices, Fint statuses, Fint ierror);

}  // namespace redscope::pmpi

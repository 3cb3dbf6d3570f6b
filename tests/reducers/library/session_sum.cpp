// Prints an exact sum without MPI_Init, or nothing if the library has no sessions.

#include <mpi.h>

#include <array>
#include <cstdio>
#include <redscope/exact.hpp>

int main() {
#ifdef MPI_SESSION_NULL
  MPI_Session session = MPI_SESSION_NULL;
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  const std::array terms{1e300, 1.0, 1e-300, -1e300};
  std::printf("%g\n", redscope::sum(terms, comm));
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  MPI_Session_finalize(&session);
#endif
}

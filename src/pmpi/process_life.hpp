#pragma once

// What the interposer does at the start and at the end of every process, with or without MPI.
namespace redscope::pmpi {

/// For the process's record.
void note_mpi_started();

}  // namespace redscope::pmpi

/* Stands in for a second MPI library in the process. */
__attribute__((visibility("default"))) int PMPI_Get_version(void) { return 0; }

redscope_mpi_tests(collectives SOURCES collectives_test.cpp join_test.cpp traffic.cpp
                   LIBRARIES redscope_collectives PkgConfig::Highway PkgConfig::MPFR)

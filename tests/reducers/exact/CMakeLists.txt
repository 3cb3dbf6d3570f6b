redscope_unit_tests(exact SOURCES exact_sum_test.cpp sparse_sums_test.cpp
                    LIBRARIES redscope_exact PkgConfig::Highway PkgConfig::MPFR)

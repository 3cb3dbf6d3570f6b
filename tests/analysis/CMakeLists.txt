redscope_unit_tests(analysis SOURCES distribution_test.cpp mean_interval_test.cpp reference_test.cpp sample_test.cpp
                    LIBRARIES redscope_analysis PkgConfig::Highway PkgConfig::MPFR)
redscope_unit_tests(observation SOURCES merging_test.cpp printout_test.cpp variation_test.cpp verdict_test.cpp summands_test.cpp
                    LIBRARIES redscope_verdict PkgConfig::MPFR)
redscope_unit_tests(files SOURCES gap_meter_test.cpp LIBRARIES redscope_files PkgConfig::Highway)
# Recording must work with no MPI, so this program links none.
redscope_unit_tests(recording SOURCES element_check_test.cpp measurement_test.cpp ordinary_sums_test.cpp
                            address_index_test.cpp trace_test.cpp
                    LIBRARIES redscope_joins redscope_observation redscope_trees PkgConfig::Highway)
redscope_program_tests(test_arithmetic.py test_exhaustive.py test_errors.py test_real_code.py)

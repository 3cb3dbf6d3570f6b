redscope_unit_tests(analysis SOURCES distribution_test.cpp LIBRARIES redscope_analysis)
redscope_unit_tests(observation SOURCES merging_test.cpp printout_test.cpp summands_test.cpp
                    LIBRARIES redscope_comparison PkgConfig::MPFR)
redscope_program_tests(test_exhaustive.py test_errors.py)

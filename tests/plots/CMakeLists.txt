redscope_unit_tests(plots SOURCES bins_test.cpp selftest_verdict_test.cpp
                    LIBRARIES redscope_experiment_kinds redscope_kinds)
redscope_program_tests(test_openings.py test_origins.py test_reports.py)

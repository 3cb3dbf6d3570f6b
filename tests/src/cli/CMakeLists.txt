redscope_program_tests(test_reveal.py test_sample.py test_sample_ranks.py test_selftest.py)

add_executable(allreduce_rows allreduce_rows.c)
target_link_libraries(allreduce_rows PRIVATE MPI::MPI_CXX)
redscope_program_tests(test_diff_files.py test_gradient.py test_growth.py test_overlay.py test_picture_options.py)

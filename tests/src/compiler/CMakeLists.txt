redscope_unit_tests(compiler_command SOURCES compiler_command_test.cpp LIBRARIES redscope_compiler_command)
redscope_program_tests(test_build_systems.py test_compile_command.py test_links.py
  test_assembly.py test_equal_sums.py test_generated_loops.py test_left_alone.py test_no_harm.py
  test_perforated_loops.py test_routes.py test_traced.py test_unusual_code.py test_wide_totals.py)

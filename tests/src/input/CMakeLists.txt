redscope_unit_tests(input SOURCES test_formats.cpp test_text.cpp
                    LIBRARIES redscope_input PkgConfig::MPFR)

# One folder below the build's top, as bin/ is, so that it finds the readers' modules.
add_executable(dump_fields dump_fields.cpp)
target_link_libraries(dump_fields PRIVATE redscope_input)
set_target_properties(dump_fields PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
redscope_program_tests(test_fields.py test_foam.py test_logs.py test_records.py test_vtk.py)

if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  foreach(layout plain split wide)
    add_executable(records_${layout} records.f90)
  endforeach()
  target_compile_options(records_split PRIVATE -fmax-subrecord-length=100)
  target_compile_options(records_wide PRIVATE -frecord-marker=8)
endif()

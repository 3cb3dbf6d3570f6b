add_executable(redscope
  blame_command.cpp check_command.cpp compile_command.cpp diff_command.cpp explain_command.cpp
  gradient_command.cpp growth_command.cpp
  launch_commands.cpp main.cpp plot_command.cpp report_command.cpp reveal_command.cpp run_command.cpp sample_command.cpp
  sample_data.cpp selftest_command.cpp trees_command.cpp vary_command.cpp)
if(NOT REDSCOPE_SANITIZE)  # a sanitizer has an operator new of its own
  target_sources(redscope PRIVATE allocation.cpp)
  set_source_files_properties(allocation.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
add_dependencies(redscope redscope_pmpi redscope_compile redscope_guard redscope_start_rank)
if(TARGET redscope_gcc)
  add_dependencies(redscope redscope_gcc)
endif()
target_link_libraries(redscope PRIVATE redscope_diff redscope_quick_start)
target_compile_options(redscope PRIVATE -O1)  # builds faster, and nothing here is hot
target_link_libraries(redscope PRIVATE
  redscope_comparison redscope_compiler_command redscope_input redscope_reruns redscope_probing redscope_spread_trials)

# Compilers of one word. CMake takes redscope- for a toolchain's prefix, and so wants the last two.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(name gcc g++ gfortran mpicc mpicxx mpifort mpif90 gcc-ar gcc-ranlib)
  file(CREATE_LINK redscope ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/redscope-${name} SYMBOLIC)
  install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/redscope-${name} DESTINATION bin)
endforeach()

include(simulated.cmake)

# redscope_experiment(NAME) installs the program redscope-NAME, and has `redscope plot` open its
# results. The library redscope_NAME_results holds their structs and reports, calls no MPI, and
# defines `void add_NAME_kinds(std::vector<Kind>&)`.
function(redscope_experiment name)
  install(TARGETS redscope-${name} DESTINATION bin)
  target_link_libraries(redscope_${name}_results PUBLIC redscope_plots)
  target_compile_options(redscope_${name}_results PRIVATE -O1)  # builds faster, and nothing here is hot
  set_property(GLOBAL APPEND PROPERTY REDSCOPE_EXPERIMENTS ${name})
endfunction()

add_subdirectory(cg)
add_subdirectory(study)
add_subdirectory(datasets)
add_subdirectory(learning)
add_subdirectory(hogwild)
add_subdirectory(stale)
add_subdirectory(approx)
if(REDSCOPE_BENCHMARKS)
  find_package(benchmark REQUIRED)
  add_subdirectory(benchmarks)
endif()

add_library(redscope_experiment_kinds OBJECT ${CMAKE_CURRENT_BINARY_DIR}/kinds.cpp)
target_link_libraries(redscope_experiment_kinds PUBLIC redscope_plots)
get_property(experiments GLOBAL PROPERTY REDSCOPE_EXPERIMENTS)
foreach(name IN LISTS experiments)
  string(APPEND declarations "void add_${name}_kinds(std::vector<Kind>& kinds);\n")
  string(APPEND calls "  add_${name}_kinds(kinds);\n")
  target_link_libraries(redscope_experiment_kinds PUBLIC redscope_${name}_results)
endforeach()
configure_file(kinds.cpp.in kinds.cpp @ONLY)
target_link_libraries(redscope PRIVATE redscope_experiment_kinds redscope_kinds)

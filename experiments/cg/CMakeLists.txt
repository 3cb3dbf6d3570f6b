add_library(redscope_cg_kernels STATIC
  gauss_lobatto.cpp mesh.cpp stiffness.cpp stiffness_kernel.cpp vector_kernels.cpp)
target_link_libraries(redscope_cg_kernels PUBLIC redscope_numbers Boost::headers PRIVATE PkgConfig::Highway)
set_target_properties(redscope_cg_kernels PROPERTIES UNITY_BUILD OFF)  # Highway takes one file at a time

add_library(redscope_cg_results STATIC cg_report.cpp cluster_report.cpp histories.cpp results.cpp seed_means.cpp)
target_link_libraries(redscope_cg_results PUBLIC redscope_analysis)

add_library(redscope_cg STATIC
  checked_sum.cpp cluster.cpp dot_products.cpp gather_scatter.cpp linear_system.cpp matrix_input.cpp
  matrix_system.cpp options.cpp problems.cpp sparse_matrix.cpp sweep.cpp system.cpp)
target_link_libraries(redscope_cg
  PUBLIC redscope_cg_kernels redscope_cg_results redscope_program redscope::redscope
  PRIVATE redscope_input redscope_summands)

add_executable(redscope-cg main.cpp)
target_link_libraries(redscope-cg PRIVATE redscope_cg)

foreach(platform fat-tree fat-tree-1024 torus)
  configure_file(platforms/${platform}.xml ${PROJECT_BINARY_DIR}/share/redscope/${platform}.xml COPYONLY)
endforeach()

redscope_simulated(redscope-cg
  REBUILT redscope-cg redscope_cg redscope_program
  LIBRARIES redscope_cg_kernels redscope_cg_results redscope_console redscope_input redscope_summands
            redscope_tree_files)

redscope_experiment(cg)

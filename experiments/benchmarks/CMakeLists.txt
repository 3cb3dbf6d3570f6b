add_executable(redscope-bench-reading reading.cpp)
target_link_libraries(redscope-bench-reading PRIVATE redscope_input redscope_trees)

add_executable(redscope-bench-exact exact_sum.cpp)
target_link_libraries(redscope-bench-exact PRIVATE redscope_exact benchmark::benchmark)

add_executable(redscope-bench-sampling sampling.cpp)
target_link_libraries(redscope-bench-sampling PRIVATE redscope_sampling benchmark::benchmark PkgConfig::Highway)

add_executable(redscope-bench-allreduce allreduce.cpp)
target_link_libraries(redscope-bench-allreduce PRIVATE redscope_collectives)

add_executable(redscope-bench-interposer interposer.cpp)
target_link_libraries(redscope-bench-interposer PRIVATE redscope_collectives)

add_executable(redscope-bench-cg cg.cpp)
target_link_libraries(redscope-bench-cg PRIVATE redscope_cg)

redscope_simulated(redscope-bench-allreduce SOURCES simulated_allreduce.cpp)
redscope_simulated(redscope-bench-interposer
  SOURCES simulated_interposer.cpp ${PROJECT_SOURCE_DIR}/src/pmpi/reductions/call_batch.cpp)

add_executable(redscope-bench-sum library_sum.cpp)
target_link_libraries(redscope-bench-sum PRIVATE redscope::redscope redscope_trees)

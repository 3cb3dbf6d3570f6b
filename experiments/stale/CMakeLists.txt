add_library(redscope_stale STATIC
  clocked_run.cpp experiments.cpp lda.cpp merged_table.cpp post.cpp sgd.cpp sharded_table.cpp)
target_link_libraries(redscope_stale PUBLIC redscope_learning)

add_executable(redscope-stale main.cpp)
target_link_libraries(redscope-stale PRIVATE redscope_stale)
target_compile_options(redscope-stale PRIVATE -O1)  # builds faster, and nothing here is hot

redscope_experiment(stale)

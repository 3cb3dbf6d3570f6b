add_executable(redscope-study checkpoint.cpp main.cpp measurement.cpp)
target_link_libraries(redscope-study PRIVATE redscope_cg redscope_spread_trials)
target_compile_options(redscope-study PRIVATE -O1)  # builds faster, and nothing here is hot

redscope_experiment(study)

add_library(redscope_hogwild STATIC
  race.cpp simulation.cpp sparsity.cpp synchronous.cpp threads.cpp training.cpp)
target_link_libraries(redscope_hogwild PUBLIC redscope_learning PRIVATE Threads::Threads)

add_executable(redscope-hogwild main.cpp)
target_link_libraries(redscope-hogwild PRIVATE redscope_hogwild)
target_compile_options(redscope-hogwild PRIVATE -O1)  # builds faster, and nothing here is hot

redscope_experiment(hogwild)

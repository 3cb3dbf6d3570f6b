add_library(redscope_datasets STATIC
  corpus_reader.cpp examples_reader.cpp graph_reader.cpp points_reader.cpp ratings_reader.cpp records.cpp)
target_link_libraries(redscope_datasets PUBLIC redscope_input)

add_library(redscope_support STATIC
  batch.cpp child_process.cpp counts.cpp files.cpp memory_limit.cpp patterns.cpp progress.cpp whole_file.cpp
  dates.cpp number_words.cpp secrets.cpp)
target_link_libraries(redscope_support PUBLIC fmt::fmt)

add_library(redscope_documents STATIC document.cpp mapping.cpp upgrade.cpp)
target_link_libraries(redscope_documents PUBLIC redscope_support nlohmann_json::nlohmann_json)
target_compile_definitions(redscope_documents PRIVATE REDSCOPE_VERSION="${PROJECT_VERSION}")

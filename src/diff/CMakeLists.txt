add_library(redscope_diff STATIC diff_files.cpp folder_files.cpp tables.cpp text_columns.cpp)
target_link_libraries(redscope_diff PUBLIC redscope_files redscope_reruns)

# What the commands and the interposer both need. It has to stay light.
add_library(redscope_launch STATIC settings.cpp)
target_link_libraries(redscope_launch PUBLIC redscope_observation redscope_tree_files)

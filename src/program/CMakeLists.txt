# The part that calls no MPI.
add_library(redscope_console STATIC command_line.cpp output.cpp)
target_link_libraries(redscope_console PUBLIC redscope_plots PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)  # builds faster

add_library(redscope_program STATIC cores.cpp job.cpp program.cpp)
target_link_libraries(redscope_program PUBLIC redscope_collectives redscope_console redscope_tree_files)

add_library(redscope_spread_trials STATIC spread_trials.cpp)
target_link_libraries(redscope_spread_trials PUBLIC redscope_analysis redscope_program)

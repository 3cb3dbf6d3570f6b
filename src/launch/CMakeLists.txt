# What the commands and the interposer both need. It has to stay light.
add_library(redscope_launch STATIC settings.cpp)
target_link_libraries(redscope_launch PUBLIC redscope_observation redscope_tree_files)

# Running a user's program, and collecting its outputs.
add_library(redscope_reruns STATIC
  captured_run.cpp culprit_search.cpp explainer.cpp explainer_causes.cpp explainer_trace.cpp
  harm_check.cpp interposing.cpp kept_runs.cpp planned_runs.cpp restarts.cpp tracer.cpp
  live_runs.cpp named_files.cpp piped_input.cpp rerun_options.cpp reruns.cpp run_journal.cpp run_output.cpp
  folders/listing.cpp folders/run_folder.cpp folders/snapshot.cpp folders/store.cpp
  outputs/baseline_text.cpp outputs/file_names.cpp outputs/joined_fields.cpp outputs/pairing.cpp
  outputs/read_outputs.cpp outputs/selected_files.cpp)
target_link_libraries(redscope_reruns PUBLIC redscope_trace_analysis redscope_input redscope_launch redscope_program)
target_compile_options(redscope_reruns PRIVATE -O1)  # builds faster, and nothing here is hot

add_executable(redscope_start_rank start_rank.cpp)
target_include_directories(redscope_start_rank PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(redscope_start_rank PROPERTIES OUTPUT_NAME start-rank
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/redscope)

add_subdirectory(guard)

add_library(redscope_files STATIC
  field_diff.cpp files_result.cpp gap_meter.cpp index_ranges.cpp item_list.cpp row_gaps.cpp
  text_diff.cpp)
target_link_libraries(redscope_files PUBLIC redscope_comparison PRIVATE PkgConfig::Highway)
set_source_files_properties(row_gaps.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

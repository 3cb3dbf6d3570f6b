add_library(redscope_plots STATIC
  any_result.cpp bins.cpp picture_options.cpp render.cpp wording.cpp
  pictures/chart_drawing.cpp pictures/csv.cpp pictures/forest_drawing.cpp pictures/gnuplot_process.cpp
  pictures/gnuplot_script.cpp pictures/histogram_drawing.cpp pictures/html.cpp
  pictures/field_map_drawing.cpp pictures/legend.cpp pictures/panels.cpp
  text/field_map_text.cpp text/forest_text.cpp text/histogram_text.cpp text/report_text.cpp)
target_link_libraries(redscope_plots PUBLIC redscope_documents redscope_numbers)
target_compile_options(redscope_plots PRIVATE -O1)  # builds faster, and nothing here is hot

# Apart from the other kinds, since the study draws samples too.
add_library(redscope_sample_report STATIC
  kinds/sample_facts.cpp kinds/sample_ranks.cpp kinds/sample_report.cpp kinds/sample_tables.cpp)
target_link_libraries(redscope_sample_report PUBLIC redscope_analysis redscope_plots)
target_compile_options(redscope_sample_report PRIVATE -O1)

# The reports on the results of `redscope` itself.
add_library(redscope_kinds STATIC
  kinds/blame_report.cpp kinds/diff_report.cpp kinds/files_report.cpp kinds/kinds.cpp kinds/observe_report.cpp
  kinds/perturb_report.cpp kinds/reveal_report.cpp kinds/selftest_report.cpp kinds/sites.cpp
  kinds/check_report.cpp kinds/explain_reasons.cpp kinds/explain_report.cpp kinds/outputs.cpp kinds/trees_report.cpp kinds/vary_report.cpp
  kinds/gradient_report.cpp kinds/growth_report.cpp kinds/origin_report.cpp kinds/overlay.cpp kinds/overlay_samples.cpp)
target_link_libraries(redscope_kinds PUBLIC
  redscope_files redscope_verdict redscope_gradient redscope_growth redscope_probing redscope_sample_report)
target_compile_options(redscope_kinds PRIVATE -O1)

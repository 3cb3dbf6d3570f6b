add_library(redscope_tree_files STATIC trees/reducer_file.cpp trees/tree_json.cpp)
target_link_libraries(redscope_tree_files PUBLIC redscope_documents redscope_trees)

add_library(redscope_probing STATIC
  reveal/naming.cpp reveal/reveal.cpp reveal/reveal_result.cpp
  selftest/floating_point.cpp selftest/known_answers.cpp selftest/typed_cases.cpp)
target_link_libraries(redscope_probing PUBLIC redscope_collectives redscope_tree_files PRIVATE redscope::redscope)

add_library(redscope_summands STATIC observation/summands.cpp)
target_link_libraries(redscope_summands PUBLIC redscope_exact redscope_numbers)

add_library(redscope_observation STATIC
  observation/ledger.cpp observation/measurement.cpp observation/observations.cpp
  observation/interposed_run.cpp observation/trace.cpp observation/traced_values.cpp
  observation/call_log.cpp observation/process_record.cpp observation/run_parts.cpp
  observation/element_check.cpp observation/packed_element.cpp observation/ordinary_sums.cpp
  observation/pending_calls.cpp observation/short_call.cpp)
target_link_libraries(redscope_observation
  PUBLIC redscope_documents redscope_joins redscope_summands PRIVATE PkgConfig::Highway)
set_source_files_properties(observation/ordinary_sums.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(redscope_analysis STATIC
  data/generators.cpp data/ill_conditioned.cpp data/problem.cpp
  errors/bounds.cpp errors/estimates.cpp errors/node_sizes.cpp errors/reference.cpp
  errors/binned_sum.cpp errors/residues.cpp errors/input_rounding.cpp errors/mean_interval.cpp errors/statistics.cpp
  exhaustive/distribution.cpp exhaustive/extremes.cpp exhaustive/family_size.cpp
  exhaustive/tree_count.cpp
  sample/orders.cpp sample/sample.cpp sample/sample_errors.cpp sample/sample_result.cpp
  sample/sample_wording.cpp sample/evaluated_family.cpp sample/order_choice.cpp sample/sampling_memory.cpp
  trees/trees_result.cpp)
target_link_libraries(redscope_analysis
  PUBLIC redscope_exact redscope_sampling redscope_tree_files
  PRIVATE Boost::headers PkgConfig::Highway PkgConfig::MPFR)
set_source_files_properties(errors/residues.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(redscope_comparison STATIC
  compare/alignment.cpp compare/baseline.cpp compare/blame_result.cpp compare/check.cpp compare/diff.cpp
  compare/field_gap.cpp compare/first_difference.cpp compare/printed_number.cpp compare/printout.cpp
  compare/noise_level.cpp compare/pair_lines.cpp compare/text_lines.cpp
  compare/reading.cpp compare/reference_run.cpp compare/variation.cpp compare/vary_result.cpp
  compare/call_matching.cpp compare/clock_effects.cpp compare/evidence.cpp observation/frame_names.cpp)
target_sources(redscope_comparison PRIVATE compare/restarted_text.cpp compare/resumption.cpp)
target_link_libraries(redscope_comparison PUBLIC redscope_analysis redscope_observation PRIVATE ${DW_LIBRARY})
target_include_directories(redscope_comparison SYSTEM PRIVATE ${DW_INCLUDE_DIR})

add_library(redscope_verdict STATIC
  verdict/context.cpp verdict/coverage.cpp verdict/decision.cpp verdict/description.cpp
  verdict/explain_result.cpp verdict/field_values.cpp verdict/fused_code.cpp verdict/judge.cpp
  verdict/output_values.cpp verdict/paired_calls.cpp verdict/saved_runs.cpp verdict/yardstick.cpp
  verdict/numbers_to_judge.cpp trace/trace_result.cpp)
target_link_libraries(redscope_verdict PUBLIC redscope_comparison)

add_library(redscope_trace_analysis STATIC
  trace/blame.cpp trace/candidates.cpp trace/counterpart.cpp trace/flow.cpp trace/noise.cpp
  trace/origin_evidence.cpp trace/recording.cpp trace/source_text.cpp trace/statement.cpp
  trace/stretch_comparison.cpp trace/survey.cpp trace/timeline.cpp trace/twins.cpp)
target_link_libraries(redscope_trace_analysis PUBLIC redscope_verdict PRIVATE Threads::Threads)

add_subdirectory(files)
add_subdirectory(gradient)
add_subdirectory(growth)

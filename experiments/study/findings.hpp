#pragma once

#include "experiments/study/study_result.hpp"

/// What the study says of its own measurements. Each sentence is worked out from them, and claims
/// a difference only where the 95% interval shows one.
namespace redscope::study {

/// The main result: whether the shape of a tree moves the error more than the order of its leaves.
/// Empty unless some array has FORA, RORA and ROLA.
std::string shape_finding(const std::vector<MeasuredSum>& sums);

/// Whether ROLA is biased, and whether the worst RORA tree beats Canon.
std::string rola_finding(const MeasuredSum& sum);

std::string fora_finding(const MeasuredSum& sum);
std::string distributions_finding(const std::vector<MeasuredSum>& sums);

/// How their generator changes the errors; empty unless both ran on the longest array.
std::string generator_finding(const std::vector<MeasuredSum>& of_one_distribution);

std::string height_finding(const ErrorsByHeight& errors);
std::string size_finding(const std::vector<MeasuredSum>& sizes);
std::string cluster_finding(const cg::ClusterResult& cluster);

}  // namespace redscope::study

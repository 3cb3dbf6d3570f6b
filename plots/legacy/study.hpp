#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "plots/legacy/legacy.hpp"

namespace redscope {

/// One of the study's `measurements` or `sizes`.
struct StudyMeasurement {
  Field field;

  [[nodiscard]] std::string label() const { return field["label"].text(); }
  [[nodiscard]] bool has_their_generator() const { return field["their_generator"].is_true(); }
  [[nodiscard]] Wide count() const { return field["sample"]["input"]["count"].count(); }
  [[nodiscard]] double size() const {
    return std::abs(field["sample"]["reference"]["rounded"].number());
  }
  [[nodiscard]] std::string data() const {
    return has_their_generator() ? "their generator" : "full precision";
  }
};

std::vector<StudyMeasurement> study_measurements(const Field& list);

/// The histogram of `sample`, with only these families.
Histogram study_histogram(const StudyMeasurement& measurement,
                          const std::vector<std::string>& families);

/// The share of RORA trees whose relative error is at least a given size, for each distribution.
Chart distributions_chart(const std::vector<StudyMeasurement>& measurements);

Chart height_chart(const Field& by_height);
Chart size_chart(const std::vector<StudyMeasurement>& sizes);

}  // namespace redscope

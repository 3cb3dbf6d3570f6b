#pragma once

#include "analysis/verdict/coverage.hpp"
#include "analysis/verdict/explain_result.hpp"

namespace redscope {

/// Puts the values' places, lists and curves into a result.
class Description {
 public:
  Description(const Experiments& experiments, const PairedCalls& calls, const Values& values)
      : experiments_(experiments), calls_(calls), values_(values) {}

  [[nodiscard]] Landmark landmark_of(const Value& value) const;

  void fill(const Decision& decision, const Uncompared& uncompared, ExplainResult& result) const;

 private:
  [[nodiscard]] Landmark call_landmark(const Value& value) const;
  [[nodiscard]] std::string line_of(const Value& value) const;
  [[nodiscard]] std::string pattern_for(const Value& value) const;
  void list_differences(const Decision& decision, const Uncompared& uncompared,
                        ExplainResult& result) const;
  void count(const Uncompared& uncompared, ExplainResult& result) const;
  void find_last_agreement(const Value& value, ExplainResult& result) const;
  void draw(const Value* marked, ExplainResult& result) const;

  const Experiments& experiments_;
  const PairedCalls& calls_;
  const Values& values_;
  const ReferenceRun* reference_ = experiments_.reference;
};

}  // namespace redscope

#pragma once

#include "src/pmpi/host/session.hpp"
#include "src/pmpi/reductions/arguments.hpp"

namespace redscope::pmpi {

/// Tells the runtime of `redscope compile --trace` of a reduction. It does nothing unless this rank
/// records, and the call has floats or doubles in host memory.
class RecordedCall {
 public:
  RecordedCall() = default;
  RecordedCall(const Session& session, const Arguments& given) {
    if (session.tracing != nullptr) describe(session, given);
  }

  /// Before the call, or before each start of a persistent one.
  void note_operands() {
    if (tracing_ != nullptr) word_ = tracing_->note_operands(operands_, is_sum_);
  }

  /// Once the results are in the program's buffer.
  void note_results() const {
    if (tracing_ != nullptr && results_.count > 0) tracing_->note_results(word_, results_);
  }

  /// In place of that, for a call whose end the interposer will not see.
  void forget_results() const;

 private:
  void describe(const Session& session, const Arguments& given);

  const compiled::Tracing* tracing_ = nullptr;
  compiled::Reduced operands_{};
  compiled::Reduced results_{};
  std::uint64_t word_ = 0;
  bool is_sum_ = false;
};

}  // namespace redscope::pmpi

#pragma once

#include "analysis/observation/measurement.hpp"

namespace redscope {

/// What Measurement is to a sum of floats, for any other call: it traces the call, checks that the
/// ranks agree, and holds the results against the operands where the join can judge them.
class ElementCheck {
 public:
  ElementCheck(const Call& call, Site& site, std::uint64_t number, bool rounds_to_nearest)
      : call_(call),
        join_(*call.join),
        site_(site),
        number_(number),
        rounds_to_nearest_(rounds_to_nearest) {
    traced.is_float_sum = false;
  }

  // These are as in Measurement.
  void trace_values(std::uint64_t parts_per_value);
  void allow_any_rounding() { rounds_to_nearest_ = false; }
  void add(const Rows& operands, const Rows& results, std::size_t first_receiver, std::size_t first,
           Weight weight = {});
  [[nodiscard]] std::uint64_t shared_digest() const { return shared_digest_; }

  TracedCall traced;

 private:
  struct ResultDigests {
    std::uint64_t whole = 0;
    std::uint64_t shared = 0;  ///< without what ranks may legally differ in
  };

  void add_operands(const Rows& operands, std::size_t first);
  ResultDigests check_results(const Rows& operands, const std::byte* results, std::size_t rank,
                              std::size_t first, bool is_traced);
  [[nodiscard]] std::uint64_t shared_digest_of(const Rows& column, const std::byte* result,
                                               std::size_t position) const;
  void note_wrong(const Rows& column, const std::byte* result);

  const Call& call_;
  const Join& join_;
  Site& site_;
  std::uint64_t number_;
  bool rounds_to_nearest_;
  std::uint64_t shared_digest_ = 0;
};

}  // namespace redscope

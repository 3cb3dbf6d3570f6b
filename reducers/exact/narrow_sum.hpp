#pragma once

#include "reducers/exact/exact_sum.hpp"

namespace redscope {

/// An ExactSum in a tenth of the bytes, for sending. It holds the digits in use if they are few, as
/// they are unless the terms span more than about 60 decades.
///
/// Whether merged sums fit depends on neither the order nor the grouping, so all ranks agree on it.
/// Up to 2^31 may be merged.
class NarrowSum {
 public:
  NarrowSum() = default;
  explicit NarrowSum(const ExactSum& sum);

  NarrowSum& operator+=(const NarrowSum& other);

  [[nodiscard]] bool fits() const { return end_ - begin_ <= kDigits; }

  /// Makes it, and whatever it is merged with, not fit.
  void spoil();

  /// It must fit.
  void copy_to(ExactSum& sum) const;

 private:
  static constexpr int kDigits = 7;

  /// The ExactSum's from `begin_` on. Only the last in use has a sign, or more than 52 bits.
  std::array<std::int64_t, kDigits> digits_{};
  std::int16_t begin_ = ExactSum::kDigits;
  std::int16_t end_ = 0;
  std::uint32_t seen_ = 0;
};

static_assert(sizeof(NarrowSum) == 64 && std::has_unique_object_representations_v<NarrowSum>);

}  // namespace redscope

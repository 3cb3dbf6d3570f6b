#pragma once

#include <vector>

#include "src/compiler/runtime/operands.hpp"
#include "src/pmpi/memory/type_map.hpp"

// Between the program's buffers, whose totals the runtime knows by address, and packed messages,
// in which they have offsets.

namespace redscope::pmpi {

/// The totals of a message.
struct Totals {
  std::vector<compiled::Residual> residuals = {};  ///< by their offsets in the packed message
  std::uint64_t digest = 0;                        ///< of those offsets and the totals' values
  /// The message has totals that are not listed: too many, or in a type that cannot be walked.
  bool is_incomplete = false;

  /// Whether a sum would be less exact without them.
  [[nodiscard]] bool matter() const;
};

/// A chosen limit on the totals that one call sends, and so on its memory: about 100 MB.
inline constexpr std::size_t kMostTotals = std::size_t{1} << 22;

/// Elements in the program's memory. `runtime` is null on a rank that is not rebuilt.
struct MessageBuffer {
  const compiled::Operands* runtime = nullptr;
  const void* address = nullptr;
  std::int64_t count = 0;
  std::shared_ptr<const TypeMap> type = {};
  bool may_be_unreadable = false;  ///< the job has GPUs other than CUDA's
  bool has_writers = false;  ///< the runtime is that of --trace, which is told of every receive

  [[nodiscard]] std::int64_t bytes() const { return count * type->size; }

  /// Replaces the contents of `totals`.
  void read(Totals& totals) const;

  /// For the first `written` bytes of a packed message.
  void forget(std::int64_t written) const;

  void note_open_receive(bool is_open) const;

  /// False on a rank that is not rebuilt, for a device's memory, and for a type with no map.
  [[nodiscard]] bool can_keep() const;

  /// Whether it can keep totals, and its first `written` bytes have the values of these.
  [[nodiscard]] bool holds(const Totals& totals, std::int64_t written) const;

  /// The buffer must hold the totals.
  void keep(const Totals& totals) const;
};

}  // namespace redscope::pmpi

#pragma once

#include "src/compiler/plugin/carriers.hpp"

namespace redscope::plugin {

/// Rewrites the additions that are followed one by one, the atomic ones, and the roundings.
class AdditionWriter {
 public:
  /// Defines their results. It changes the program's statements, to put in the roundings.
  AdditionWriter(const Sums& sums, const Motions& motions, basic_block entry, Editor& editor,
                 Calls& calls, Carriers& carriers);

  void write();

 private:
  void add_rounding(tree value, basic_block entry);
  void write(const Addition& addition, tree residual);
  void write_rounding(gassign* copy, tree residual, Treatment::Gate gate);
  void write_sharing(gimple* place, tree value);
  /// One call does all for a lone addition to a total that is only followed. Returns false for any
  /// other.
  bool write_tally(const Update& update, const Treatment& treatment);
  void write_atomic(const Update& update, const Treatment& treatment);

  const Sums& sums_;
  const Motions& motions_;
  Editor& editor_;
  Calls& calls_;
  Carriers& carriers_;
  std::vector<tree> residuals_;             ///< of the additions
  std::map<const gimple*, tree> narrowed_;  ///< the float that an addition of doubles only serves
  std::vector<std::pair<gassign*, tree>> roundings_;
  std::vector<std::pair<gimple*, tree>>
      sharings_;  ///< values that outlive a sum that goes on from them
};

/// With more additions than this chosen limit, inline code would take too long to compile.
inline constexpr std::size_t kMostInline = 100;

/// Whether it is done every time, and inline.
bool is_always_inline(const Treatment& treatment, const Sums& sums);

}  // namespace redscope::plugin

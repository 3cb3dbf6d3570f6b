#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "reducers/trees/family.hpp"

namespace redscope {

/// A tree's partial sums in one binade [2^b, 2^(b + 1)).
struct BinadeNodes {
  struct End {
    double operand;
    double weight;
  };

  double expected = 0;
  /// For FORA, the operands at both ends of those sums: the ones that were likely added last.
  std::vector<End> ends;
};

using NodesByBinade = std::map<int, BinadeNodes>;

/// For a uniformly drawn tree of FORA, RORA or ROLA over `operands` times `scale`, by quadrature.
NodesByBinade expected_nodes(Family family, std::span<const double> operands, double scale);

/// Catalan(m)/4^m, which stays in range where the number itself does not.
double scaled_catalan(double m);

}  // namespace redscope

#pragma once

#include "experiments/cg/settings.hpp"
#include "experiments/cg/sparse_matrix.hpp"

namespace redscope::cg {

/// The user's system Ax = b, whole.
struct MatrixInput {
  SparseMatrix matrix;
  std::vector<double> diagonal;
  std::vector<double> load;  ///< b: the file's, or else A times a vector of ones
};

/// Reads the files that `facts` names, and fills in the rest of it. Throws a UserError unless the
/// matrix is square and symmetric, or if it finds that it is not positive definite.
MatrixInput read_matrix_input(MatrixFacts& facts);

}  // namespace redscope::cg

#pragma once

#include <optional>
#include <vector>

#include "src/pmpi/bindings/fortran.hpp"
#include "src/pmpi/reductions/persistent.hpp"

namespace redscope::pmpi {

/// A PersistentRequestSwap of Fortran's handles.
class FortranRequestSwap {
 public:
  FortranRequestSwap(int count, Fint requests);
  ~FortranRequestSwap();
  FortranRequestSwap(const FortranRequestSwap&) = delete;
  FortranRequestSwap& operator=(const FortranRequestSwap&) = delete;

 private:
  Fint requests_;
  std::vector<std::pair<std::size_t, MPI_Fint>> replaced_;  // the index, and the program's handle
  std::vector<MPI_Request> in_c_;
  std::optional<PersistentRequestSwap> swap_;
};

}  // namespace redscope::pmpi

// Keeps the runtimes of Fortran and Python from dropping the imposed mode, or storing its effects.

#include <cerrno>
#include <string_view>

#include "src/pmpi/process/rounding.hpp"
#include "src/pmpi/system/wrapping.hpp"

namespace redscope::pmpi {

/// A routine that uses ieee_arithmetic ends with this, which brings back the mode that it began
/// with. The imposed mode may have started since.
REPLACED(void, _gfortran_ieee_procedure_exit, (void* saved)) {
  static constinit NextFunction<void(void*)> next{"_gfortran_ieee_procedure_exit",
                                                  "libgfortran.so.5"};
  const bool had_mode = is_rounding_imposed() && is_in_force(imposed_rounding);
  next.get()(saved);
  if (had_mode && is_in_force(RoundingMode::nearest)) impose_rounding(imposed_rounding);
}

/// Python puts a compiled module in place with this, and does without the file if that fails.
/// Under -E and -I it ignores PYTHONDONTWRITEBYTECODE.
WRAPPED(int, rename, (const char* from, const char* to)) {
  const std::string_view path = is_rounding_imposed() && to != nullptr ? to : "";
  if (path.ends_with(".pyc") && path.find("__pycache__/") != std::string_view::npos) {
    errno = EACCES;
    return -1;
  }
  return next_rename.get()(from, to);
}

}  // namespace redscope::pmpi

#pragma once

#include <string>

#include "src/input/fields/stored_array.hpp"

// What is parsed here and not by a library. Faults throw a UserError that names the file.
namespace redscope {

StoredFile list_npy(const std::string& path);

/// Refuses a classic, 64-bit offset or CDF5 file that is shorter than its header says. The NetCDF
/// library would read zeros there, and does not tell where a variable ends.
void require_whole_classic_netcdf(const std::string& path);

}  // namespace redscope

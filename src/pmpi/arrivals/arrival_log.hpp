#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace redscope::pmpi {

/// What one call took, of the messages or requests that it could have taken.
struct Arrival {
  std::string call;
  std::uint64_t misses = 0;  ///< polls that found nothing, since the last arrival
  std::vector<int> choices;  ///< a source, or indices of requests; none if there was none to take
};

/// A file has a line for each arrival, such as "MPI_Testsome 12 0 3". Throws a UserError.
void save_arrivals(const std::string& path, const std::vector<Arrival>& log);

/// Empty if the file is missing or damaged.
std::optional<std::vector<Arrival>> load_arrivals(const std::string& path);

}  // namespace redscope::pmpi

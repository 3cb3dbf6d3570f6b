#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "reducers/sampling/tally.hpp"
#include "support/document.hpp"

namespace redscope::study {

/// The tallies of the trials [0, trials).
struct Sampled {
  std::uint64_t trials = 0;
  PerFamily<Tally> tallies;
};

/// The trials that are done, by measurement. With an empty path it keeps nothing.
class Checkpoint {
 public:
  /// Reads the file if there is one. Throws a UserError if that is something else.
  Checkpoint(std::string path, const RunRecord& run);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  /// `key` must name all that the results depend on.
  [[nodiscard]] Sampled load(const std::string& key) const;
  void save(const std::string& key, const Sampled& sampled);

 private:
  std::string path_;
  std::unique_ptr<Json> document_;
};

}  // namespace redscope::study

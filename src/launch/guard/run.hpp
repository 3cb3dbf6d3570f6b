#pragma once

#include <cstdint>

#include "src/launch/guard/path.hpp"
#include "src/launch/guard/protocol.hpp"

namespace redscope::guard {

/// The run that this process is part of.
class Run {
 public:
  /// Null outside a run. Ends the process if the run's folder cannot be reached from here.
  static const Run* current();

  /// Whether any setting of this kind passes the test.
  bool has(Setting kind, auto test) const {
    for (const char* entry = settings_; *entry != '\0'; entry += std::strlen(entry) + 1) {
      if (*entry == static_cast<char>(kind) && test(std::string_view(entry + 1))) return true;
    }
    return false;
  }

  /// Tells redscope. Sets errno if it cannot.
  bool note(Note kind, std::string_view path) const;  // NOLINT(modernize-use-nodiscard)

  std::string_view folder;
  std::string_view home;
  std::string_view library;
  std::int64_t start = 0;
  bool has_links = false;

 private:
  void load(const char* path);

  const char* settings_ = nullptr;
};

}  // namespace redscope::guard

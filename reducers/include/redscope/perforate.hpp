// Loop perforation that `redscope-approx tune` can steer. It needs no library and no MPI.
// See docs/approximation.md.
#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace redscope {

/// Numbers by name, from text such as "rows=0.5,rows.rotate=1".
class Knobs {
 public:
  /// Throws std::invalid_argument for other text.
  explicit Knobs(const std::string& text = "") {
    std::istringstream items(text);
    for (std::string item; std::getline(items, item, ',');) {
      const std::size_t equals = item.find('=');
      const char* const end = item.data() + item.size();
      double value = NAN;
      if (equals == std::string::npos ||
          std::from_chars(item.data() + equals + 1, end, value).ptr != end ||
          !std::isfinite(value)) {
        throw std::invalid_argument("a knob is NAME=NUMBER, not \"" + item + "\"");
      }
      values_[item.substr(0, equals)] = value;
    }
  }

  /// Those in REDSCOPE_KNOBS, which the tuner sets.
  static Knobs from_environment() {
    const char* const text = std::getenv("REDSCOPE_KNOBS");
    Knobs knobs(text == nullptr ? "" : text);
    knobs.log_ = std::getenv("REDSCOPE_KNOBS_READ");
    return knobs;
  }

  [[nodiscard]] double value(const std::string& name, double otherwise = 0) const {
    note_read(name);
    const auto found = values_.find(name);
    return found == values_.end() ? otherwise : found->second;
  }

  [[nodiscard]] const std::map<std::string, double>& all() const {
    note_read("*");
    return values_;
  }

 private:
  /// From this file the tuner learns which knobs the program knows.
  void note_read(const std::string& name) const {
    if (log_ == nullptr) return;
    static std::mutex mutex;
    static std::set<std::string> noted;
    const std::scoped_lock lock(mutex);
    if (noted.insert(name).second) std::ofstream(log_, std::ios::app) << name + "\n";
  }

  std::map<std::string, double> values_;
  const char* log_ = nullptr;
};

/// Which iterations of a loop are skipped, with the refinements of Sculptor (Li, Park and Mahlke
/// 2018). A `phase` is the number of the outer iteration.
class Perforation {
 public:
  /// Skips nothing.
  Perforation() = default;

  /// From these knobs, for each of which LOOP@CONTEXT comes before LOOP:
  ///   LOOP         the share to skip, from 0 to below 1
  ///   LOOP.rotate  1 starts one later in each phase, so that all iterations get a turn
  ///   LOOP.from    the first phase that is perforated
  ///   LOOP.until   the first phase that is whole again
  Perforation(const Knobs& knobs, const std::string& loop, const std::string& context = "") {
    const auto knob = [&](const char* part, double otherwise) {
      return knobs.value(loop + "@" + context + part, knobs.value(loop + part, otherwise));
    };
    const double rate = knob("", 0);
    if (rate < 0 || rate >= 1) {
      throw std::invalid_argument("the rate of " + loop + " must be from 0 to below 1");
    }
    stride_ = 1 / (1 - rate);
    rotates_ = knob(".rotate", 0) != 0;
    from_ = knob(".from", from_);
    until_ = knob(".until", until_);
  }

  [[nodiscard]] bool skips_in(std::size_t phase) const {
    return stride_ > 1 && static_cast<double>(phase) >= from_ &&
           static_cast<double>(phase) < until_;
  }

  /// The mean distance between two iterations that are kept.
  [[nodiscard]] double stride() const { return stride_; }

  [[nodiscard]] std::size_t first_kept_in(std::size_t phase) const {
    return rotates_ ? phase % static_cast<std::size_t>(std::ceil(stride_ - 1e-9)) : 0;
  }

  /// Calls `body(i)` for the iterations of [0, count) that are kept. If that is all of them, it is
  /// one test and then a plain loop.
  template <class Body>
  void for_each(std::size_t count, std::size_t phase, Body body) const {
    if (!skips_in(phase)) {
      for (std::size_t i = 0; i < count; ++i) body(i);
      return;
    }
    const std::size_t first = first_kept_in(phase);
    for (std::size_t kept = 0, i = first; i < count;) {
      body(i);
      i = first + static_cast<std::size_t>(static_cast<double>(++kept) * stride_ + 1e-9);
    }
  }

  /// Calls `update(i)` for every iteration, but `expensive(i)` before it only for those that are
  /// kept. The others see whatever `expensive` last stored.
  template <class Expensive, class Update>
  void selectively(std::size_t count, std::size_t phase, Expensive expensive, Update update) const {
    std::size_t next = 0;
    for_each(count, phase, [&](std::size_t i) {
      while (next < i) update(next++);
      expensive(i);
      update(next++);
    });
    while (next < count) update(next++);
  }

 private:
  double stride_ = 1;
  bool rotates_ = false;
  double from_ = 0;
  double until_ = std::numeric_limits<double>::infinity();
};

}  // namespace redscope

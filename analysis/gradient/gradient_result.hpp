#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reducers/numbers/rounding.hpp"
#include "support/document.hpp"

namespace redscope {

/// Where an allreduce uses the wider accumulator.
enum class Widening {
  none,
  local,  ///< in each worker's own sum; what it sends, and the result, are rounded to the type
  wire,   ///< everywhere, the result included
};

constexpr auto words_of(Widening) { return std::array{"narrow", "wide_local", "wide"}; }

template <class T>
struct PerWidening {
  std::array<T, 3> values{};

  T& operator[](Widening widening) { return values[static_cast<std::size_t>(widening)]; }
  const T& operator[](Widening widening) const {
    return values[static_cast<std::size_t>(widening)];
  }
};

/// What each allreduce algorithm does to a matrix of workers by parameters. Errors are relative,
/// and infinite for a result that is not finite, or not 0 where the exact one is.
struct GradientResult : Result {
  struct Input {
    std::string source;
    std::string rows;  ///< "workers" or "parameters" for a file
    std::uint64_t workers = 0;
    std::uint64_t parameters = 0;
    FloatType type = FloatType::f64;
  };

  /// Of all elements.
  struct Damage {
    double norm = 0;         ///< ‖computed - exact‖₂/‖exact‖₂
    std::uint64_t lost = 0;  ///< with an error above `lost_above`
    std::uint64_t wrong_sign = 0;
    std::uint64_t not_finite = 0;
  };

  struct Algorithm {
    std::string name;
    PerWidening<Damage> damage;
  };

  struct Element {
    struct Sums {
      std::string name;
      PerWidening<double> value;
      PerWidening<double> error;
    };

    std::uint64_t index = 0;
    double exact = 0;  ///< rounded to f64
    double condition = 1;
    std::vector<Sums> sums;  ///< by algorithm

    /// The first with the largest error in the narrow type.
    [[nodiscard]] const Sums& worst() const;
  };

  /// An element's condition number, and its largest errors under any algorithm.
  struct Dot {
    double condition = 1;
    double narrow = 0;
    double wide = 0;
  };

  GradientResult() : Result{"gradient"} {}

  Input input;
  FloatType accumulator = FloatType::f64;  ///< the input's own type, if there is no wider one
  Rounding rounding = Rounding::nearest;  ///< of sums and messages; the input is rounded to nearest
  bool interrupted = false;
  std::uint64_t finished = 0;  ///< the first elements; all unless it was interrupted
  std::uint64_t left_out = 0;  ///< of those, the ones that have no finite exact sum
  double lost_above = 0;
  std::uint64_t lost = 0;  ///< under at least one algorithm, in the narrow type
  std::vector<Algorithm> algorithms;
  Damage rounded_once;  ///< the exact sums, rounded to the type
  std::optional<Damage>
      input_rounding;          ///< against the exact sums of the values as they were given
  std::vector<Element> worst;  ///< the worst first
  std::vector<Dot> others;     ///< evenly spaced elements
  std::vector<std::string> notes;

  [[nodiscard]] bool widens() const { return accumulator != input.type; }

  /// Whether `others` has this element, unless it was left out.
  [[nodiscard]] bool is_among_others(std::uint64_t index) const {
    constexpr std::uint64_t kMostDots = 400;  // as many as a picture can show
    return index % (1 + (input.parameters - 1) / kMostDots) == 0;
  }
};

void map_value(Mapping& json, GradientResult& result);

}  // namespace redscope

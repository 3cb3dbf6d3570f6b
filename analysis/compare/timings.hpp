#pragma once

#include <cstddef>
#include <string_view>

// Tells times, rates, memory sizes and process ids from results. Words alone never set a number
// aside: it must also behave as a timing does (see Variation).
namespace redscope {

class Printout;

enum class TimingWords {
  none,
  possible,  ///< "time" or "s", which may as well be the simulation's own
  clear,     ///< "elapsed", "CPU", "Gflop/s" or "PID"
};

/// By the words before a number, its unit, or the heading of its table.
TimingWords timing_words(const Printout& printout, std::size_t number);

/// By a label, or a variable's name.
TimingWords timing_words(std::string_view label);

/// Whether two readings of one clock could be this far apart, where rounding hardly gets.
bool differ_as_timings(double least, double greatest, double gap);

}  // namespace redscope

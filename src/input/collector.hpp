#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/input/byte_source.hpp"
#include "src/input/number_parser.hpp"
#include "src/input/read_numbers.hpp"

namespace redscope {

/// Gathers a reader's values within the memory there is, and counts those out of range.
class Collector {
 public:
  Collector(const ByteSource& source, const ReadOptions& options);

  /// Makes room for `count` more values in each array, or refuses before allocating.
  void expect(double count, std::size_t line = 0);

  void add(std::size_t array, Rounded number) {
    std::vector<double>& values = numbers_.arrays[array];
    if (values.size() == values.capacity()) expect(1);
    values.push_back(number.value);
    if (!numbers_.unrounded.empty()) numbers_.unrounded[array].push_back(number.unrounded());
    if (number.out_of_range) count_out_of_range(number.value);
  }

  /// Both round the values to the type. `take` makes them the whole of an array, with no copy.
  void add_all(std::size_t array, std::span<const double> values);
  void take(std::size_t array, std::vector<double> values);

  void replace(std::size_t index, Rounded number) {
    numbers_.arrays[0][index] = number.value;
    if (number.out_of_range) count_out_of_range(number.value);
  }

  [[nodiscard]] std::size_t size() const { return numbers_.arrays[0].size(); }
  void truncate(std::size_t size);
  void note(std::string sentence) { numbers_.notes.push_back(std::move(sentence)); }

  /// `part` says what was taken from the file, if not all of it. Refuses an empty result.
  Numbers finish(std::string_view part = {});

 private:
  void round_from(std::size_t array, std::size_t first);

  void count_out_of_range(double rounded) {
    if (rounded == 0) {
      ++underflows_;
    } else {
      ++overflows_;
    }
  }

  const ByteSource& source_;
  FloatType type_;
  Numbers numbers_;
  std::size_t overflows_ = 0;
  std::size_t underflows_ = 0;
};

}  // namespace redscope

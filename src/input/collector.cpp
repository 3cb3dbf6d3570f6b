#include "src/input/collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/memory_limit.hpp"
#include "support/number_words.hpp"

namespace redscope {

Collector::Collector(const ByteSource& source, const ReadOptions& options)
    : source_(source), type_(options.type) {
  numbers_.arrays.resize(options.wanted);
  if (options.keeps_unrounded && type_ != FloatType::f64) numbers_.unrounded.resize(options.wanted);
}

void Collector::expect(double count, std::size_t line) {
  const double needed = static_cast<double>(size()) + count;
  const auto held = static_cast<double>(numbers_.arrays[0].capacity());
  if (needed <= held) return;
  const double capacity = std::max({needed, 2 * held, 1024.0});
  // While an array grows, its old and new blocks both exist.
  const std::size_t arrays = numbers_.arrays.size() + numbers_.unrounded.size();
  const double bytes = (capacity * static_cast<double>(arrays) + held) * 8;
  require_memory(bytes, fmt::format("{}{}: room for {:.3g} values", source_.name(),
                                    line == 0 ? "" : fmt::format(":{}", line), capacity));
  try {
    for (auto& values : numbers_.arrays) values.reserve(static_cast<std::size_t>(capacity));
    for (auto& values : numbers_.unrounded) values.reserve(static_cast<std::size_t>(capacity));
  } catch (const std::bad_alloc&) {
    throw source_.error(fmt::format("there is not enough memory for {:.3g} values", capacity));
  }
}

void Collector::add_all(std::size_t array, std::span<const double> values) {
  expect(static_cast<double>(values.size()));
  std::vector<double>& held = numbers_.arrays[array];
  held.insert(held.end(), values.begin(), values.end());
  round_from(array, held.size() - values.size());
}

void Collector::take(std::size_t array, std::vector<double> values) {
  if (!numbers_.unrounded.empty()) numbers_.unrounded[array].reserve(values.size());
  numbers_.arrays[array] = std::move(values);
  round_from(array, 0);
}

void Collector::round_from(std::size_t array, std::size_t first) {
  if (type_ == FloatType::f64) return;
  for (double& value : std::span(numbers_.arrays[array]).subspan(first)) {
    const Rounded number = round_checked(value, type_);
    value = number.value;
    if (!numbers_.unrounded.empty()) numbers_.unrounded[array].push_back(number.unrounded());
    if (number.out_of_range) count_out_of_range(number.value);
  }
}

void Collector::truncate(std::size_t size) {
  for (auto& values : numbers_.arrays) values.resize(size);
  for (auto& values : numbers_.unrounded) values.resize(size);
}

Numbers Collector::finish(std::string_view part) {
  if (size() == 0) throw source_.error("there are no numbers in it");
  const auto note_range = [&](std::size_t count, std::string_view size, std::string_view result) {
    if (count == 0) return;
    note(fmt::format("{} too {} for {} became {}.", counted(count, "value"), size, name(type_),
                     result));
  };
  note_range(overflows_, "large", traits(type_).has_infinity ? "infinite" : "NaN");
  note_range(underflows_, "small", "zero");
  numbers_.source = part.empty() ? source_.name() : fmt::format("{}, {}", source_.name(), part);
  return std::move(numbers_);
}

}  // namespace redscope

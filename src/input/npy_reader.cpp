#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "src/input/collector.hpp"
#include "src/input/columns.hpp"
#include "src/input/fields/number_decoder.hpp"
#include "src/input/formats.hpp"
#include "src/input/npy_header.hpp"
#include "support/characters.hpp"
#include "support/memory_limit.hpp"

namespace redscope {
namespace {

/// Decodes the next values of a stream, and returns how many of them it had.
std::size_t read_stored(ByteSource& bytes, const NumberDecoder& decoder, std::span<double> values) {
  const std::size_t size = decoder.member.size;
  const std::string_view stored = bytes.peek(values.size() * size);
  const std::size_t count = std::min(values.size(), stored.size() / size);
  decoder.decode(stored.data(), size, values.first(count));
  bytes.consume(count * size);
  return count;
}

/// Integers and records are read only as variables, which may be rounded and have names.
StoredMember plain_real(const NpyHeader& header, const ByteSource& bytes) {
  const std::vector<StoredMember>& members = header.type.members;
  if (members.size() == 1 && members[0].kind == StoredMember::Kind::real &&
      members[0].suffix.empty() && members[0].size <= sizeof(double)) {
    return members[0];
  }
  throw bytes.error(fmt::format(
      "its dtype is {}, and only f2, f4 and f8 are read; save a plain array with astype(float)",
      excerpt(header.dtype)));
}

std::vector<double> in_row_order(const std::vector<double>& by_column, const Shape64& shape) {
  require_memory(16 * static_cast<double>(by_column.size()), "reordering the array");
  std::vector<double> by_row(by_column.size());
  for (std::size_t from = 0; from < by_column.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    by_row[to] = by_column[from];
  }
  return by_row;
}

}  // namespace

Numbers read_npy(ByteSource& bytes, const ReadOptions& options) {
  const NpyHeader header = read_npy_header(bytes);
  const NumberDecoder decoder(plain_real(header, bytes));
  Shape64 shape = header.shape;
  if (std::ranges::count(shape, 0) > 0) throw bytes.error("there are no numbers in it");
  const bool by_column = !options.columns.empty() || options.wanted > 1;
  if (!by_column && !options.keeps_shape) std::erase(shape, 1);
  if (shape.size() > 2 && !options.all_columns) {
    throw bytes.error(
        fmt::format("the array has {} dimensions; take it whole with --all-columns", shape.size()));
  }
  const double declared = header.elements();
  const Columns columns{shape.size() > 1 ? shape.back() : 1, {}};
  const auto chosen = columns.choose(options, bytes);
  const std::size_t rows = shape.empty() ? 1 : shape[0];
  Collector values(bytes, options);
  values.expect(chosen.empty() ? declared : static_cast<double>(rows));

  const auto add_if_chosen = [&](std::size_t element, double value) {
    const std::size_t column = header.fortran_order ? element / rows : element % columns.count;
    for (std::size_t array = 0; array < chosen.size(); ++array) {
      if (chosen[array] == column) values.add(array, round_checked(value, options.type));
    }
  };
  constexpr double kBlock = 4096;  // values that are decoded at once
  std::vector<double> block;
  std::size_t done = 0;
  while (static_cast<double>(done) < declared) {
    block.resize(static_cast<std::size_t>(std::min(kBlock, declared - static_cast<double>(done))));
    const std::size_t count = read_stored(bytes, decoder, block);
    if (count == 0) break;
    if (chosen.empty()) values.add_all(0, std::span(block).first(count));
    for (std::size_t i = 0; !chosen.empty() && i < count; ++i) add_if_chosen(done + i, block[i]);
    done += count;
  }
  header.require_file_size(header.size + done * header.type.size + bytes.peek(1).size(), bytes);

  Numbers numbers = values.finish(options.keeps_shape ? "" : columns.describe(chosen));
  if (options.keeps_shape) numbers.shape.assign(shape.begin(), shape.end());
  numbers.stored_type = decoder.member.type;
  if (chosen.empty() && header.fortran_order) {
    numbers.arrays[0] = in_row_order(numbers.arrays[0], shape);
    for (auto& unrounded : numbers.unrounded) unrounded = in_row_order(unrounded, shape);
  }
  return numbers;
}

}  // namespace redscope

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "src/input/binary_words.hpp"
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

StoredMember raw_real(const ReadOptions& options) {
  const auto* type =
      std::ranges::find_if(kFloatTypes, [&](auto t) { return name(t) == options.raw; });
  if (type == kFloatTypes.end()) throw UserError("--raw is f64, f32, f16 or bf16");
  const std::size_t size = *type == FloatType::f64 ? 8 : *type == FloatType::f32 ? 4 : 2;
  const bool is_swapped =
      (options.byte_order == "big") != (std::endian::native == std::endian::big);
  return {StoredMember::Kind::real, size, *type, is_swapped};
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

void skip(ByteSource& bytes, std::size_t count) {
  while (count > 0) {
    const std::size_t step = std::min(count, bytes.peek(1).size());
    if (step == 0) throw bytes.error("--skip-bytes passes its end");
    bytes.consume(step);
    count -= step;
  }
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

  const auto add = [&](std::size_t element, double value) {
    const std::size_t column = header.fortran_order ? element / rows : element % columns.count;
    if (chosen.empty()) values.add(0, round_checked(value, options.type));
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
    for (std::size_t i = 0; i < count; ++i) add(done + i, block[i]);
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

Numbers read_raw(ByteSource& bytes, const ReadOptions& options) {
  const NumberDecoder decoder(raw_real(options));
  if (options.wanted > 1 || !options.columns.empty()) {
    throw bytes.error("raw binary has no columns; for columns, save it as .npy");
  }
  const std::size_t size = decoder.member.size;
  const bool is_big_endian = options.byte_order == "big";
  Collector values(bytes, options);
  // Fortran's sequential files frame each record with its length, in four bytes at either end.
  const std::uint64_t record = to_integer(bytes.peek(4).substr(0, 4), is_big_endian);
  const bool may_be_record = record > 0 && record % size == 0;
  skip(bytes, options.skip_bytes);
  const std::string_view head = bytes.peek(256).substr(0, 256);
  if (head.size() >= 8 && std::ranges::any_of(head, is_digit) &&
      std::ranges::all_of(head,
                          [](char c) { return (c >= ' ' && c <= '~') || contains("\t\r\n", c); })) {
    values.note("The file looks like text, but was read as raw binary because of --raw.");
  }

  for (std::size_t at = options.skip_bytes;; at += size) {
    // The closing length starts 4 + record bytes in, which may be inside the next value.
    if (may_be_record && options.skip_bytes <= 4 && at <= record + 4 && record + 4 < at + size) {
      const std::size_t gap = record + 4 - at;
      const std::string_view rest = bytes.peek(gap + 5);
      if (rest.size() >= gap + 4 && to_integer(rest.substr(gap, 4), is_big_endian) == record) {
        if (options.skip_bytes != 4 || rest.size() > gap + 4) {
          throw bytes.error(
              "it holds Fortran records; give --skip-bytes 4 for a single record, or "
              "write it with access='stream'");
        }
        bytes.consume(4);
        values.note("The length that closes the Fortran record was left out.");
      }
    }
    double value = 0;
    if (read_stored(bytes, decoder, {&value, 1}) == 0) break;
    values.add(0, round_checked(value, options.type));
  }
  if (const std::size_t left = bytes.peek(1).size(); left > 0) {
    throw bytes.error(
        fmt::format("its {} bytes of data are not a multiple of the {} in an {}; "
                    "check --raw and --skip-bytes",
                    values.size() * size + left, size, options.raw));
  }
  Numbers numbers = values.finish();
  numbers.stored_type = decoder.member.type;
  return numbers;
}

}  // namespace redscope

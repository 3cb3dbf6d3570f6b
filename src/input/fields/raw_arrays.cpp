#include "src/input/fields/raw_arrays.hpp"

#include <fmt/core.h>

#include <map>

#include "src/input/fields/fortran_records.hpp"
#include "src/input/fields/number_decoder.hpp"
#include "support/characters.hpp"
#include "support/number_words.hpp"

namespace redscope {
namespace {

using ReadBytes = std::function<void(std::uint64_t, std::span<char>)>;

StoredMember raw_real(const std::string& word, bool is_big_endian) {
  const auto* type = std::ranges::find_if(kFloatTypes, [&](auto t) { return name(t) == word; });
  if (type == kFloatTypes.end()) throw UserError("--raw is f64, f32, f16 or bf16");
  const std::size_t size = *type == FloatType::f64 ? 8 : *type == FloatType::f32 ? 4 : 2;
  return {StoredMember::Kind::real, size, *type, needs_swap(is_big_endian)};
}

/// What a few thousand values from all over an array look like.
struct ValueSurvey {
  std::size_t nonzero = 0;
  std::size_t subnormal = 0;  ///< as small integers are, if they are taken for reals
  std::size_t wild = 0;       ///< NaN, or of a size that random bits have and results seldom do

  ValueSurvey(const ReadBytes& read, std::uint64_t bytes, const StoredMember& member) {
    constexpr std::uint64_t kBlocks = 64;
    constexpr std::uint64_t kBlock = 64;
    if (member.size < 4) return;  // any 16 bits are a likely number
    const double least = member.size == 8 ? 0x1p-1022 : 0x1p-126;
    const double most = member.size == 8 ? 1e100 : 1e20;
    const std::uint64_t count = bytes / member.size;
    std::array<char, 8 * kBlock> stored{};
    for (std::uint64_t at = 0; at < count; at += std::max(kBlock, count / kBlocks)) {
      std::vector<double> values(std::min(kBlock, count - at));
      read(at * member.size, {stored.data(), values.size() * member.size});
      NumberDecoder(member).decode(stored.data(), member.size, values);
      for (const double value : values) {
        if (value == 0) continue;
        const double size = std::abs(value);
        ++nonzero;
        subnormal += size < least ? 1 : 0;
        wild += std::isinf(size) || (size > 1 / most && size < most) ? 0 : 1;
      }
    }
  }

  [[nodiscard]] bool has_integers() const { return subnormal > 0 && 3 * subnormal >= nonzero; }
};

/// Such as "--byte-order big", if the values are wild as they are read, and tame under that.
std::string likelier_reading(const ReadBytes& read, std::uint64_t bytes,
                             const StoredMember& member) {
  const ValueSurvey given(read, bytes, member);
  if (given.wild == 0 || 8 * given.wild < given.nonzero) return "";
  const auto is_tame = [&](const StoredMember& other, std::uint64_t skipped) {
    const auto from_there = [&](std::uint64_t at, std::span<char> into) {
      read(at + skipped, into);
    };
    const ValueSurvey survey(from_there, bytes - skipped, other);
    return survey.nonzero > 0 && 16 * survey.wild < given.wild;
  };
  const bool is_big_endian = member.is_swapped == needs_swap(true);
  if (is_tame(raw_real(std::string(name(member.type)), !is_big_endian), 0))
    return is_big_endian ? "--byte-order little" : "--byte-order big";
  // Few values can look tame by chance under one of the other readings.
  constexpr std::size_t kFewestWild = 4;
  if (given.wild < kFewestWild) return "";
  if (member.size == 4 && bytes % 8 == 0 && is_tame(raw_real("f64", is_big_endian), 0))
    return "--raw f64";
  return member.size == 8 && is_tame(member, 4) ? "4 more bytes skipped by --skip-bytes" : "";
}

class RawLister {
 public:
  RawLister(ByteSource& bytes, const RawFormat& format, bool trusts_type)
      : source_(bytes),
        format_(format),
        trusts_type_(trusts_type),
        file_(std::make_shared<PagedFile>(bytes)) {}

  StoredFile list() {
    // --skip-bytes 4 is one way to read a single record.
    if (format_.skip_bytes == 0 || format_.skip_bytes == 4) {
      if (std::optional<FortranRecords> records = find_fortran_records(*file_))
        return list_records(std::move(*records));
    }
    return {{stream()}};
  }

 private:
  StoredArray stream() {
    if (format_.skip_bytes > file_->size()) throw UserError("--skip-bytes passes its end");
    const std::uint64_t bytes = file_->size() - format_.skip_bytes;
    const StoredMember member = raw_real(format_.type, format_.byte_order == "big");
    const ReadBytes read = [file = file_, start = format_.skip_bytes](std::uint64_t at,
                                                                      std::span<char> into) {
      file->read(start + at, into);
    };
    if (bytes % member.size != 0) {
      throw UserError(
          fmt::format("its {} bytes of data are not a multiple of the {} in an {}; check --raw and "
                      "--skip-bytes",
                      bytes, member.size, format_.type));
    }
    const std::string likelier = likelier_reading(read, bytes, member);
    const std::string doubt = fmt::format(
        "many values are NaN, huge or tiny, and with {} they are ordinary numbers", likelier);
    if (!likelier.empty() && format_.byte_order.empty()) {
      throw MisreadError(fmt::format(
          "{}: as little-endian {}, {}; give that, or --byte-order little to read it as it is",
          source_.name(), format_.type, doubt));
    }
    StoredArray array = array_of("array", {}, bytes, member, read, trusts_type_);
    if (!likelier.empty()) array.notes.push_back("As the file was read, " + doubt + ".");
    if (looks_like_text(read, bytes))
      array.notes.emplace_back(
          "The file looks like text, but was read as raw binary because of --raw.");
    return array;
  }

  static bool looks_like_text(const ReadBytes& read, std::uint64_t bytes) {
    std::string head(std::min<std::uint64_t>(bytes, 256), '\0');
    read(0, head);
    return head.size() >= 8 && std::ranges::any_of(head, is_digit) &&
           std::ranges::all_of(
               head, [](char c) { return (c >= ' ' && c <= '~') || contains("\t\r\n", c); });
  }

  StoredFile list_records(FortranRecords found) {
    constexpr std::size_t kMostNamedRecords = 100;  // a chosen limit, to keep reports short
    const auto records = std::make_shared<const FortranRecords>(std::move(found));
    const std::vector<std::uint64_t>& lengths = records->lengths;
    const std::string order = records->is_big_endian ? "big" : "little";
    if (!format_.byte_order.empty() && format_.byte_order != order) {
      throw MisreadError(fmt::format(
          "{}: it holds {}-endian Fortran records; leave out --byte-order", source_.name(), order));
    }
    if (format_.skip_bytes > 0 && lengths.size() > 1)
      throw UserError(
          fmt::format("it holds {} Fortran records; leave out --skip-bytes", lengths.size()));

    const bool is_grouped = lengths.size() > kMostNamedRecords;
    std::map<std::uint64_t, std::vector<std::uint64_t>> starts;  // by length, or else by number
    for (std::uint64_t record = 0, start = 0; record < lengths.size(); start += lengths[record++]) {
      if (lengths[record] > 0) starts[is_grouped ? lengths[record] : record].push_back(start);
    }
    StoredFile file;
    for (auto& [key, rows] : starts) {
      const std::uint64_t length = is_grouped ? key : lengths[key];
      const Shape64 outer = is_grouped ? Shape64{rows.size()} : Shape64{};
      const ReadBytes read = [paged = file_, records, length, rows = std::move(rows)](
                                 std::uint64_t at, std::span<char> into) {
        for (std::size_t count = 0; !into.empty(); into = into.subspan(count), at += count) {
          count = std::min(into.size(), length - at % length);
          records->data.read(*paged, rows[at / length] + at % length, into.first(count));
        }
      };
      const std::string name = is_grouped ? fmt::format("records_of_{}_bytes", length)
                                          : fmt::format("record{}", key + 1);
      file.arrays.push_back(array_of(name, outer, length,
                                     raw_real(format_.type, records->is_big_endian), read,
                                     trusts_type_ && lengths.size() == 1));
    }
    return file;
  }

  /// Integers that were taken for reals would differ by an ulp, and pass for rounding.
  static StoredArray array_of(const std::string& name, Shape64 shape, std::uint64_t row_bytes,
                              StoredMember member, const ReadBytes& read, bool is_trusted) {
    const std::uint64_t bytes = element_count(shape) * row_bytes;
    if (row_bytes % member.size != 0 ||
        (!is_trusted && ValueSurvey(read, bytes, member).has_integers()))
      member = {StoredMember::Kind::signed_integer, row_bytes % 4 == 0 ? 4U : 1U, FloatType::f64,
                member.is_swapped};
    StoredArray array;
    array.name = name;
    shape.push_back(row_bytes / member.size);
    array.shape = std::move(shape);
    array.type = StoredType::of(member);
    if (member.kind != StoredMember::Kind::real) {
      array.notes.push_back(
          fmt::format("The {} of {} do not fit --raw, and were read as {}-byte integers.",
                      counted(row_bytes, "byte"), name, member.size));
    }
    load_densely(array, read);
    return array;
  }

  const ByteSource& source_;
  const RawFormat& format_;
  bool trusts_type_;
  std::shared_ptr<PagedFile> file_;
};

}  // namespace

void check_raw_format(const RawFormat& format) {
  if (!format.byte_order.empty() && format.byte_order != "little" && format.byte_order != "big")
    throw UserError("--byte-order is little or big");
  if (!format.type.empty()) {
    raw_real(format.type, false);
  } else if (format.skip_bytes > 0 || format.byte_order == "big") {
    throw UserError("--skip-bytes and --byte-order are for raw binary; give --raw TYPE too");
  }
}

StoredFile list_raw(ByteSource& bytes, const RawFormat& format, bool trusts_type) {
  RawLister lister(bytes, format, trusts_type);
  try {
    return lister.list();
  } catch (const MisreadError&) {
    throw;
  } catch (const UserError& error) {
    throw bytes.error(error.what());
  }
}

void refuse_untyped_records(ByteSource& bytes) {
  if (!bytes.is_plain_file() || !starts_as_binary(bytes)) return;
  PagedFile file(bytes);
  try {
    const std::optional<FortranRecords> records = find_fortran_records(file);
    if (!records) return;
    throw UserError(fmt::format(
        "it holds {}, and Fortran does not store their type; give --raw f64 or --raw f32",
        counted(records->lengths.size(), "unformatted record")));
  } catch (const UserError& error) {
    throw bytes.error(error.what());
  }
}

}  // namespace redscope

#include <fmt/core.h>
#include <mpfr.h>

#include <bit>
#include <cstdio>
#include <random>

#include "tests/catch.hpp"
#include "tests/src/input/scratch_file.hpp"

namespace redscope {
namespace {

using namespace std::string_literals;

double rounded_by_mpfr(const std::string& text, FloatType type) {
  const FloatTraits t = traits(type);
  const mpfr_exp_t emin = mpfr_get_emin();
  const mpfr_exp_t emax = mpfr_get_emax();
  mpfr_set_emin(t.min_exponent() - t.precision + 2);
  mpfr_set_emax(t.max_exponent + 1);
  mpfr_t x;
  mpfr_init2(x, t.precision);
  mpfr_subnormalize(x, mpfr_strtofr(x, text.c_str(), nullptr, 0, MPFR_RNDN), MPFR_RNDN);
  const double result = mpfr_get_d(x, MPFR_RNDN);
  mpfr_clear(x);
  mpfr_set_emin(emin);
  mpfr_set_emax(emax);
  return result;
}

/// Exact spellings of the tie above `value`, and of numbers too near it for a double to tell.
void add_near_tie(double value, FloatType type, std::vector<std::string>& texts) {
  mpfr_t x;
  mpfr_init2(x, 120);
  for (const int side : {-1, 0, 1}) {
    mpfr_set_d(x, ulp(value, type), MPFR_RNDN);
    mpfr_div_2ui(x, x, 1, MPFR_RNDN);
    mpfr_add_d(x, x, value, MPFR_RNDN);
    if (side < 0) mpfr_nextbelow(x);
    if (side > 0) mpfr_nextabove(x);
    for (const char* format : {"%.900Rg", "-%.900Rg", "%Ra", "-%Ra"}) {
      std::string text(1000, ' ');
      text.resize(static_cast<std::size_t>(mpfr_snprintf(text.data(), text.size(), format, x)));
      texts.push_back(text);
    }
  }
  mpfr_clear(x);
}

TEST_CASE("text is rounded once, as MPFR rounds it, at and around ties") {
  std::mt19937_64 random(1);
  for (const FloatType type : kFloatTypes) {
    const FloatTraits t = traits(type);
    std::vector<std::string> texts;
    for (const double edge : {0.0, 1.0, smallest_normal(type), largest_finite(type)}) {
      add_near_tie(edge, type, texts);
    }
    const int lowest = t.min_exponent() - t.precision;
    for (int i = 0; i < 200; ++i) {
      const auto exponent = static_cast<int>(random() % std::uint64_t(t.max_exponent - lowest));
      const double x = std::ldexp(static_cast<double>(random() >> 11), lowest + exponent - 52);
      add_near_tie(round_to(type, x), type, texts);
      texts.push_back(fmt::format("{}", x));
    }
    std::string file;
    for (const std::string& text : texts) file += text + "\n";
    ReadOptions options;
    options.type = type;
    const Values values = read_bytes(file, options).arrays[0];
    REQUIRE(values.size() == texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      INFO(name(type) << " " << texts[i]);
      REQUIRE(bits(values[i]) == bits(rounded_by_mpfr(texts[i], type)));
    }
  }
}

TEST_CASE("option values and special values") {
  const auto parse = [](const char* text) { return parse_number(text, FloatType::f64); };
  CHECK(parse("2e6") == 2e6);
  CHECK(parse("0x1p-3") == 0.125);
  CHECK(std::signbit(parse("-0")));
  for (const char* text : {"-inf", "-Infinity", "-1.#INF00", "\u2212\u221E"}) {
    CHECK(parse(text) == -HUGE_VAL);
  }
  for (const char* text : {"NaN", "-nan(ind)", "NaNQ", "-1.#IND"}) CHECK(std::isnan(parse(text)));
  for (const char* text : {"", "+", "+-1", "1e", "0x", "1,5", "1 2", "1e999", "1-100", "info"}) {
    CHECK_THROWS_AS(parse(text), UserError);
  }
}

std::string encode(std::uint64_t word, std::size_t size, bool big) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i) bytes += char(word >> 8 * (big ? size - 1 - i : i));
  return bytes;
}

std::string doubles(const Values& values, bool big = false) {
  std::string bytes;
  for (const double x : values) bytes += encode(std::bit_cast<std::uint64_t>(x), 8, big);
  return bytes;
}

std::string npy(const char* dtype, const char* shape, const std::string& data, bool fortran = false,
                char version = 1) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }} \n", dtype,
                  fortran ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' + encode(header.size(), version == 1 ? 2 : 4, false) +
         header + data;
}

Values values_of(std::string_view bytes, const std::vector<std::string>& words = {}) {
  return read_bytes(bytes, flags(words)).arrays[0];
}

void check_refused(std::string_view bytes, const std::string& cause,
                   const std::vector<std::string>& words = {}) {
  CHECK_THAT(refusal(bytes, flags(words)), ContainsSubstring(cause));
}

TEST_CASE("npy in every version, byte order and type") {
  for (const bool big : {false, true}) {
    for (const char version : {'\1', '\2', '\3'}) {
      CHECK(values_of(npy(big ? ">f8" : "<f8", "2,", doubles({0.1, -2}, big), false, version)) ==
            Values{0.1, -2});
    }
    const Numbers single = read_bytes(npy(big ? ">f4" : "<f4", "", encode(0x3fc00000, 4, big)));
    CHECK(single.arrays[0] == Values{1.5});
    CHECK(single.stored_type == FloatType::f32);
    std::string halves;
    for (const unsigned word : {0x3e00U, 0x8001U, 0x7bffU, 0xfc00U}) halves += encode(word, 2, big);
    CHECK(values_of(npy(big ? ">f2" : "<f2", "4, 1", halves)) ==
          Values{1.5, -0x1p-24, 65504, -HUGE_VAL});
  }
}

TEST_CASE("npy tables in C and Fortran order, and bad npy") {
  for (const std::string& file : {npy("<f8", "2, 3", doubles({1, 2, 3, 4, 5, 6})),
                                  npy("<f8", "2, 3", doubles({1, 4, 2, 5, 3, 6}), true)}) {
    CHECK(values_of(file, {"--column", "2"}) == Values{2, 5});
    CHECK(values_of(file, {"--all-columns"}) == Values{1, 2, 3, 4, 5, 6});
    CHECK(read_bytes(file, flags({"--dot", "--column", "3", "--column", "1"})).arrays ==
          std::vector<Values>{{3, 6}, {1, 4}});
    check_refused(file, "--column");
    for (std::size_t size = 6; size < file.size(); ++size) {
      check_refused(file.substr(0, size), "cut short", {"--all-columns"});
    }
  }
  check_refused(npy("<i8", "1,", doubles({1})), "dtype is <i8");
  check_refused(npy("<f8", "1000000000000000000,", ""), "memory");
  check_refused(npy("<f8", "1,", doubles({1, 2})), "more bytes");
  check_refused(npy("<f8", "0,", ""), "no numbers");
}

TEST_CASE("raw binary") {
  const Values values{0.1, -2};
  CHECK(values_of(doubles(values), {"--raw", "f64"}) == values);
  CHECK(values_of("abc" + doubles(values, true),
                  {"--raw", "f64", "--byte-order", "big", "--skip-bytes", "3"}) == values);
  CHECK(values_of("\xc0\x3f", {"--raw", "bf16"}) == Values{1.5});
  check_refused(doubles(values), "--raw");
  check_refused(doubles(values) + "x", "17 bytes", {"--raw", "f64"});

  const std::string record = encode(16, 4, false) + doubles(values) + encode(16, 4, false);
  check_refused(record, "give --raw f64 or --raw f32");
  CHECK(values_of(record, {"--raw", "f64"}) == values);
  check_refused(record + record, "Fortran records", {"--raw", "f64", "--skip-bytes", "4"});
  CHECK(values_of(record, {"--raw", "f64", "--skip-bytes", "4"}) == values);
}

std::string gzip(std::string_view bytes) {
  const ScratchFile file(bytes);
  std::FILE* pipe = popen(("gzip -c < '" + file.path + "'").c_str(), "r");
  std::string packed;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) packed += static_cast<char>(c);
  REQUIRE(pclose(pipe) == 0);
  return packed;
}

TEST_CASE("a dtype may be spelt in any way that NumPy reads") {
  for (const char* dtype : {"f8", "=f8", "|f8", "d", "<d", "float64", "double"}) {
    INFO(dtype);
    CHECK(values_of(npy(dtype, "2,", doubles({0.1, 3}))) == Values{0.1, 3});
  }
  check_refused(npy("i8", "1,", doubles({0.1})), "its dtype is i8");
  check_refused(npy("", "1,", doubles({0.1})), "its dtype is");
}

TEST_CASE("gzip is unpacked whole or refused") {
  const std::string packed = gzip("1\n2\n");
  CHECK(values_of(packed + gzip("") + gzip("3\n")) == Values{1, 2, 3});
  CHECK(values_of(gzip(npy("<f8", "1,", doubles({0.1})))) == Values{0.1});
  for (std::size_t size = 3; size < packed.size(); ++size) {
    INFO(size);
    check_refused(packed.substr(0, size), "cut short");
    check_refused(packed + packed.substr(0, size), "cut short");
  }
  std::string damaged = packed;
  damaged[damaged.size() - 6] ^= 1;  // in the checksum
  check_refused(damaged, "damaged");
  damaged = packed;
  damaged[damaged.size() - 4] ^= 1;  // in the length
  check_refused(damaged, "damaged");
  check_refused(packed + "3\n4\n", "damaged");

  const std::string zeros(100'000, '\0');
  CHECK(values_of(packed + zeros + packed + zeros) == Values{1, 2, 1, 2});
  std::string with_extra_field = packed;
  with_extra_field[3] |= 4;
  with_extra_field.insert(10, 2, '\0');
  CHECK(values_of(with_extra_field) == Values{1, 2});

  std::string text;
  for (int i = 0; i < 100'000; ++i) text += std::to_string(i) + "\n";
  const std::string large = gzip(text);
  CHECK(values_of(large + large).size() == 200'000);
  check_refused(large.substr(0, large.size() / 2), "cut short");
  check_refused(large.substr(0, large.size() - 1), "cut short");
}

TEST_CASE("standard input may be a pipe") {
  const std::string packed = gzip("1.5\n2\n");
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  REQUIRE(write(ends[1], packed.data(), packed.size()) == std::ssize(packed));
  close(ends[1]);
  dup2(ends[0], STDIN_FILENO);
  CHECK(read_numbers("-", {}).arrays[0] == Values{1.5, 2});
  CHECK_THROWS_WITH(read_numbers(".", {}), ContainsSubstring("cannot be read"));
}

TEST_CASE("Matrix Market") {
  const std::string matrix = "%%MatrixMarket matrix ";
  const std::string array = matrix + "array real general\n% note\n2 2\n1\n2\n3\n4\n";
  CHECK(values_of(array) == Values{1, 2, 3, 4});
  CHECK(values_of(array, {"--column", "2"}) == Values{3, 4});
  CHECK(values_of(matrix + "array integer symmetric\n2 2\n1\n2\n3\n") == Values{1, 2, 2, 3});
  CHECK(values_of(matrix + "array real skew-symmetric\n3 3\n1\n2\n3\n") ==
        Values{1, -1, 2, -2, 3, -3, 0, 0, 0});
  CHECK(values_of(matrix + "coordinate pattern general\n9 9 2\n1 2\n9 9\n") == Values{1, 1});
  const std::string symmetric = matrix + "coordinate real symmetric\n3 3 2\n";
  const Numbers expanded = read_bytes(symmetric + "1 1 5\n3 1 1D-1\n");
  CHECK(expanded.arrays[0] == Values{5, 0.1, 0.1});
  CHECK_THAT(expanded.notes.at(0), ContainsSubstring("expanded to all 3"));

  check_refused(symmetric + "1 1 5\n", "after 1 of 2 entries");
  check_refused(array + "5\n", ":8: there are more than the 4 entries");
  check_refused(symmetric + "1 1 5\n4 1 1\n", ":4: (4, 1) is not in a 3 by 3 matrix");
  check_refused(symmetric + "1 2 5\n2 1 5\n", "one triangle");
  check_refused(matrix + "array complex general\n1 1\n1 2\n", "complex");
  check_refused(matrix + "array real general\n99999999999 99999999999\n", "memory");
}

}  // namespace
}  // namespace redscope

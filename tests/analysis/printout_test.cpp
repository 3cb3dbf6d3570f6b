#include "analysis/compare/printout.hpp"

#include "analysis/compare/printed_number.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

using Texts = std::vector<std::string>;

Printout printout_of(const std::string& text) {
  Printout printout;
  printout.add({"", has_decimal_commas(text)}, text);
  return printout;
}

Texts numbers_in(const std::string& text) {
  const Printout printout = printout_of(text);
  Texts numbers;
  for (std::size_t id = 0; id < printout.numbers().size(); ++id)
    numbers.emplace_back(printout.number(id));
  return numbers;
}

TEST_CASE("numbers are found as programs print them") {
  CHECK(numbers_in("E=-1.5e-3eV, f64 x2: .5 in 12s.\r\n") == Texts{"-1.5e-3", ".5", "12"});
  CHECK(numbers_in("1.5D+00-2.5D+00 1.25-100 1.5-100.5 1.E5") ==
        Texts{"1.5D+00", "-2.5D+00", "1.25-100", "1.5", "-100.5", "1.E5"});
  CHECK(numbers_in("-nan Infinity info 0x1.8p+1 nano") == Texts{"-nan", "Infinity", "0x1.8p+1"});
  CHECK(printed_value("1.25-100") == 1.25e-100);
  CHECK(printed_value("-2.5D+01") == -25);
  CHECK(significant_places("-0.0120e+05") == std::vector<std::size_t>{4, 5, 6});
  CHECK(significant_digits("-0x0.e8p+10") == 2);
  CHECK(significant_digits("1.250-100") == 4);
  CHECK(significant_digits("-0.00D+10") == 0);
  CHECK(last_place("-0.0120e+05") == 10);
}

TEST_CASE("a comma is a decimal mark only where it can be nothing else") {
  CHECK(numbers_in("energy 0,60000000000000009; mass 1,5") == Texts{"0,60000000000000009", "1,5"});
  CHECK(numbers_in("x -1,5E-03") == Texts{"-1,5E-03"});
  CHECK(printed_value("-1,5E-03") == -1.5e-3);
  CHECK(numbers_in("7,12345\n8,12346") == Texts{"7", "12345", "8", "12346"});
  CHECK(numbers_in("cell (3,4) of 1,024") == Texts{"3", "4", "1", "024"});
  CHECK(numbers_in("x 0,025") == Texts{"0,025"});
  CHECK(numbers_in("x 1234,025") == Texts{"1234,025"});
  CHECK(numbers_in("cell 003,004") == Texts{"003", "004"});
  CHECK(numbers_in("1,0.25\n2,00012,3") == Texts{"1", "0.25", "2", "00012", "3"});
}

TEST_CASE("dates and times of day are passed over, but not the numbers beside them") {
  CHECK(numbers_in("[2026-12-27T05:52:04.123] energy 1.5") == Texts{"1.5"});
  CHECK(numbers_in("Sun Dec 27 05:52:04 2026: 2.5 at  5: 4: 3 27Dec2026") == Texts{"2.5"});
  CHECK(numbers_in("cells 12:30") == Texts{"12", "30"});
  CHECK(printout_of("Date : Dec 27 2026").lines()[0].skeleton ==
        printout_of("Date : Jan  3 2027").lines()[0].skeleton);
}

TEST_CASE("every form of date that starts with a digit is passed over") {
  for (const std::string date :
       {"2026-12-27T05:52:04", "2026-12-27", "2026/12/27", "27/12/2026", "27.12.2026", "15:52:04",
        "5: 2: 4", "7Dec2026", "27Dec2026", "27 Dec 2026", "27-Dec-2026"}) {
    CHECK(numbers_in(date + " 27.12 2026-1") == Texts{"27.12", "2026", "-1"});
  }
}

TEST_CASE("a text of more lines than a block holds keeps each in its place") {
  constexpr std::size_t kLines = BlockList<int>::kBlockItems + 100;
  std::string text;
  for (std::size_t line = 0; line < kLines; ++line) text += std::to_string(line) + " 0.5\n";
  const Printout printout = printout_of(text);
  REQUIRE(printout.lines().size() == kLines);
  REQUIRE(printout.numbers().size() == 2 * kLines);
  std::size_t in_place = 0;
  for (std::size_t line = 0; line < kLines; ++line) {
    if (printout.lines()[line].first_number == 2 * line &&
        printout.numbers()[2 * line + 1].line == line &&
        printout.number(2 * line) == std::to_string(line))
      ++in_place;
  }
  CHECK(in_place == kLines);
}

TEST_CASE("digits are those shared, and no more than were printed") {
  CHECK(common_digits({"1", "0.99999999999999989"}) == 15);
  CHECK(common_digits({"3.48984e-07", "9.7253e-08"}) == 0);
  CHECK(common_digits({"2.50", "2.50"}) == 3);
  CHECK(common_digits({"2.50", "nan"}) == 0);
}

std::vector<std::uint32_t> aligned(const char* a, const char* b) {
  return align(printout_of(a), printout_of(b));
}

TEST_CASE("lines keep their partners when solves differ in length or ranks in order") {
  using Lines = std::vector<std::uint32_t>;
  CHECK(aligned("r 9\nr 8\nr 7\nsolved\nr 6\nend", "r 9\nsolved\nr 6\nr 5\nr 4\nend") ==
        Lines{0, kNoLine, kNoLine, 1, 2, 5});
  CHECK(aligned("rank 0: 1.5\nrank 1: 2.5", "rank 1: 2.6\nrank 0: 1.4") == Lines{1, 0});
  CHECK(aligned("share 1.5\nshare 2.5", "share 2.5\nshare 1.5") == Lines{1, 0});
  CHECK(aligned("a 1\nb 2", "b 3\na 4") == Lines{1, 0});
  CHECK(aligned("157 steps 1e-7", "warning\n155   steps 2e-7") == Lines{1});
}

}  // namespace
}  // namespace redscope

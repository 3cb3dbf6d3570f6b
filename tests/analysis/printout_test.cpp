#include "analysis/compare/variation.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

using Texts = std::vector<std::string>;

Texts numbers_in(const std::string& text) {
  const PrintedLine line = read_printout(text).at(0);
  Texts numbers;
  for (std::size_t i = 0; i < line.numbers.size(); ++i) numbers.push_back(line.number(i));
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
}

TEST_CASE("digits are those shared, and no more than were printed") {
  CHECK(common_digits({"1", "0.99999999999999989"}) == 15);
  CHECK(common_digits({"3.48984e-07", "9.7253e-08"}) == 0);
  CHECK(common_digits({"2.50", "2.50"}) == 3);
  CHECK(common_digits({"2.50", "nan"}) == 0);
}

std::vector<std::size_t> aligned(const char* a, const char* b) {
  return align(read_printout(a), read_printout(b));
}

TEST_CASE("lines keep their partners when solves differ in length or ranks in order") {
  using Lines = std::vector<std::size_t>;
  CHECK(aligned("r 9\nr 8\nr 7\nsolved\nr 6\nend", "r 9\nsolved\nr 6\nr 5\nr 4\nend") ==
        Lines{0, kNoLine, kNoLine, 1, 2, 5});
  CHECK(aligned("rank 0: 1.5\nrank 1: 2.5", "rank 1: 2.5\nrank 0: 1.5") == Lines{1, 0});
  CHECK(aligned("a 1\nb 2", "b 2\na 1") == Lines{1, 0});
  CHECK(aligned("157 steps 1e-7", "warning\n155   steps 2e-7") == Lines{1});
}

TEST_CASE("a coarse timer is noise as soon as one order fails to repeat it") {
  Variation variation({"x 1 t 1\n", ""}, {});
  const auto reading = [&](const char* output) { return variation.read({output, ""}); };
  variation.add_order(reading("x 1 t 1\n"), reading("x 1 t 1\n"));
  variation.add_order(reading("x 2 t 2\n"), reading("x 2 t 1\n"));
  CHECK(variation.moved() == std::set<Spot>{{Spot::Kind::number, 0, 0}});
}

TEST_CASE("a number of few digits must repeat several times before order gets the blame") {
  Variation variation({"x 1 t 1\n", ""}, {});
  variation.add_order({}, Reading{});
  variation.add_order(variation.read({"x 2 t 2\n", ""}), variation.read({"x 2 t 2\n", ""}));
  CHECK(variation.moved().size() == 2);
  int runs = 0;
  variation.settle_doubts(
      [&](std::size_t order) {
        return ++runs, RunOutcome{order == 0 ? "x 1 t 1\n" : "x 2 t 1\n", ""};
      },
      16);
  CHECK(variation.moved() == std::set<Spot>{{Spot::Kind::number, 0, 0}});
  CHECK(runs == 6);
}

TEST_CASE("a run that dies half way moves only the ending") {
  Variation variation({"x 1.25\ny 2\n", ""}, {});
  variation.add_order(variation.read({"x 1.2", "exit status 1"}), std::nullopt);
  CHECK(variation.moved() == std::set<Spot>{{Spot::Kind::ending}});
}

}  // namespace
}  // namespace redscope

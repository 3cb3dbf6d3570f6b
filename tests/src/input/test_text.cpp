#include <cmath>

#include "tests/catch.hpp"
#include "tests/src/input/scratch_file.hpp"

namespace redscope {
namespace {

const ReadOptions kEnergy = flags({"--column", "energy"});

void check_values(std::string_view text, const Values& values, const ReadOptions& options = {}) {
  INFO(text.substr(0, 200));
  CHECK(read_bytes(text, options).arrays == std::vector<Values>{values});
}

void check_text_refused(std::string_view text, const std::string& cause,
                        const ReadOptions& options = {}) {
  INFO(text.substr(0, 200));
  CHECK_THAT(refusal(text, options), ContainsSubstring(cause));
}

void check_note(std::string_view text, const std::string& note, const ReadOptions& options = {}) {
  INFO(text);
  const auto notes = read_bytes(text, options).notes;
  REQUIRE(notes.size() == 1);
  CHECK_THAT(notes[0], ContainsSubstring(note));
}

TEST_CASE("a list gives the same values however it is saved") {
  for (const char* text : {
           "1.5\n-2\n300\n",
           "1.5\r-2\r300",
           "\uFEFF# residuals\r\n0x1.8p+0\r\n\r\n\u22122\r\n+3e2\r\n",
           "Results of the run\n\nenergy (eV)\n1.5 # first\n-2\n% between\n300\n",
           "\t1.5\n\t-2\n\t300\n",
           "1.5 -2\n300\n",
           "1.5 \u00A0 -2\u00A0\n300\n",
           "1.5, -2, 300,\n",
           "1.5;-2;300\n",
           "1.5, -2,\n300\n",
           "1.5,\n-2,\n300,\n",
           "\"1.5\"\n\"-2\"\n\"300\"\n",
           " 0.15D+01 -2.d0\n .3Q+003\n",
           "0.15E 01-0.20E 01 0.30E 03\n",
           "1.500E+00-2.000E+00+3.000E+02\n",
           "1.5_dp -2._8 300. /\n",
       }) {
    check_values(text, {1.5, -2, 300});
  }
  check_values("0.25+150-0.5-101-0.1+100\n", {0.25e150, -0.5e-101, -0.1e100});
  check_values(" 2*0.5, 7.,\n 3*-1D0\n", {0.5, 0.5, 7, -1, -1, -1});
  check_values("2*1.5 4\n", {1.5, 1.5, 4});
  check_values("1.5\n1,234.5\n7\n", {1.5, 1234.5, 7});
}

TEST_CASE("a row whose label starts like a comment is never dropped without a word") {
  const ReadOptions none = flags({"--column", "2", "--comments", "none"});
  for (const std::string label : {"#1", "#b", "@b", "%b", "% change", "@ home", "!b", "//b"}) {
    for (const std::string& text : {"name,energy\n" + label + ",2\na,1\nc,4\n",
                                    "name;energy\r\na;2\r\n" + label + ";1,0\r\nc;4\r\n",
                                    label + ",2\na,1\nc,4\n", "a\t2\nc\t1\n" + label + "\t4\n"}) {
      check_text_refused(text, "may be a comment or a row", flags({"--column", "2"}));
      check_values(text, {2, 1, 4}, none);
    }
  }
  check_text_refused("a 2\n#b 1\nc 4\n", "may be a comment or a row", flags({"--column", "2"}));
  check_values("a 2\n#b 1\nc 4\n", {2, 1, 4}, none);
  check_text_refused("id,energy\n#1,2\n#2,1\n", "--comments", kEnergy);
  check_text_refused("#1,2\n#2,1\n", "--comments");
  check_text_refused("1\n", "--comments is none", flags({"--comments", "x"}));
  check_values("name,energy\n#b,2\n@a,1\nc,4\n", {1, 4},
               flags({"--column", "energy", "--comments", "#"}));
  check_values("name,energy\n\"#b\",2\nc,4\n", {2, 4}, kEnergy);
}

TEST_CASE("a row that was commented out is left out, with a note") {
  check_note("name,energy\na,1\n# b,2\nc,4\n", "Line 3 (\"# b,2\") was left out", kEnergy);
  check_note("id,energy\n#1,2\n2,1\n%3,4\n", "and 1 more", kEnergy);
  check_values("id,energy\n#1,2\n2,1\n%3,4\n", {1}, kEnergy);
  for (const char* text : {"#seed,7\nname,energy\na,1\n#a remark, with a comma\nc,4\n",
                           "#seed 7\n# t energy\n0 1\n#restart 2\n1 4\n"}) {
    check_values(text, {1, 4}, kEnergy);
    CHECK(read_bytes(text, kEnergy).notes.empty());
  }
}

TEST_CASE("a column gives the same values however its table is saved") {
  for (const char* text : {
           "id,energy\n1,1.5\n2,-1234.25\n",
           "id, Energy ,\n1, 1.5 ,\n,,\n2, -1234.25,\n",
           "\uFEFFRun 7, forces\r\n\r\nid;ENERGY\r\n1;1,5\r\n2;-1.234,25\r\n;\r\n",
           "sep=;\nid;energy\n1;1.5\n2;-1234.25\n",
           "Title,,\nname,energy,note\n\"a, \"\"b\"\"\",1.5,\"two\nlines\"\nNA,\"-1,234.25\",\n",
           "id,energy\n1,\"1,5\"\n2,\"-1234,25\"\n",
           "atom name\tenergy\tx\nAr 1\t1.5\t\nKr 2\t-1234.25\t3\n",
           "# made by savetxt\n# t energy f\n0 1.5 2\n1 -1234.25 3\n",
           "# t,energy\n0,1.5\n1,-1234.25\n",
           "t energy\ns eV\n-- ------\n0.0 1.5\n1.0-1234.25\n",
           "day,energy\n2024-01-02,1.5\n2024-01-03,-1234.25\n",
           "\"energy\"\n\"1\" 1.5\n\"2\" -1234.25\n",
           "energy\n1,5\n-1234,25\n",
           "id,energy\n1,1.5\n2,-1234.25\nTotal,-1232.75\nMean,-616.375\n",
       }) {
    check_values(text, {1.5, -1234.25}, kEnergy);
  }
}

TEST_CASE("options choose columns and settle what is ambiguous") {
  check_values("a,A\n1,2\n", {2}, flags({"--column", "A"}));
  check_values("1 2\n3 4\n", {2, 4}, flags({"--column", "2"}));
  check_values(",0\n0,1.5\n1,2.5\n", {1.5, 2.5}, flags({"--column", "2"}));
  check_values("a,b\n1,2\n3,4\n", {1, 2, 3, 4}, flags({"--all-columns"}));
  check_values("1,5\n2,25\n", {1.5, 2.25}, flags({"--decimal", "comma"}));
  check_values("1,5\n2,25\n", {1, 2}, flags({"--delimiter", ",", "--column", "1"}));
  check_values("a;b\n1;1,234\n", {1234}, flags({"--decimal", "point", "--column", "b"}));
  check_values("1:2\n3:4\n", {2, 4}, flags({"--delimiter", ":", "--column", "2"}));
  check_values("2\nxyz\nH 1.5\nO 2\n", {1.5, 2}, flags({"--skip-lines", "2", "--column", "2"}));

  const Numbers dot = read_bytes("x,y\n1,2\n3,4\n", flags({"--dot"}));
  CHECK(dot.arrays == std::vector<Values>{{1, 3}, {2, 4}});
  CHECK_THAT(dot.source, ContainsSubstring(", columns x and y"));
  CHECK(read_bytes("x y z\n1 2 3\n", flags({"--dot", "--column", "z", "--column", "1"})).arrays ==
        std::vector<Values>{{3}, {1}});
}

TEST_CASE("what was skipped, flattened or lost is noted") {
  check_note("1 2\n3 4\n", "--column");
  check_note("1\t2\n3\t4\n", "--column");
  check_note("My run\nid,energy\n1,2\n", "Line 1 (\"My run\") was skipped", kEnergy);
  check_note("l5\n2\n", "Line 1 (\"l5\") was skipped");
  check_note("id,energy\n1,2\nTotal:,2\n", "line 3 (\"Total:\"), was left out", kEnergy);
  check_note("id,energy\n1,2\nTotal,7\n3,4\n", "was read as data", kEnergy);
  check_note("id,energy\n1,2\n2,3\n,6\n", "Line 4 starts with an empty cell", kEnergy);
  check_note("energy\n1.5\n\n2\n", "Line 3 is empty", kEnergy);
  check_note("1.5\n\n2\n\n4\n\n", "Line 2 is empty, and was skipped with 1 more such line;");
  CHECK(read_bytes("\n1.5\n# more\n2\n\n\n", {}).notes.empty());
  check_note("1e999\n-1e400\n", "2 values too large for f64");
  check_note("1e-999\n0\n", "1 value too small for f64");
  CHECK(read_bytes("id,energy\n1,inf\n2,0\n", kEnergy).notes.empty());
}

TEST_CASE("a first row of numbers that may be no data is refused until --skip-lines settles it") {
  const ReadOptions second = flags({"--column", "2"});
  for (const char* text :
       {"0,1\n0.5,1.5\n1.5,2\n", "0,1,2\n7,1.5,3\n4,2,1\n", "id,2023,2024\na,1.5,2\nb,2,7\n",
        "land,2023\na,1.5\nb,2.0\n", "16 64 256\n0.5 1.5 3\n0.1 2 9\n"}) {
    check_text_refused(text, ":1: this line may be data or a header", second);
    check_values(text, {1.5, 2}, flags({"--column", "2", "--skip-lines", "1"}));
  }
  check_text_refused("400 450 500\n3 9 4\n", "--skip-lines 0 to read it as data");
  check_values("400 450 500\n3 9 4\n", {400, 450, 500, 3, 9, 4}, flags({"--skip-lines", "0"}));
  check_text_refused("# made today\n3\n0.5\n1\n2\n", ":2: this line may be data or the count");
  check_text_refused("4\n0.5 1\n2 3\n", "the count");
  check_text_refused("3 2\n0.5 1\n2 3\n4 5\n", "the count", second);

  check_values("0 1\n0.1 0.9\n", {1, 0.9}, second);
  check_values("0 0 0\n0.1 0.2 0.3\n", {0, 0.2}, second);
  check_values("1 2 3\n2 4 6\n", {2, 4}, second);
  check_values("# a b c\n0 1 2\n0.5 2.5 1\n", {1, 2.5}, second);
  check_values("4\n0.5\n1\n2\n", {4, 0.5, 1, 2});
}

TEST_CASE("a total among the rows is not added to them") {
  const char* const subtotals =
      "id,energy\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\ne,6\nTotal,18\n";
  check_values(subtotals, {1, 2, 4, 5, 6}, kEnergy);
  check_note("id,energy\na,1\nb,2\nSubtotal,3\nc,4\n", "Line 4 holds the sum", kEnergy);
  check_values("id,energy\n1,0.333\n2,0.333\n,0.667\n", {0.333, 0.333}, kEnergy);
  check_values("firm,energy\na,1\nTotal SA,5\nb,2\n", {1, 5, 2}, kEnergy);
}

TEST_CASE("a bad value is refused with its line and cause") {
  check_text_refused("1\n*******\n2\n", ":2: \"*******\" is a Fortran field overflow");
  check_text_refused("*******\n2\n", ":1: \"*******\" is a Fortran field overflow");
  check_text_refused("1.0 2.0\n3.0*****\n", "Fortran field overflow", flags({"--column", "1"}));
  for (const std::string first : {"1.5x", "l.5", "1O0", "1.2.3", "--1", "NA", "#N/A", "1.5 eV"}) {
    check_text_refused(first + "\n2\n3\n", ":1: ");
  }
  for (const std::string cell :
       {"", "NA", "#DIV/0!", "oops", "1.5-2", "2024-100", "12,34.5", "5%"}) {
    check_text_refused("name;energy\na;" + cell + "\nb;2.5\nc;3\n", ":2: ", kEnergy);
    check_text_refused("name;energy\na;1.5\nb;2\nc;" + cell + "\n", ":4: ", kEnergy);
  }
  check_text_refused("energy\noops\n1\n", ":2: ", kEnergy);
  check_text_refused("1\n\"\"\n2\n", ":2: ");
  check_text_refused("1,oops\n2,3.5\n3,4.5\n", ":1: ", flags({"--column", "2"}));
  check_text_refused("1.5\n27Dec2026\n", ":2: \"27Dec2026\" is a date");
  check_text_refused("1.5\n12:30\n", ":2: \"12:30\" is a date");
  check_text_refused("1.5\n2024-01-02\n", ":2: \"2024-01-02\" is a date");
  check_text_refused("2024-01-02 1.5\n2024-01-03 2.5\n", "is a date", flags({"--column", "1"}));
  check_text_refused("1.0E+002.0E+00 1\n", "run together");
  check_text_refused("1.5, 2*, 3\n", "repeat count of missing values");
  check_text_refused("1.5,,3\n", "a value is missing");
  check_text_refused("1\t2\t3\n4\t\t6\n", ":2: a value is missing");
  check_text_refused("id,energy\n1,2\n3\n4,5\n", ":3: \"3\" has 1 field where the table has 2",
                     kEnergy);
  check_text_refused("id,energy\n1,2\n3,1,234.5\n4,5\n", ":3: ", kEnergy);
  check_text_refused("id,energy\n1,2,5\n3,4,5\n", "no column", kEnergy);
  check_text_refused("id;energy\n1;1,5\n2;1.234\n", ":3: ", kEnergy);
  check_text_refused("a,energy\n\"x\ny\",1\nz,oops\n", ":4: ", kEnergy);
  check_text_refused("1e3 999999999999999*1\n", "memory");
}

TEST_CASE("an ambiguous or empty text is refused with the remedy") {
  check_text_refused("3,5\n4,75\n",
                     "--decimal comma for decimal commas, or --delimiter , for columns");
  check_text_refused("3,5\n", "--decimal comma");
  check_text_refused("1,234.5\n", "thousands");
  check_text_refused("id;energy\n1;1,234\n", "--decimal point", kEnergy);
  check_text_refused("id,energy\n1,2\n", "(1 \"id\", 2 \"energy\")");
  check_text_refused("# id energy\n1 2\n3 4\n", "(1 \"id\", 2 \"energy\")");
  check_text_refused("Time (s) Energy (eV)\n1 2\n3 4\n", "--column");
  check_text_refused("H 1.5\nO 2.5\n", "--column");
  check_text_refused("1.5,2\n3,4\n", "--all-columns");
  check_text_refused("energy,energy\n1,2\n", "both named", kEnergy);
  check_text_refused("a,b\n1,2\n", "no column \"0\"", flags({"--column", "0"}));
  for (const char* text : {"", "\n\n", "# nothing\n", "id,energy\n"}) {
    check_text_refused(text, "no numbers");
  }
  check_text_refused(
      "\xFF\xFE"
      "1",
      "UTF-16");
}

TEST_CASE("long texts and long rows are read whole") {
  Values values;
  std::string column;
  std::string row;
  for (int i = 0; i < 300'000; ++i) {
    values.push_back(i);
    column += std::to_string(i) + "\r\n";
    row += std::to_string(i) + ", ";
  }
  CHECK((read_bytes(column).arrays[0] == values));
  CHECK((read_bytes(row).arrays[0] == values));
  check_text_refused(column + "1,5\r\n", ":300001: \"1,5\" has a comma");
}

}  // namespace
}  // namespace redscope

// dump_fields FILE prints a line of JSON for each variable, and writes the values of the Nth to
// N.f64. dump_fields A B reads the first variable of both by the boxes of A, and prints how many
// values there are, how many differ, and its peak memory in kB. dump_fields A B all
// matches each variable of B with A's, and prints the largest difference or the obstacle as JSON.
// $RAW is the type of a raw file.

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "src/input/fields/open_fields.hpp"
#include "support/characters.hpp"
#include "support/user_error.hpp"

namespace {

using namespace redscope;

std::vector<double> values_of(FieldFile& file, std::size_t variable, const FieldBox& box) {
  std::size_t count = 1;
  for (const std::uint64_t extent : box.count) count *= extent;
  std::vector<double> values(count);
  file.read(variable, box, values);
  return values;
}

void dump(FieldFile& file) {
  for (std::size_t i = 0; i < file.variables().size(); ++i) {
    const FieldVariable& variable = file.variables()[i];
    const std::array contents{"real", "integer", "other"};
    std::string quoted = variable.name;
    replace_all(quoted, "\"", "\\\"");
    fmt::print(R"({{"name": "{}", "shape": {}, "content": "{}", "type": "{}", "fits": {}, )",
               quoted, variable.shape, contents[static_cast<std::size_t>(variable.content)],
               name(variable.type), variable.fits_double);
    try {
      std::ofstream out(fmt::format("{}.f64", i), std::ios::binary);
      std::vector<std::array<Shape64, 2>> boxes;
      for (const FieldBox& box : file.boxes(i)) {
        boxes.push_back({box.start, box.count});
        if (variable.content == FieldVariable::Content::other) continue;
        const std::vector<double> values = values_of(file, i, box);
        out.write(reinterpret_cast<const char*>(values.data()), 8 * std::ssize(values));
      }
      fmt::print("\"boxes\": {}, \"digest\": {}}}\n", boxes, file.digest(i));
    } catch (const UserError& error) {
      fmt::print("\"error\": \"{}\"}}\n", error.what());
    }
  }
}

void compare(FieldFile& a, FieldFile& b) {
  std::size_t count = 0;
  std::size_t differing = 0;
  for (const FieldBox& box : a.boxes(0)) {
    const std::vector<double> x = values_of(a, 0, box);
    const std::vector<double> y = values_of(b, 0, box);
    for (std::size_t i = 0; i < x.size(); ++i) differing += bits(x[i]) != bits(y[i]);
    count += x.size();
  }
  const std::string status =
      (std::ostringstream() << std::ifstream("/proc/self/status").rdbuf()).str();
  fmt::print("{} {} {}\n", count, differing, std::stol(status.substr(status.find("VmHWM:") + 6)));
}

/// Infinite if only digests can tell, and they differ.
double largest_gap(FieldFile& a, std::size_t i, FieldFile& b, std::size_t j) {
  if (a.variables()[i].content == FieldVariable::Content::other)
    return a.digest(i) == b.digest(j) ? 0 : HUGE_VAL;
  double largest = 0;
  for (const FieldBox& box : a.boxes(i)) {
    const std::vector<double> x = values_of(a, i, box);
    const std::vector<double> y = values_of(b, j, box);
    for (std::size_t k = 0; k < x.size(); ++k) {
      if (bits(x[k]) == bits(y[k])) continue;
      largest = std::isnan(x[k] - y[k]) ? HUGE_VAL : std::max(largest, std::abs(x[k] - y[k]));
    }
  }
  return largest;
}

void match_all(FieldFile& a, FieldFile& b) {
  for (std::size_t i = 0; i < a.variables().size(); ++i) {
    const FieldVariable& ours = a.variables()[i];
    const auto theirs = std::ranges::find(b.variables(), ours.name, &FieldVariable::name);
    const auto j = static_cast<std::size_t>(theirs - b.variables().begin());
    std::string outcome = theirs == b.variables().end() ? "missing" : b.match(j, a, i);
    if (outcome.empty() && theirs->shape != ours.shape) outcome = "of another shape";
    fmt::print("[\"{}\", \"{}\"]\n", ours.name,
               outcome.empty() ? fmt::to_string(largest_gap(a, i, b, j)) : outcome);
  }
}

}  // namespace

int main(int count, char** words) try {
  const char* const raw = std::getenv("RAW");
  const auto file = open_fields(words[1], {{raw == nullptr ? "" : raw, ""}});
  if (count == 4) {
    match_all(*file, *open_fields(words[2]));
    return 0;
  }
  count == 2 ? dump(*file) : compare(*file, *open_fields(words[2]));
} catch (const UserError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}

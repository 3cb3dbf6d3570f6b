// dump_fields FILE prints a line of JSON for each variable, and writes the values of the Nth to
// N.f64. dump_fields A B reads the first variable of both by the boxes of A, and prints how many
// values there are, how many differ, and its peak memory in kB.

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <fstream>
#include <sstream>

#include "src/input/fields/open_fields.hpp"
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
    fmt::print(R"({{"name": "{}", "shape": {}, "content": "{}", "type": "{}", "fits": {}, )",
               variable.name, variable.shape, contents[static_cast<std::size_t>(variable.content)],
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

}  // namespace

int main(int count, char** words) try {
  const auto file = open_fields(words[1]);
  count == 2 ? dump(*file) : compare(*file, *open_fields(words[2]));
} catch (const UserError& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}

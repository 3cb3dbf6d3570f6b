// Gives one input to every parser, or to the one that FUZZ_PARSER names. Each must return, or throw
// an error that is meant for the user.

#include <sys/mman.h>
#include <unistd.h>

#include <redscope/perforate.hpp>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/printout.hpp"
#include "analysis/observation/call_log.hpp"
#include "analysis/observation/pending_calls.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "experiments/datasets/datasets.hpp"
#include "plots/any_result.hpp"
#include "plots/render.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/fields/own_formats.hpp"
#include "src/input/read_numbers.hpp"
#include "support/characters.hpp"

namespace redscope {
namespace {

struct Input {
  std::string path;
  std::string text;
};

class MemoryFile {
 public:
  /// Returns its path.
  [[nodiscard]] std::string with(std::string_view bytes) const {
    if (ftruncate(number_, 0) != 0 || pwrite(number_, bytes.data(), bytes.size(), 0) < 0)
      std::abort();
    return "/proc/self/fd/" + std::to_string(number_);
  }

 private:
  int number_ = memfd_create("input", 0);
};

template <class Error = UserError, class Parse>
void attempt(Parse parse) {
  try {
    parse();
  } catch (const Error&) {
  }
}

void parse_document(const Input& input) {
  attempt([&] { text_report(open_result(Document::read(input.path)).report(), {}); });
  attempt([&] { read_revealed(input.path); });
}

void parse_call_log(const Input& input) {
  attempt<std::exception>([&] {  // its caller names the file
    Observations seen;
    add_pending_calls(seen, {std::string(input.text)});
    add_logged_calls(seen, 0, input.text);
  });
}

/// As in Fortran's 900000000*1.5, which rightly takes gigabytes where the machine has them.
bool has_large_repeat_count(std::string_view text) {
  std::size_t digits = 0;
  for (const char c : text) {
    if (c == '*' && digits > 6) return true;
    digits = is_digit(c) ? digits + 1 : 0;
  }
  return false;
}

void parse_numbers(const Input& input) {
  if (has_large_repeat_count(input.text)) return;
  ReadOptions options;
  attempt([&] { read_numbers(input.path, options); });
  options.all_columns = true;
  options.type = FloatType::f16;
  attempt([&] { read_numbers(input.path, options); });
  options = {};
  for (const char* column : {"2", "Step"}) {
    options.columns = {column};
    attempt([&] { read_numbers(input.path, options); });
  }
}

bool is_for_a_library(std::string_view text) {
  return text.starts_with("CDF") || text.find("\x89HDF") != std::string_view::npos;
}

void read_variable(FieldFile& file, std::size_t variable) {
  file.digest(variable);
  if (file.variables()[variable].content == FieldVariable::Content::other) return;
  for (const FieldBox& box : file.boxes(variable)) {
    std::vector<double> values(element_count(box.count));
    file.read(variable, box, values);
  }
}

/// A text with a form feed in it is two files, of which the second is matched with the first.
void parse_fields(const Input& input) {
  attempt([&] { require_whole_classic_netcdf(input.path); });
  if (is_for_a_library(input.text)) return;
  const auto read_both = [](FieldFile& a, FieldFile& b) {
    for (std::size_t i = 0; i < std::min(a.variables().size(), b.variables().size()); ++i) {
      b.match(i, a, i);
      read_variable(a, i);
      read_variable(b, i);
    }
  };
  attempt([&] {
    const auto summed = open_fields(input.path, {{"f32", ""}, true});
    for (std::size_t i = 0; i < summed->variables().size(); ++i) read_variable(*summed, i);
  });
  const std::size_t cut = input.text.find("\n\f\n");
  const std::string first = input.text.substr(0, cut);
  const std::string second = cut == std::string::npos ? first : input.text.substr(cut + 3);
  if (is_for_a_library(second)) return;
  static const MemoryFile a;
  static const MemoryFile b;
  const FieldOptions options{{"f64", ""}};
  attempt([&] {
    read_both(*open_fields(a.with(first), options), *open_fields(b.with(second), options));
  });
}

void parse_datasets(const Input& input) {
  attempt([&] { read_examples(input.path); });
  Names names;
  attempt([&] { read_ratings(input.path, names, names); });
  attempt([&] {
    read_corpus(input.path, [](std::size_t documents, std::size_t tokens) {
      if (documents + tokens > 1'000'000) throw UserError("this rightly takes much memory");
    });
  });
  attempt([&] { read_graph(input.path, {}); });
  attempt([&] { read_points(input.path); });
}

void parse_printout(const Input& input) {
  const std::string& text = input.text;
  attempt([&] {
    std::array<Printout, 2> both;
    both[0].add({"", has_decimal_commas(text)}, text);
    both[1].add({}, text.substr(text.size() / 3));
    align(both[0], both[1]);
  });
}

void parse_options(const Input& input) {
  attempt([&] { Reducer::find(input.text); });
  attempt<std::invalid_argument>(
      [&] { Perforation(Knobs(input.text), "a").for_each(9, 1, [](std::size_t) {}); });
}

constexpr std::array<std::pair<std::string_view, void (*)(const Input&)>, 7> kParsers{{
    {"document", parse_document},
    {"call_log", parse_call_log},
    {"numbers", parse_numbers},
    {"fields", parse_fields},
    {"datasets", parse_datasets},
    {"printout", parse_printout},
    {"options", parse_options},
}};

}  // namespace
}  // namespace redscope

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const chosen = std::getenv("FUZZ_PARSER");
  static const redscope::MemoryFile file;
  const std::string text(data, data + size);
  const redscope::Input input{file.with(text), text};
  for (const auto& [name, parse] : redscope::kParsers) {
    if (chosen == nullptr || name == chosen) parse(input);
  }
  return 0;
}

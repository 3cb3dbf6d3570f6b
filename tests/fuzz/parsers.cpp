// Gives one input to every parser. Each must return, or throw an error that is meant for the user.

#include <sys/mman.h>
#include <unistd.h>

#include <redscope/perforate.hpp>

#include "analysis/compare/printed_number.hpp"
#include "analysis/compare/printout.hpp"
#include "analysis/compare/timings.hpp"
#include "analysis/observation/call_log.hpp"
#include "analysis/trees/reducer_file.hpp"
#include "plots/any_result.hpp"
#include "plots/render.hpp"
#include "src/input/datasets.hpp"
#include "src/input/fields/open_fields.hpp"
#include "src/input/fields/own_formats.hpp"
#include "src/input/read_numbers.hpp"

namespace {

template <class Error = redscope::UserError, class Parse>
void attempt(Parse parse) {
  try {
    parse();
  } catch (const Error&) {
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace redscope;
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  const std::string text(data, data + size);

  attempt([&] { text_report(open_result(Document::read(path)).report(), {}); });
  attempt([&] { read_revealed(path); });
  if (text.starts_with('{')) return 0;
  attempt<std::exception>([&] {  // its caller names the file
    Observations seen;
    add_logged_calls(seen, 0, text);
  });
  ReadOptions options;
  attempt([&] { read_numbers(path, options); });
  options.all_columns = true;
  options.type = FloatType::f16;
  attempt([&] { read_numbers(path, options); });
  attempt([&] { require_whole_classic_netcdf(path); });
  if (text.starts_with("\x93NUMPY")) {
    attempt([&] {
      const auto fields = open_fields(path);
      for (std::size_t i = 0; i < fields->variables().size(); ++i) fields->digest(i);
    });
  }
  attempt([&] { read_examples(path); });
  Names names;
  attempt([&] { read_ratings(path, names, names); });
  attempt([&] { read_corpus(path); });
  attempt([&] { read_graph(path, {}); });
  attempt([&] { read_points(path); });
  attempt([&] {
    std::array<Printout, 2> both;
    both[0].add({"", has_decimal_commas(text)}, text);
    both[1].add({}, text.substr(size / 3));
    align(both[0], both[1]);
    for (std::size_t id = 0; id < both[0].numbers().size(); ++id) timing_words(both[0], id);
  });
  attempt([&] { Reducer::find(text); });
  attempt<std::invalid_argument>(
      [&] { Perforation(Knobs(text), "a").for_each(9, 1, [](std::size_t) {}); });
  return 0;
}

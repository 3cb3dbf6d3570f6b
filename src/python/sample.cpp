#include "analysis/sample/sample.hpp"

#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "analysis/sample/order_choice.hpp"
#include "analysis/sample/sampling_memory.hpp"
#include "plots/any_result.hpp"
#include "plots/kinds/sample_report.hpp"
#include "src/python/bindings.hpp"
#include "support/names.hpp"

namespace redscope::python {
namespace {

/// The keywords of `redscope.sample`, with every default filled in.
class Keywords {
 public:
  explicit Keywords(py::dict values) : values_(std::move(values)) {}

  template <class T>
  [[nodiscard]] T get(const char* key) const {
    return values_[key].cast<T>();
  }

  [[nodiscard]] std::vector<std::string> words(const char* key) const {
    return get<std::vector<std::string>>(key);
  }

  template <class Choices>
  [[nodiscard]] auto choice(const char* key, const Choices& choices) const {
    return find_named(choices, get<std::string>(key), key);
  }

 private:
  py::dict values_;
};

/// A copy of the caller's numbers, not yet rounded to the type.
struct Input {
  Reduction reduction;
  FloatType type;
  std::vector<double> x;
  std::vector<double> y;
};

SampleResult sample_input(Input input, SampleOptions options) {
  const RoundedInput rounded =
      round_input(input.reduction, input.type, std::move(input.x), std::move(input.y));
  options.input_rounding = rounded.rounding;
  return sample(rounded.problem, options);
}

OrderChoice order_choice_of(const Keywords& given) {
  return {.families = given.words("family"),
          .tree_files = given.words("tree"),
          .rank_counts = given.get<std::set<std::size_t>>("ranks"),
          .layout = given.get<std::optional<std::string>>("layout").value_or(""),
          .adds_serial = given.get<bool>("serial"),
          .option_prefix = ""};
}

SampleOptions options_of(const Keywords& given) {
  SampleOptions options;
  options.run.arguments = given.words("arguments");
  options.run.seed = given.get<std::uint64_t>("seed");
  options.source = given.get<std::string>("name");
  options.trials = given.get<std::optional<std::uint64_t>>("trials").value_or(0);
  options.is_exhaustive = given.get<bool>("exhaustive");
  options.replayed_trial = given.get<std::optional<std::uint64_t>>("replay");
  options.wants_heights = given.get<bool>("heights");
  options.sampler = given.choice("sampler", kSamplerKinds);
  if (given.get<std::optional<std::string>>("accumulator"))
    options.accumulator = given.choice("accumulator", kAllFloatTypes);
  options.rounding = given.choice("rounding", kRoundings);
  choose_orders(order_choice_of(given), given.choice("op", kReductions), options);
  return options;
}

/// Python runs its signal handlers only when asked, and some steps of `sample` have no place to
/// ask. So the work has a thread of its own, which touches nothing of Python's and can be left.
SampleResult sample_until_signal(Input input, SampleOptions options) {
  const auto is_abandoned = std::make_shared<std::atomic<bool>>(false);
  options.keep_going = [is_abandoned](double) {
    if (*is_abandoned) throw UserError("the sample was abandoned");
    return true;
  };
  std::packaged_task<SampleResult()> task(
      [input = std::move(input), options = std::move(options)]() mutable {
        return sample_input(std::move(input), std::move(options));
      });
  std::future<SampleResult> result = task.get_future();
  std::thread(std::move(task)).detach();
  const auto is_done_soon = [&] {
    const py::gil_scoped_release without_gil;
    return result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!is_done_soon()) {
    if (PyErr_CheckSignals() == 0) continue;
    *is_abandoned = true;
    throw py::error_already_set();
  }
  return result.get();
}

AnyResult sample_arrays(const Array<double>& x, const std::optional<Array<double>>& y,
                        const py::dict& keywords) {
  const Keywords given(keywords);
  SampleOptions options = options_of(given);
  Input input{given.choice("op", kReductions), given.choice("type", kAllFloatTypes), {}, {}};
  // The caller's arrays, their copies, and a dot product's products.
  const std::size_t arrays = y ? 5 : 2;
  options.threads =
      SamplingMemory::of(options, input.type, size_of(x), arrays)
          .choose_threads(given.get<unsigned>("threads"), given.get<unsigned>("cores"));
  input.x.assign(x.data(), x.data() + x.size());
  if (y) input.y.assign(y->data(), y->data() + y->size());
  return sample_until_signal(std::move(input), std::move(options));
}

}  // namespace

void bind_sample(py::module_& core) {
  core.attr("most_values") = kMostLeaves;
  core.attr("most_ranks") = kMostRanks;
  core.attr("most_threads") = kMostThreads;
  core.attr("exclusive_options") = kExclusiveOptions;
  core.def("sample", sample_arrays);
}

}  // namespace redscope::python

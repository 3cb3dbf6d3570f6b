// All that redscope knows of the documents of earlier releases. A step tells an old document by the
// keys that it lacks, and only adds keys, since a stored document must open whole.

#include "support/upgrade.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

namespace redscope {
namespace {

/// Null if `object` is no object, or lacks the key.
const Json& value_at(const Json& object, const char* key) {
  static const Json kMissing;
  const auto found = object.find(key);
  return found == object.end() ? kMissing : *found;
}

void add_if_missing(Json& object, const char* key, Json value) {
  if (value_at(object, key).is_null()) object[key] = std::move(value);
}

/// The object under the key, or the objects of the list there. Adding a key to `parent` moves them.
std::vector<Json*> objects_at(Json& parent, const char* key) {
  const auto found = parent.find(key);
  if (found == parent.end()) return {};
  if (found->is_object()) return {&*found};
  std::vector<Json*> objects;
  for (Json& item : *found) {
    if (item.is_object()) objects.push_back(&item);
  }
  return objects;
}

/// A saved number, which is text if it is not finite.
double saved_number(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value == "inf") return HUGE_VAL;
  return value == "-inf" ? -HUGE_VAL : std::nan("");
}

/// The greatest of a printed number's values less the least.
Json spread_of_values(const std::vector<Json*>& values) {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const Json* entry : values) {
    const double value = saved_number(value_at(*entry, "value"));
    if (std::isnan(value)) return "inf";
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  const double spread = least == greatest ? 0 : greatest - least;
  return std::isinf(spread) ? Json("inf") : Json(spread);
}

/// Without "compared", the output is one text, all noise was taken for timings, and a number has
/// its values but not their spread.
void describe_output(Json& document) {
  const Json& output = value_at(document, "output");
  if (!value_at(document, "compared").is_null() || !output.is_array()) return;
  const Json source{{"name", "standard output"}, {"lines_before", 0U}, {"lines", output.size()}};
  add_if_missing(document, "sources", Json::array({source}));
  for (Json* number : objects_at(document, "numbers")) {
    add_if_missing(*number, "timing", value_at(*number, "noise") == true);
    const std::vector<Json*> values = objects_at(*number, "values");
    if (!values.empty()) add_if_missing(*number, "spread", spread_of_values(values));
  }
}

/// Without "compared", `vary` compared all standard output, unless an option chose otherwise. In
/// that case the key stays missing, and `check` refuses the document as a baseline.
void add_compared(Json& document) {
  for (const Json& argument : value_at(value_at(document, "run"), "arguments")) {
    if (!argument.is_string() || argument == "--") break;
    for (const char* option : {"--file", "--match", "--number", "--test"}) {
      if (argument.get<std::string>().starts_with(option)) return;
    }
  }
  add_if_missing(document, "compared",
                 {{"files", Json::array()}, {"stdout", true}, {"stderr", false}});
}

/// A site without "many_orders" has only sums and products. These commute, so two ranks have one
/// order.
void add_many_orders(Json& document) {
  std::vector<Json*> sites;
  for (const char* key : {"sites", "culprits", "arrival_sites"})
    std::ranges::copy(objects_at(document, key), std::back_inserter(sites));
  for (const char* key : {"arrivals", "wrong_results"}) {
    for (Json* entry : objects_at(document, key))
      std::ranges::copy(objects_at(*entry, "site"), std::back_inserter(sites));
  }
  for (Json* site : sites) add_if_missing(*site, "many_orders", value_at(*site, "ranks") > 2);
}

/// The first release traced only sums of float and double. Its documents say so in no key, but list
/// the other calls as uncovered, for reasons that no later release gives.
void mark_only_float_sums(Json& document) {
  constexpr std::array kReasons{"a minimum, maximum or logical op", "a user-defined op",
                                "an integer type", "another type than float or double",
                                "a product, which has no exact sum"};
  const auto is_other_operand = [&](const Json* calls) {
    return std::count(kReasons.begin(), kReasons.end(), value_at(*calls, "reason")) > 0;
  };
  if (std::ranges::any_of(objects_at(document, "uncovered"), is_other_operand))
    add_if_missing(document, "only_float_sums", true);
}

/// A call without "element" was described at element 0.
void add_elements(Json& document) {
  std::vector<Json*> calls;
  for (const char* key : {"calls", "last_match", "incidental"})
    std::ranges::copy(objects_at(document, key), std::back_inserter(calls));
  for (Json* jump : objects_at(document, "jump"))
    std::ranges::copy(objects_at(*jump, "calls"), std::back_inserter(calls));
  for (Json* call : calls) add_if_missing(*call, "element", "0");
}

/// Without "yardstick_workers", the yardsticks of `hogwild` had 8 workers, and those of `stale` one
/// on each rank.
void add_yardstick_workers(Json& document) {
  const auto is_yardstick = [](const Json* contender) {
    return value_at(*contender, "role") == "trees";
  };
  if (std::ranges::none_of(objects_at(document, "contenders"), is_yardstick)) return;
  const Json& ranks = value_at(value_at(document, "run"), "ranks");
  add_if_missing(document, "yardstick_workers", document["kind"] == "hogwild" ? Json(8U) : ranks);
}

/// A budget of 0 stands for a run that had none.
void add_budget(Json& document) { add_if_missing(document, "budget", 0.0); }

struct UpgradeStep {
  std::vector<std::string> kinds;
  void (*apply)(Json& document);
};

}  // namespace

void upgrade(Json& document) {
  const std::vector<UpgradeStep> steps{
      {{"vary", "explain"}, describe_output},
      {{"vary"}, add_compared},
      {{"observe", "perturb", "fix", "blame", "explain"}, add_many_orders},
      {{"observe"}, mark_only_float_sums},
      {{"diff"}, add_elements},
      {{"hogwild", "stale"}, add_yardstick_workers},
      {{"speculation"}, add_budget},
  };
  const std::string kind = document.at("kind");
  for (const UpgradeStep& step : steps) {
    if (std::ranges::count(step.kinds, kind) > 0) step.apply(document);
  }
}

}  // namespace redscope

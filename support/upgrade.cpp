// All that redscope knows of the documents of earlier releases. A step tells an old document by the
// keys that it lacks, and only adds keys, since a stored document must open whole.

#include "support/upgrade.hpp"

#include <algorithm>
#include <cmath>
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

struct UpgradeStep {
  std::vector<std::string> kinds;
  void (*apply)(Json& document);
};

}  // namespace

void upgrade(Json& document) {
  const std::vector<UpgradeStep> steps{
      {{"vary", "explain"}, describe_output},
      {{"vary"}, add_compared},
  };
  const std::string kind = document.at("kind");
  for (const UpgradeStep& step : steps) {
    if (std::ranges::count(step.kinds, kind) > 0) step.apply(document);
  }
}

}  // namespace redscope

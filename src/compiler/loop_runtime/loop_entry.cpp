// The routines that a perforated loop calls. They are declared in ../runtime/abi.hpp.

#include <cstdio>
#include <memory>

#include "src/compiler/loop_runtime/catalogue.hpp"
#include "src/compiler/loop_runtime/profile.hpp"
#include "src/compiler/runtime/abi.hpp"

namespace redscope::loops {
namespace {

struct Record {
  std::atomic<Schedule> constant_schedule;
  std::atomic<std::size_t> number;  ///< from 1
};
static_assert(sizeof(Record) == kRecordLength * sizeof(Schedule));

[[noreturn]] void refuse_knobs(const std::string& cause) {
  std::fprintf(stderr, "redscope: %s\n", cause.c_str());
  std::_Exit(2);
}

/// What a knob asks that this loop cannot do; empty if it can.
std::string fault_of(const KnobName& knob, const ListedLoop& loop, const Knobs& knobs) {
  if (!loop.obstacle.empty()) return "is never perforated: " + loop.obstacle;
  if (!knob.part.empty() && !loop.parts.contains(knob.part)) return "has no part " + knob.part;
  const bool is_selective = std::ranges::any_of(
      loop.parts, [&](const auto& part) { return knobs.value(knob.loop + "#" + part.first) != 0; });
  return loop.is_counted || is_selective ? "" : "has no counter, so only its parts can be skipped";
}

/// Ends the program if they do not fit it.
Knobs fitting_knobs(const char* text) try {
  Knobs knobs = checked_knobs(text);
  if (knobs.all().empty()) return knobs;
  const std::map<std::string, ListedLoop> catalogue = read_catalogue();
  for (const auto& [name, value] : knobs.all()) {
    const KnobName knob(name);
    if (knob.loop.empty()) continue;
    const auto found = catalogue.find(knob.loop);
    if (found == catalogue.end()) refuse_knobs("this program has no loop at " + knob.loop);
    if (const std::string fault = fault_of(knob, found->second, knobs); !fault.empty())
      refuse_knobs("the loop at " + knob.loop + " " + fault);
  }
  return knobs;
} catch (const std::invalid_argument& fault) {
  refuse_knobs(fault.what());
}

/// Those that were baked in, or else REDSCOPE_KNOBS. They outlive static destructors.
const Knobs& knobs_from(const char* baked) {
  static auto& known = *new std::map<std::string, Knobs>;
  static std::mutex mutex;
  const char* const given = baked != nullptr ? baked : std::getenv("REDSCOPE_KNOBS");
  const char* const text = given != nullptr ? given : "";
  const std::scoped_lock lock(mutex);
  const auto found = known.find(text);
  return found != known.end() ? found->second : known[text] = fitting_knobs(text);
}

/// `description` is the loop's name and then those of its parts.
Activity* new_activity(const Record& record, const char* description, const char* caller,
                       const char* baked) {
  std::vector<std::string> parts = fields_of(description);
  const std::string loop = parts[0];
  parts.erase(parts.begin());
  const std::string context = caller != nullptr ? caller : "";
  auto* const activity =
      new Activity{loop, context, &record, caller, {knobs_from(baked), loop, parts, context}};
  for (const std::string& part : parts) activity->parts.push_back({part});
  if (is_profiling()) add_to_profile(*activity);
  return activity;
}

/// This thread's activities of a loop, one for each context.
std::vector<Activity*>& activities_of(Record& record) {
  static std::atomic<std::size_t> records = 0;
  static thread_local auto& by_number = *new std::vector<std::vector<Activity*>>;
  std::size_t number = record.number.load(std::memory_order_relaxed);
  if (number == 0) {
    record.number.compare_exchange_strong(number, ++records);
    number = record.number;
  }
  if (by_number.size() <= number) by_number.resize(number + 1);
  return by_number[number];
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

__thread const char* redscope_compile_call_site = nullptr;

/// Returns kWholeRun if none of these loops has a knob, and keeps the answer in the record.
Schedule redscope_compile_is_nest_whole(void* loop, const char* loops) {
  auto* const record = static_cast<Record*>(loop);
  const std::vector<std::string> names = fields_of(loops);
  const bool is_tuned = std::ranges::any_of(knobs_from(nullptr).all(), [&](const auto& knob) {
    return std::ranges::count(names, KnobName(knob.first).loop) > 0;
  });
  return record->constant_schedule = is_tuned || is_profiling() ? ~kWholeRun : kWholeRun;
}

Schedule redscope_compile_enter_loop(void* loop, const char* description, const char* caller,
                                     const char* baked) {
  auto* const record = static_cast<Record*>(loop);
  std::vector<Activity*>& activities = activities_of(*record);
  const auto found = std::ranges::find(activities, caller, &Activity::caller);
  Activity& activity =
      found != activities.end()
          ? **found
          : *activities.emplace_back(new_activity(*record, description, caller, baked));
  Schedule schedule = activity.scheduler.schedule_of(activity.runs);
  if (is_profiling()) {
    schedule |= begin_profiled_run(activity);
  } else if (activity.scheduler.is_constant()) {
    record->constant_schedule = schedule;
  }
  ++activity.runs;
  return schedule;
}

void redscope_compile_leave_loop(void* loop) { end_profiled_run(loop); }

std::size_t redscope_compile_watch_parts(void* loop, double a, double b, double c, double d,
                                         double e, double f) {
  return watch_iteration(loop, {a, b, c, d, e, f}) ? 1 : 0;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace redscope::loops

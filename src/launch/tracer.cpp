#include "src/launch/tracer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "analysis/observation/frame_names.hpp"
#include "analysis/trace/source_text.hpp"

namespace redscope {
namespace {

using traced::Recording;
using traced::Stretch;
using Outcome = TraceResult::Outcome;

/// What a typical event takes in its file, and for its comparison in each of the two runs.
constexpr std::uint64_t kBytesPerEvent = 160;

/// Enough to halve a run of 10^12 statements down to one stretch.
constexpr std::size_t kMostLooks = 20;

/// For a bug that strikes in some runs only.
constexpr int kMostTries = 3;

/// Their frames say nothing of the program.
constexpr std::array kRuntimes{"libredscope_", "libc.so", "libgomp.so", "libpthread.so"};

bool is_of_system(const std::string& file) {
  return file.starts_with("/usr/") || file.find("/include/c++/") != std::string::npos;
}

/// Where rounding has gone on before a stretch, its estimate is too coarse for so small a gap.
bool may_be_rounding(const Origin& origin) {
  constexpr double kSmallestGap = 1e-12;
  return origin.operand && origin.operand->other &&
         std::abs(origin.operand->value - *origin.operand->other) <
             kSmallestGap * std::abs(origin.operand->value);
}

void add_new(const std::vector<SourcePlace>& places, std::vector<SourcePlace>& known) {
  for (const SourcePlace& place : places) {
    if (std::ranges::none_of(known, [&](const SourcePlace& other) {
          return other.line == place.line && other.file == place.file;
        }))
      known.push_back(place);
  }
}

}  // namespace

Tracer::Tracer(Question question, RunSource& source, Launch launch)
    : question_(std::move(question)), source_(source), launch_(std::move(launch)) {
  // The simpler layout is the likelier to be right.
  const auto workers = [](const TracedSetting& setting) { return setting.ranks * setting.threads; };
  if (workers(question_.settings[0]) > workers(question_.settings[1]))
    std::swap(question_.settings[0], question_.settings[1]);
}

std::uint64_t Tracer::most_events() const { return (question_.megabytes << 20) / kBytesPerEvent; }

/// Recording slows each setting by a factor of its own, so one that is known to end gets the
/// longest limit the first time. One that may hang gets twice the other's time, or else that of its
/// plain runs.
std::optional<double> Tracer::time_limit_for(const TracedSetting& setting) const {
  if (setting.ends_well) return time_limits_.seconds_for(setting.index, HUGE_VAL);
  if (longest_run_ > 0) return 2 * longest_run_ + 10;
  return std::nullopt;
}

Recording Tracer::record(std::size_t side, traced::Plan plan, std::span<const Stretch> stretches) {
  if (!folders_[side].empty()) std::filesystem::remove_all(folders_[side]);
  folders_[side] = source_.shared_folder(fmt::format("trace-{}", ++runs_));
  plan.shadow_bytes = (question_.megabytes << 20) / 2;
  traced::write_plan(folders_[side], plan, stretches);
  source_.expect(2);
  const TracedSetting& setting = question_.settings[side];
  const RunOutput output = launch_(
      {{}, setting.index, {{traced::kFolderVariable, folders_[side]}}, time_limit_for(setting)});
  if (setting.ends_well && output.status) {
    time_limits_.note_end(setting.index, output.seconds);
    longest_run_ = std::max(longest_run_, output.seconds);
  }
  has_failed_ = has_failed_ || (setting.ends_well && output.status != 0);
  source_.release(output);
  return traced::read_recording(folders_[side], statements_);
}

traced::StretchFinding Tracer::compare(const std::array<Recording, 2>& recordings, double drift,
                                       const Look* later) {
  const auto run = [&](std::size_t side) {
    return traced::RecordedRun{recordings[side],
                               question_.settings[side].name,
                               question_.settings[side].results,
                               question_.is_bug,
                               [this, side](const traced::Event& event) {
                                 return survey_->has(1 - side, *event.statement, event.words[1]);
                               },
                               later != nullptr && later->found.first_visit.run == side
                                   ? later->found.leads
                                   : std::vector<double>()};
  };
  return traced::compare_stretches(run(0), run(1), statements_, drift);
}

/// Samples both runs, and records as much of their start as fits. Empty if one left nothing.
std::optional<Tracer::Look> Tracer::look_first() {
  std::array<Recording, 2> recordings;
  for (const std::size_t side : {0U, 1U}) {
    const std::array start{Stretch{0, most_events() / question_.settings[side].ranks}};
    recordings[side] = record(side, {.takes_samples = 1}, start);
    if (recordings[side].empty()) return {};
  }
  survey_.emplace(recordings[0], recordings[1]);
  // A run that makes only the later steps is held against the whole one.
  const std::uint64_t of_other = survey_->statements_of_other();
  if (question_.settings[0].ranks == question_.settings[1].ranks &&
      question_.settings[0].threads == question_.settings[1].threads &&
      survey_->statements_of_reference() < of_other - of_other / 4) {
    std::swap(question_.settings[0], question_.settings[1]);
    std::swap(recordings[0], recordings[1]);
    std::swap(folders_[0], folders_[1]);
    survey_.emplace(recordings[0], recordings[1]);
  }
  whole_runs_ = recordings;
  const double width =
      static_cast<double>(most_events()) / static_cast<double>(survey_->statements_of_other());
  return Look{0, std::min(width, 1.0), compare(recordings, 0)};
}

Tracer::Look Tracer::look_at(double from, double width, const Look* later) {
  from = std::clamp(from, 0.0, 1 - width);
  const double to = from + width < 1 - 1e-9 ? from + width : 1;
  std::array recordings{record(0, {}, survey_->stretches_of_reference(from, to)),
                        record(1, {}, survey_->stretches_of_other(from, to))};
  for (const std::size_t side : {0U, 1U}) traced::take_visits(whole_runs_[side], recordings[side]);
  return {from, to, compare(recordings, survey_->drift_at(from), later)};
}

Tracer::Look Tracer::search(Look first) {
  const double width = first.to;
  const bool is_aligned =
      !survey_->is_partial() || question_.settings[0].ranks != question_.settings[1].ranks;
  const bool is_settled = question_.is_bug ? !first.found.origins.empty() : first.found.is_proof;
  if (first.found.is_whole || (is_aligned && is_settled)) return first;
  if (!question_.is_bug) return look_for_proof(std::move(first), is_aligned);
  const double clean = is_aligned ? width / 2 : 0;
  // The samples miss a difference while it is in few values.
  const double onset = std::min(survey_->onset().value_or(1),
                                is_aligned ? question_.first_gap.value_or(FirstGap()).share : 1);
  return narrow_down(look_at(std::max(clean, onset - width * 0.6), width), clean);
}

/// Rounding, or a faint fault, may first enter at the start, where the samples part, or in the last
/// results. Without a proof it gives the first look, with the sums of all.
Tracer::Look Tracer::look_for_proof(Look first, bool is_aligned) {
  const double width = first.to;
  const Look last = look_at(1, width);
  const auto is_proof = [&](Look& look) {
    look.found.is_proof = look.found.is_proof || look.found.takes_over(last.found.feeders);
    return look.found.is_proof;
  };
  if (is_aligned && is_proof(first)) return first;
  const double onset = survey_->faint_onset().value_or(is_aligned ? 0 : width);
  if (!is_aligned || onset >= width) {
    Look look = look_at(onset - width * 0.6, width);
    add_new(look.found.sums, first.found.sums);
    if (look.found.may_start_earlier && survey_->drift_at(look.from) == 0)
      look = narrow_down(std::move(look), is_aligned ? width / 2 : 0);
    if (is_proof(look)) return look;
  }
  add_new(last.found.sums, first.found.sums);
  return last.found.is_proof ? last : first;
}

/// Goes back or on from that look, until the difference starts in view.
Tracer::Look Tracer::narrow_down(Look look, double clean) {
  const double width = look.to - look.from;
  double tainted = 1;  // it starts between `clean` and this
  std::optional<Look> earliest;
  double stride = width / 2;
  for (std::size_t looks = 0; looks < kMostLooks; ++looks, stride *= 2) {
    double from = look.from;
    if (look.found.origins.empty()) {
      if (look.to == 1) break;
      clean = from + width / 2;
      from = std::min(from + stride, (clean + tainted - width) / 2);
    } else if (look.found.may_start_earlier) {
      tainted = from + width / 4;
      from = std::max(from - stride, (clean + tainted - width) / 2);
      earliest = look;
    } else {
      return look;
    }
    if (earliest && tainted - clean < width) break;
    look = look_at(std::max(from, clean - width / 4), width);
  }
  return earliest ? follow_back(std::move(*earliest)) : look;
}

/// A difference may start too faintly to spread within one stretch. So from here on each stretch
/// ends just after the last one's origin, and is asked where that one's wrong values came from.
Tracer::Look Tracer::follow_back(Look look) {
  const double width = look.to - look.from;
  const auto time_of_origin = [&](const Look& seen) {
    return seen.from + seen.found.origin_at * width;
  };
  for (std::size_t looks = 0; looks < kMostLooks && look.found.may_start_earlier; ++looks) {
    Look earlier = look_at(time_of_origin(look) - width * 0.85, width, &look);
    if (earlier.found.origins.empty() ||
        time_of_origin(earlier) > time_of_origin(look) - width / 20) {
      look.found.may_start_earlier = false;
      if (!earlier.found.origins.empty()) earlier.found.may_start_earlier = false;
    }
    if (!earlier.found.origins.empty()) look = std::move(earlier);
  }
  return look;
}

/// A statement of a system's header, such as std::accumulate's, is given by the user's call.
void Tracer::add_stack(const traced::StretchFinding::Visit& visit, Origin& origin) {
  std::vector<SiteSummary> sites(1);
  const std::array nothing{Stretch{}};
  for (const traced::RecordedProcess& process : record(visit.run, visit.plan, nothing)) {
    if (process.stack.empty() || !sites[0].stack.empty()) continue;
    std::ifstream lines(process.stack);
    for (Frame frame; lines >> frame.offset >> std::ws && std::getline(lines, frame.module);)
      sites[0].stack.push_back(frame);
  }
  name_frames(sites);
  origin.stack = std::move(sites[0].stack);
  std::erase_if(origin.stack, [](const Frame& frame) {
    const std::string module = std::filesystem::path(frame.module).filename();
    return frame.function == "_start" || std::ranges::any_of(kRuntimes, [&](const char* name) {
             return module.starts_with(name);
           });
  });
  const auto users = std::ranges::find_if(
      origin.stack, [](const Frame& frame) { return frame.line > 0 && !is_of_system(frame.file); });
  if (!is_of_system(origin.place.file) || users == origin.stack.end()) return;
  traced::SourceFiles files;
  origin.place = files.place_at(visit.folder, {users->file, users->line, users->function, ""});
  files.add_context(visit.folder, origin);
}

/// A rank may make more reductions than those that were numbered, hence the margin.
bool Tracer::is_too_late(const Origin& origin) const {
  return question_.first_gap && !question_.is_noisy &&
         origin.reductions_before > 2 * question_.first_gap->number + 10;
}

TraceResult Tracer::run() {
  TraceResult result;
  std::optional<Look> look;
  for (int tries = 0; tries < (question_.is_noisy && question_.is_bug ? kMostTries : 1); ++tries) {
    look = look_first();
    if (look) look = search(std::move(*look));
    if (!look || !look->found.origins.empty()) break;
  }
  if (!look) {
    result.outcome = has_failed_ ? Outcome::run_failed : Outcome::too_little;
    result.runs = runs_;
    return result;
  }
  traced::StretchFinding& found = look->found;
  result.statements = survey_->statements_of_other();
  result.compared = found.compared;
  result.spread_run = question_.settings[1].name;
  result.spread = survey_->spread();
  if (has_failed_) {
    result.outcome = Outcome::run_failed;
  } else if (found.shares_too_little) {
    result.outcome = Outcome::too_little;
  } else if (found.origins.empty()) {
    result.outcome = !question_.is_bug    ? Outcome::rounding
                     : found.has_vanished ? Outcome::vanished
                                          : Outcome::no_origin;
  } else if (!question_.is_bug && !found.is_proof) {
    result.outcome = Outcome::unsure;
  } else if (found.may_start_earlier || is_too_late(found.origins[0]) ||
             (survey_->drift_at(look->from) > 0 && may_be_rounding(found.origins[0]))) {
    result.outcome = Outcome::not_reached;
  } else {
    result.outcome = Outcome::origin;
    result.origins = std::move(found.origins);
    add_stack(found.first_visit, result.origins[0]);
    const auto position = [&](double share) {
      return std::round((look->from + share * (look->to - look->from)) *
                        static_cast<double>(result.statements));
    };
    result.origin_at = position(found.origin_at);
    for (const auto& [time, share] : found.descent)
      result.descent.push_back({position(time), share});
  }
  if (!question_.is_bug && result.origins.empty()) result.sums = std::move(found.sums);
  result.runs = runs_;
  return result;
}

}  // namespace redscope

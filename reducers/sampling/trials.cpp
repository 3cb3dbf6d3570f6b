#include "reducers/sampling/trials.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace redscope {

PerFamily<Tally> run_trials(std::span<const double> operands, const SamplerOptions& options,
                            const TrialRange& range, unsigned threads,
                            const KeepGoing& keep_going) {
  const std::uint64_t total = range.size();
  // A thread takes about 50,000 operands' worth of trials at a time, counting 50 for a trial's
  // set-up. Both are chosen, so that the shared counter is seldom touched and a stop is prompt.
  const std::uint64_t together = options.runs_abreast(operands.size()) ? kAbreast : 1;
  const std::uint64_t chunk = together * (1 + 50'000 / (operands.size() + 50) / together);
  std::atomic<std::uint64_t> taken = 0;

  const auto work = [&](const KeepGoing& report) {
    Sampler sampler(operands, options);
    PerFamily<Tally> tallies;
    const auto count = [&](Trial trial, const PerFamily<TrialResult>& results) {
      for (const Family family : kFamilies) {
        if (!options.families[family]) continue;
        tallies[family].results[bits(results[family].value)] += {1, trial.index};
        if (options.heights) tallies[family].heights[results[family].height] += {1, trial.index};
      }
    };
    for (std::uint64_t begin = 0; (begin = taken.fetch_add(chunk)) < total;) {
      const std::uint64_t end = std::min(total, begin + chunk);
      std::uint64_t i = begin;
      for (; i + kAbreast <= end; i += kAbreast) {
        const auto results =
            sampler.run_abreast(for_each_abreast([&](auto k) { return range[i + k]; }));
        for (std::size_t k = 0; k < kAbreast; ++k) count(range[i + k], results[k]);
      }
      for (; i < end; ++i) count(range[i], sampler.run(range[i]));
      if (report && !report(static_cast<double>(end) / static_cast<double>(total))) taken = total;
    }
    return tallies;
  };

  std::vector<std::future<PerFamily<Tally>>> others;
  try {
    while (others.size() + 1 < threads && (others.size() + 1) * chunk < total) {
      others.push_back(std::async(std::launch::async, work, KeepGoing{}));
    }
    PerFamily<Tally> tallies = work(keep_going);
    for (auto& other : others) {
      const PerFamily<Tally> theirs = other.get();
      for (const Family family : kFamilies) tallies[family] += theirs[family];
    }
    return tallies;
  } catch (...) {
    taken = total;  // the futures wait for their threads
    throw;
  }
}

}  // namespace redscope

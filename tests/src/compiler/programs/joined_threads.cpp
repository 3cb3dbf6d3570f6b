// joined_threads COUNT: sums whose parts are added after a join, with no lock, atomic or OpenMP.
// The terms are 2^60, a hundred ones and -2^60, so a plain sum loses ones.

#include <pthread.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <numeric>
#include <thread>
#include <vector>

namespace {

constexpr int kTerms = 102;

std::vector<double> terms(kTerms, 1);
std::vector<int> bin_of(kTerms);
int threads = 0;

int start_of(int thread) { return kTerms * thread / threads; }

double part_of(int thread) {
  return std::accumulate(terms.begin() + start_of(thread), terms.begin() + start_of(thread + 1),
                         0.0);
}

struct Job {
  pthread_t handle;
  int thread;
  double part;
};

void* do_job(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  job.part = part_of(job.thread);
  return nullptr;
}

[[gnu::noipa]] double by_pthreads() {
  std::array<Job, 8> jobs{};
  for (int t = 0; t < threads; ++t) {
    jobs[t].thread = t;
    pthread_create(&jobs[t].handle, nullptr, do_job, &jobs[t]);
  }
  double sum = 0;
  for (int t = 0; t < threads; ++t) {
    pthread_join(jobs[t].handle, nullptr);
    sum += jobs[t].part;
  }
  return sum;
}

[[gnu::noipa]] double by_threads() {
  std::vector<std::thread> team;
  std::vector<double> parts(threads);
  for (int t = 0; t < threads; ++t) team.emplace_back([&, t] { parts[t] = part_of(t); });
  for (std::thread& member : team) member.join();
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

[[gnu::noipa]] double by_futures() {
  std::vector<std::future<double>> parts;
  for (int t = 0; t < threads; ++t)
    parts.push_back(std::async(std::launch::async, [t] { return part_of(t); }));
  double sum = 0;
  for (std::future<double>& part : parts) sum += part.get();
  return sum;
}

[[gnu::noipa]] double by_buffers(int bins) {
  std::vector<std::thread> team;
  std::vector<std::vector<double>> buffers(threads, std::vector<double>(bins));
  for (int t = 0; t < threads; ++t) {
    team.emplace_back([&, t] {
      for (int i = start_of(t); i < start_of(t + 1); ++i) buffers[t][bin_of[i]] += terms[i];
    });
  }
  for (std::thread& member : team) member.join();
  std::vector<double> totals(bins);
  for (const std::vector<double>& buffer : buffers)
    for (int bin = 0; bin < bins; ++bin) totals[bin] += buffer[bin];
  return totals[0];
}

}  // namespace

int main(int, char** arguments) {
  threads = std::atoi(arguments[1]);
  terms.front() = 0x1p60;
  terms.back() = -0x1p60;
  std::printf("pthreads: %.17g\n", by_pthreads());
  std::printf("threads: %.17g\n", by_threads());
  std::printf("futures: %.17g\n", by_futures());
  std::printf("buffers: %.17g\n", by_buffers(5));
}

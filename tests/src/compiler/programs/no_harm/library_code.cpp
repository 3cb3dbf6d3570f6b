// Sums in an allocator, in a hand-made atomic operation, and in a deep recursion.

#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>
#include <vector>

namespace {

std::mutex allocator_mutex;
double kilobytes = 0;
std::atomic<std::uint64_t> counter_bits;

[[gnu::noinline]] double take_ticket(double step) {
  std::uint64_t old = counter_bits.load();
  while (!counter_bits.compare_exchange_weak(
      old, std::bit_cast<std::uint64_t>(std::bit_cast<double>(old) + step))) {
  }
  return std::bit_cast<double>(old);
}

double ticket_total = 0;

[[gnu::noinline]] double capture_ticket(double step) {
  double old = 0;
#pragma omp atomic capture
  {
    old = ticket_total;
    ticket_total += step;
  }
  return old;
}

std::size_t distinct_tickets(double (*take)(double)) {
  std::vector<double> mine(50000);
  std::vector<double> theirs(50000);
  const auto fill = [&](std::vector<double>& tickets) {
    for (double& ticket : tickets) ticket = take(1);
  };
  std::thread other(fill, std::ref(theirs));
  fill(mine);
  other.join();
  std::set<double> all(mine.begin(), mine.end());
  all.insert(theirs.begin(), theirs.end());
  return all.size();
}

double weight_of_a_path(std::size_t length) {
  const std::vector<std::vector<double>> weights(length, {0.5, 2, 4});
  const std::function<double(std::size_t)> from = [&](std::size_t node) {
    const double own = std::accumulate(weights[node].begin(), weights[node].end(), 0.0);
    return node + 1 == length ? own : own + from(node + 1);
  };
  return from(0);
}

}  // namespace

void* operator new(std::size_t bytes) {
  const std::scoped_lock lock(allocator_mutex);
  kilobytes += static_cast<double>(bytes) / 1024;
  return std::malloc(bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

int main() {
  const double before = kilobytes;
  const double weight = weight_of_a_path(5000);
  std::printf("allocated %a\n", kilobytes - before);
  std::printf("recursion %a\n", weight);
  std::printf("tickets %zu\n", distinct_tickets(take_ticket));
  std::printf("captured %zu\n", distinct_tickets(capture_ticket));
}

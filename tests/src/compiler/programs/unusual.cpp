// As unusual.c, for C++.

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <vector>

// A sum within the allocator.
double bytes_allocated = 0;

void* operator new(std::size_t bytes) {
  bytes_allocated += static_cast<double>(bytes);
  return std::malloc(bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

struct Task {
  struct promise_type {
    double result = 0;
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(double value) { result = value; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

[[gnu::noipa]] double sum_of(const std::vector<double>& terms) {
  double sum = 0;
  for (const double term : terms) sum += term;
  return sum;
}

/// Pauses at each of its additions, which are exact as they stand.
Task add_slowly(const std::vector<double>& terms, double sign) {
  double sum = 0;
  for (int i = 0; i < 4; ++i) {
    sum += sign * sum_of(terms) / 4;
    co_await std::suspend_always{};
  }
  co_return sum;
}

struct Source {
  virtual double term(std::size_t i) const = 0;
};

struct Stored : std::vector<double>, Source {
  double term(std::size_t i) const override { return at(i); }
};

[[gnu::noipa]] double through_thunks(const Source& source, std::size_t count) {
  double sum = 0;
  for (std::size_t i = 0; i < count + 3; ++i) {
    try {
      sum += source.term(i);
    } catch (...) {
    }
  }
  return sum;
}

int main() {
  Stored terms;
  terms.assign(102, 1);
  terms.front() = 0x1p60;
  terms.back() = -0x1p60;
  const Task up = add_slowly(terms, 1);
  const Task down = add_slowly(terms, -1);
  while (!up.handle.done()) up.handle.resume(), down.handle.resume();
  std::printf("up: %.17g\n", up.handle.promise().result);
  std::printf("down: %.17g\n", -down.handle.promise().result);
  std::printf("through_thunks: %.17g\n", through_thunks(terms, terms.size()));
  up.handle.destroy(), down.handle.destroy();
}

// Bodies on springs, in the C++ library's containers. With SLIP, one build has a wrong constant.
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

struct Body {
  double place;
  double speed;
};

#ifdef SLIP
const volatile double kDamping = 0.0100001;
#else
const volatile double kDamping = 0.01;
#endif

// An optimised build keeps this sum in a register, and another in memory.
double norm(const std::vector<Body>& bodies) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (const Body& body : bodies) sum += body.place * body.place;
  const volatile double* const kept = &sum;
  return std::sqrt(*kept);
}

int main() {
  std::vector<Body> bodies;
  for (int i = 0; i < 50; ++i) bodies.push_back({std::sin(i * 0.7), 0.1 * std::cos(i)});
  const double damping = kDamping;
  for (int step = 0; step < 200; ++step) {
    const std::vector<Body> before = bodies;
    for (std::size_t i = 1; i < bodies.size(); ++i) {
      const double pull = before[i - 1].place * 0.7 - before[i].place * 1.3;
      bodies[i].speed += 0.1 * pull - damping * before[i].speed;  // slip
      bodies[i].place += 0.1 * bodies[i].speed;
    }
  }
  std::cout.precision(17);
  std::cout << "energy "
            << std::accumulate(bodies.begin(), bodies.end(), 0.0,
                               [](double sum, Body body) { return sum + body.speed * body.speed; })
            << " norm " << norm(bodies) << "\n";
}

// Many ways in which a C++ program's sum can reach MPI.

#include <array>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "share.h"

namespace {

struct Measure {
  virtual ~Measure() = default;
  [[nodiscard]] virtual double of(const std::vector<double>& x) const = 0;
};

struct Sum : Measure {
  [[nodiscard]] double of(const std::vector<double>& x) const override {
    return std::accumulate(x.begin(), x.end(), 0.0);
  }
};

class Energy {
 public:
  explicit Energy(std::vector<double> x) : x_(std::move(x)) {}
  [[gnu::noinline]] void measure() {
    total_ = 0;
    for (const double value : x_) total_ += value * value;
  }
  [[nodiscard]] double total() const { return total_; }

 private:
  std::vector<double> x_;
  double total_ = 0;
};

[[gnu::noinline]] std::pair<double, double> both_sums(const std::vector<double>& x) {
  double sum = 0;
  double squares = 0;
  for (const double value : x) {
    sum += value;
    squares += value * value;
  }
  return {sum, squares};
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  read_share();
  const std::vector<double> x(all_terms + first, all_terms + first + count);

  reduce("accumulate", "sum", std::accumulate(x.begin(), x.end(), 0.0));
  reduce("inner_product", "squares", std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  const std::unique_ptr<Measure> measure = std::make_unique<Sum>();
  reduce("virtual", "sum", measure->of(x));

  Energy energy(x);
  energy.measure();
  reduce("member", "squares", energy.total());
  reduce("pair", "squares", both_sums(x).second);

  double sum = 0;
  const auto add = [&](double term) { sum += term; };
  for (const double value : x) add(value);
  reduce("lambda", "sum", sum);

  double checked = 0;
  for (std::size_t i = 0; i < x.size(); ++i) checked += x.at(i);
  reduce("may_throw", "sum", checked);

  double tiled = 0;
  for (std::ptrdiff_t tile = 0; tile < 9; ++tile)
    tiled += std::accumulate(x.begin() + count * tile / 9, x.begin() + count * (tile + 1) / 9, 0.0);
  reduce("tiles", "sum", tiled);

  std::vector<double> sums(2);
  for (const double value : x) {
    sums[0] += value;
    sums[1] += value * value;
  }
  std::array<double, 2> totals{};
  MPI_Allreduce(sums.data(), totals.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  print_total("vector", "squares", totals[1]);
  return MPI_Finalize();
} catch (const std::out_of_range&) {
  return 1;
}

#include "experiments/approx/flips/faulty_system.hpp"

#include <algorithm>

#include "analysis/observation/summands.hpp"
#include "reducers/numbers/bit_flip.hpp"

namespace redscope::approx {

FaultySystem::FaultySystem(cg::System& system, std::uint64_t tree_seed, std::optional<Fault> fault,
                           bool checks_sums)
    : system_(system), tree_seed_(tree_seed), fault_(fault), checks_sums_(checks_sums) {
  system.set_global_sum([this](cg::ReadPiece operands) { return sum(operands); });
}

void FaultySystem::maybe_flip(Target target, std::span<double> values) {
  if (!fault_ || fault_->target != target || fault_->iteration != iteration) return;
  const Dot aimed_at = fault_->index / cg::kBatch % 2 == 0 ? Dot::of_apply : Dot::of_step;
  if (target >= Target::operand && dot_ != aimed_at) return;
  flip_bit(&values[fault_->index % values.size()], sizeof(double), fault_->bit);
  fault_.reset();
}

double FaultySystem::sum(cg::ReadPiece operands) {
  const Tree tree = random_tree(Family::rora, operands.size(),
                                {tree_seed_, 3 * iteration + static_cast<std::size_t>(dot_)});
  double result = 0;
  double saved = 0;
  try_check_recover(result, saved, alarms, [&](double& total) {
    std::array<double, cg::kBatch> sent;
    std::ranges::copy(operands, sent.begin());
    maybe_flip(Target::operand, sent);
    total = evaluate(tree, sent, {});
    maybe_flip(Target::result, {&total, 1});
    if (!checks_sums_) return true;
    Summands summands;
    for (const double operand : operands) summands.add(operand);
    return !summands.check(total, FloatType::f64, true).is_beyond;
  });
  return result;
}

void FaultySystem::update_direction(cg::Field& p, const cg::Field& r, double beta) {
  system_.update_direction(p, r, beta);
  maybe_flip(Target::p, p);
}

double FaultySystem::apply(cg::Field& w, const cg::Field& p) {
  dot_ = Dot::of_apply;
  const double product = system_.apply(w, p);
  dot_ = Dot::none;
  maybe_flip(Target::w, w);
  return product;
}

cg::ResidualProducts FaultySystem::step(cg::Field& x, cg::Field& r, double alpha,
                                        const cg::Field& p, const cg::Field& w) {
  dot_ = Dot::of_step;
  const cg::ResidualProducts products = system_.step(x, r, alpha, p, w);
  dot_ = Dot::none;
  maybe_flip(Target::x, x);
  maybe_flip(Target::r, r);
  return products;
}

}  // namespace redscope::approx

#include "experiments/cg/system.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/memory_limit.hpp"

namespace redscope::cg {
namespace {

/// Six geometric factors, x, r, p and w, the weights, the load, the solution, Jacobi's diagonal,
/// and one for temporaries.
constexpr double kFieldsInMemory = 15;

/// Calls `work(piece)` for each kPiece values of a field of this size. `piece(field)` gives them.
template <class Work>
void by_pieces(std::size_t size, Work work) {
  for (std::size_t at = 0; at < size; at += kPiece) {
    work([at, count = std::min(kPiece, size - at)](auto& field) {
      return std::span(&field[at], count);
    });
  }
}

}  // namespace

double bytes_needed(const Mesh& mesh) {
  const double batches = std::ceil(static_cast<double>(mesh.own_elements()) / kBatch);
  return batches * static_cast<double>(mesh.batch_size()) * sizeof(double) * kFieldsInMemory;
}

System::System(const Job& job, const Group& group, const SolveSettings& settings) : group_(group) {
  job.together([&] {
    const Mesh mesh(settings.elements, settings.points, group_.rank(), group_.size());
    require_memory(bytes_needed(mesh) * job.ranks_on_node(),
                   fmt::format("a mesh of {} elements", volume(settings.elements)));
    problem_ = std::make_unique<Problem>(settings.problem, mesh, group_);
    if (settings.preconditioner == Preconditioner::jacobi)
      inverse_diagonal_ = problem_->stiffness.diagonal(mesh);
  });
  problem_->assemble();
  if (settings.preconditioner == Preconditioner::none) return;
  problem_->gather_scatter.sum_copies(inverse_diagonal_);
  for (double& entry : inverse_diagonal_) entry = entry == 0 ? 0 : 1 / (entry + problem_->shift);
}

void System::start(Iterate& v) {
  v.r = problem_->load;
  for (Field* field : {&v.x, &v.p, &v.w}) field->assign(v.r.size(), 0);
  v.beta = 0;
  v.number = 0;
  v.products = step(v.x, v.r, 0, v.p, v.w);
}

void System::update_direction(Field& p, const Field& r, double beta) {
  if (inverse_diagonal_.empty()) return add_multiple(p, r, beta, p);
  alignas(64) std::array<double, kPiece> z;
  by_pieces(p.size(), [&](auto piece) {
    multiply({z.data(), piece(r).size()}, piece(inverse_diagonal_), piece(r));
    add_multiple(piece(p), z, beta, piece(p));
  });
}

double System::apply(Field& w, const Field& p) {
  for (std::size_t first = 0; first < p.size(); first += problem_->mesh.batch_size()) {
    problem_->stiffness.apply(first, p, w);
  }
  return assemble(w, p);
}

double System::assemble(Field& w, const Field& p) {
  Problem& problem = *problem_;
  problem.gather_scatter.sum_copies(w);
  problem.mask(w);  // p is masked already, so the shift may come after
  DotProduct pw(group_, global_sum_);
  by_pieces(p.size(), [&](auto piece) {
    if (problem.shift != 0) add_multiple(piece(w), piece(w), problem.shift, piece(p));
    pw.add(piece(problem.weights), piece(p), piece(w));
  });
  return total(pw, p, w);
}

ResidualProducts System::step(Field& x, Field& r, double alpha, const Field& p, const Field& w) {
  DotProduct rr(group_, global_sum_);
  DotProduct rz(group_, global_sum_);
  alignas(64) std::array<double, kPiece> z;
  by_pieces(x.size(), [&](auto piece) {
    add_multiple(piece(x), piece(x), alpha, piece(p));
    add_multiple(piece(r), piece(r), -alpha, piece(w));
    rr.add(piece(problem_->weights), piece(r), piece(r));
    if (inverse_diagonal_.empty()) return;
    multiply({z.data(), piece(r).size()}, piece(inverse_diagonal_), piece(r));
    rz.add(piece(problem_->weights), piece(r), z);
  });
  const double squares = total(rr, r, r);
  if (inverse_diagonal_.empty()) return {squares, squares};
  if (const std::optional<double> sum = rz.total()) return {squares, *sum};
  Field all_z(r.size());
  multiply(all_z, inverse_diagonal_, r);
  return {squares, exact_dot(group_, problem_->weights, r, all_z)};
}

double System::dot(const Field& x, const Field& y) {
  DotProduct product(group_, global_sum_);
  by_pieces(x.size(),
            [&](auto piece) { product.add(piece(problem_->weights), piece(x), piece(y)); });
  return total(product, x, y);
}

double System::total(const DotProduct& product, const Field& x, const Field& y) const {
  const std::optional<double> sum = product.total();
  return sum ? *sum : exact_dot(group_, problem_->weights, x, y);
}

std::optional<double> System::error(const Field& x) const {
  const Field& solution = problem_->solution;
  if (solution.empty()) return std::nullopt;
  double distance = 0;
  double size = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    distance = std::max(distance, std::abs(x[i] - solution[i]));
    size = std::max(size, std::abs(solution[i]));
  }
  distance = group_.greatest(distance);
  return distance / group_.greatest(size);
}

}  // namespace redscope::cg

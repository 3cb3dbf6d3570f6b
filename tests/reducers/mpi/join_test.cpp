#include "reducers/mpi/collectives.hpp"
#include "support/user_error.hpp"
#include "tests/catch.hpp"

namespace redscope {
namespace {

/// A 3x3 matrix of integers modulo 256: nine bytes, and a product that does not commute.
using Matrix = std::array<std::uint8_t, 9>;

Matrix matrix_product(const Matrix& a, const Matrix& b) {
  Matrix product{};
  for (std::size_t i = 0; i < 9; ++i) {
    for (std::size_t k = 0; k < 3; ++k)
      product[i] = static_cast<std::uint8_t>(product[i] + a[i - i % 3 + k] * b[3 * k + i % 3]);
  }
  return product;
}

/// Not associative either, so it tells shapes apart as well as orders.
Matrix product_plus_one(const Matrix& a, const Matrix& b) {
  Matrix result = matrix_product(a, b);
  ++result[0];
  return result;
}

using MatrixFunction = Matrix (*)(const Matrix&, const Matrix&);

Join join_of(const MatrixFunction& function) {
  const auto apply = [](const void* context, const std::byte* left, const std::byte* right,
                        std::byte* joined, std::size_t count) {
    const auto* const first = reinterpret_cast<const Matrix*>(left);
    std::transform(first, first + count, reinterpret_cast<const Matrix*>(right),
                   reinterpret_cast<Matrix*>(joined), *static_cast<const MatrixFunction*>(context));
  };
  return {.element_bytes = sizeof(Matrix), .apply = apply, .context = &function};
}

/// Odd on the diagonal and even below it, so it is invertible and no product decays to zero.
Matrix matrix_on(std::size_t rank, std::size_t element) {
  RandomStream random({rank, Purpose::data, element});
  Matrix matrix{};
  for (std::size_t i = 0; i < 9; ++i) {
    const std::uint64_t parity = i % 3 > i / 3 ? random.below(2) : i % 3 == i / 3 ? 1 : 0;
    matrix[i] = static_cast<std::uint8_t>(2 * random.below(128) + parity);
  }
  return matrix;
}

/// Makes every collective by every route. `serial(shape, element, contributors)` is what is wanted.
template <class Serial>
void check_matrix_calls(const Reducer& reducer, MatrixFunction function, Serial serial) {
  const Group world(MPI_COMM_WORLD);
  const Join join = join_of(function);
  // The second limits force the routes of long calls, with blocks smaller than one element.
  for (const TrafficLimits limits :
       {TrafficLimits{}, TrafficLimits{0, 0, 4}, TrafficLimits{0, 0, 20}}) {
    Collectives layer(MPI_COMM_WORLD, reducer, {}, limits);
    std::uint64_t calls = 0;
    for (const std::size_t count : {2U, 29U}) {
      std::vector<int> shares(world.size());
      for (std::size_t i = 0; i < count; ++i) ++shares[i % shares.size()];
      for (const Collective collective :
           {Collective::allreduce, Collective::reduce, Collective::reduce_scatter, Collective::scan,
            Collective::exscan}) {
        std::vector<Matrix> values(count);
        for (std::size_t i = 0; i < count; ++i) values[i] = matrix_on(world.rank(), i);
        auto* const bytes = reinterpret_cast<std::byte*>(values.data());
        Call call{collective, &join, bytes, count, bytes, count};
        if (collective == Collective::reduce) call.root = static_cast<int>(world.size() - 1);
        if (collective == Collective::reduce_scatter) call.shares = shares;

        const CallShape shape = call.shape(world.size(), {}, {7, calls++});
        const ReceivedPart part(call, world.rank(), world.size());
        std::vector<Matrix> wanted = values;
        for (std::size_t i = 0; i < part.count; ++i)
          wanted[i] = serial(shape, part.first + i, part.contributors);
        layer.run(call, shape.trial);
        INFO(reducer.word() << ", block " << limits.block_bytes << ", call " << shape.trial.index);
        CHECK(values == wanted);
      }
    }
  }
}

TEST_CASE("reducers that keep the ranks' order give the serial product of matrices") {
  REQUIRE(matrix_product(matrix_on(0, 0), matrix_on(1, 0)) !=
          matrix_product(matrix_on(1, 0), matrix_on(0, 0)));
  for (const char* word : {"exact", "fora", "recursive-doubling"}) {
    check_matrix_calls(Reducer::named(word), matrix_product,
                       [](const CallShape&, std::size_t element, std::size_t contributors) {
                         Matrix product = matrix_on(0, element);
                         for (std::size_t rank = 1; rank < contributors; ++rank)
                           product = matrix_product(product, matrix_on(rank, element));
                         return product;
                       });
  }
}

TEST_CASE("a join that does not commute follows the tree's order, on two ranks too") {
  const std::size_t ranks = Group(MPI_COMM_WORLD).size();
  Tree reversed{given_order(ranks), left_to_right(ranks)};
  std::ranges::reverse(reversed.order);
  for (const Reducer& reducer : {Reducer::replaying("reversed", {{0, 1, reversed}}),
                                 Reducer::named("rora"), Reducer::named("ring")}) {
    check_matrix_calls(reducer, product_plus_one,
                       [&](const CallShape& shape, std::size_t element, std::size_t contributors) {
                         using Maybe = std::optional<Matrix>;
                         return *reducer.segment_at(shape, element)
                                     .tree.fold(
                                         [&](std::size_t rank) {
                                           return rank < contributors ? matrix_on(rank, element)
                                                                      : Maybe();
                                         },
                                         [](Maybe a, Maybe b) {
                                           return a && b ? product_plus_one(*a, *b) : a ? a : b;
                                         });
                       });
  }
}

TEST_CASE("native refuses a join that it has no MPI op for") {
  const MatrixFunction function = matrix_product;
  const Join join = join_of(function);
  std::array<std::byte, sizeof(Matrix)> bytes{};
  Collectives layer(MPI_COMM_WORLD, Reducer::named("native"));
  CHECK_THROWS_AS(layer.run({Collective::allreduce, &join, bytes.data(), 1, bytes.data(), 1}),
                  UserError);
}

}  // namespace
}  // namespace redscope

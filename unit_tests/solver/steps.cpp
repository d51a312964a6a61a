// The solver's vector update as a GPU runs it if no axis is split, against the usual way.

#include "solver/algebra.hpp"
#include "support/fields.hpp"

namespace quarkos::test {
namespace {

TEST(SolverSteps, FoundInTheKernelWithTheFollowersHaveTheBitsOfTwoPasses) {
  using Vector = VectorField<float>;
  using Leaders = std::vector<detail::LeaderStep<float>>;
  constexpr plain::Site sites{4, 6, 2, 6};
  constexpr int sources = 3;
  constexpr double shift = 0.3;
  const DefaultSpace exec;
  const Lattice lattice(coords_of(sites), MPI_COMM_WORLD);
  const auto drawn = [&](int seed) {
    return field_from<Vector>(plain::random_vectors(sites, sources, seed), lattice,
                              {.components = sources});
  };
  // The second leader rests, and the third has met an operator that is not positive.
  const std::vector<double> products{2, 3, 7, 1, 0.5, 2, 3, 7, 1, 0.5, 2, -3, 7, 1, 0.5};
  const Leaders idle{{false, 0, shift}, {false, 1, shift}, {false, 2, shift}};
  const std::vector<detail::RoundedStep<float>> of_followers{
      {0.1F, 0.9F, 0.2F}, {}, {0.3F, 0.8F, 0.1F}};

  const auto moved = [&](bool in_one_pass) {
    const std::array of_leaders{drawn(1), drawn(2), drawn(3), drawn(4)};
    const std::vector<Vector> directions{drawn(5)};
    const std::vector<Vector> corrections{drawn(6)};
    const auto run = [&](const Leaders& leaders, const double* from, const auto&... followers) {
      for_each_site(exec, "test::move", all_values(of_leaders[0]), read(leaders),
                    update(of_leaders[0]), read(of_leaders[1]), update(of_leaders[2]),
                    update(of_leaders[3]), followers...,
                    detail::MoveVectors<float>{{Parity::both, 1}, from});
    };
    const auto on_device = detail::upload(exec, "test::products", products);
    Leaders leaders = idle;
    leaders[0].moves = leaders[2].moves = in_one_pass;
    run(leaders, in_one_pass ? on_device.data() : nullptr, read(of_followers), update(directions),
        update(corrections));
    if (!in_one_pass) {
      leaders[0].take(detail::Products::at(products.data()).shifted(shift).step());
      run(leaders, nullptr);
    }
    std::vector<decltype(plain::Vectors::values)> values;
    for (const Vector& field :
         {of_leaders[0], of_leaders[2], of_leaders[3], directions[0], corrections[0]})
      values.push_back(array_from(field).values);
    return values;
  };
  const auto in_two_passes = moved(false);
  EXPECT_TRUE(moved(true) == in_two_passes);
  EXPECT_FALSE(in_two_passes[0] == array_from(drawn(1)).values);
}

}  // namespace
}  // namespace quarkos::test

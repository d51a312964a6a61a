// What a loop hands to a user's kernel, and what it refuses.

#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

#include "support/fields.hpp"

namespace quarkos::test::loops_tests {

/// out_μ(x) = U_μ(x + μ − ν) v(x + 2μ), with ν = μ + 1
struct Diagonal {
  KOKKOS_FUNCTION void operator()(const auto& x, int mu, const auto& u, const auto& v,
                                  const auto& out) const {
    out.store(x, mu, u(hop(hop(x, mu), (mu + 1) % 4, -1), mu) * v(hop(x, mu, 2)));
  }
};

/// Puts all that a site knows of itself into a vector.
struct Describe {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const auto& out) const {
    using T = typename X::Number;
    ColorVector<T> facts{};
    facts[0] = {x.coordinate(mu), hop(x, mu, -1).coordinate(mu)};
    facts[1] = {T(x.staggered_phase(mu)), T(x.parity() == Parity::even ? 1 : -1)};
    facts[2].re = select(x.is_at({-1, 1, 2, 7}), 1.0, 0.0);
    facts[2].im =
        select(x.coordinate(Axis::x) < x.coordinate(Axis::t) && !(x.coordinate(1) == 2), 1.0, 0.0);
    out.store(x, mu, facts);
  }
};

/// out(x) += in(x + t)
struct AddNext {
  KOKKOS_FUNCTION void operator()(const auto& x, const auto& out, const auto& in) const {
    out.store(x, out(x) + in.neighbor(x, 3, 1));
  }
};

struct Nothing {
  KOKKOS_FUNCTION void operator()(const auto& /*x*/, const auto& /*a*/, const auto& /*b*/) const {}
};

struct Numbers {
  double a;
  Coords b;
  Parity c;
};
template <class Member>
struct Holding {
  double a;
  Member member;
};
static_assert(detail::Repeatable<Numbers> && detail::Repeatable<Holding<Numbers>>);
static_assert(!detail::Repeatable<Holding<double*>> && !detail::Repeatable<Holding<double&>> &&
              !detail::Repeatable<Holding<Holding<int*>>> &&
              !detail::Repeatable<Holding<Kokkos::View<int*>>> &&
              !detail::Repeatable<Holding<VectorField<double>::accessor_type>>);

namespace {

constexpr plain::Site extents{6, 4, 2, 12};

template <class T>
class Loops : public testing::Test {};
TYPED_TEST_SUITE(Loops, Targets, );

TYPED_TEST(Loops, ReachNeighborsOnAnyGridWithAndWithoutOverlap) {
  using Real = typename TypeParam::Real;
  using Vectors = VectorField<Real, typename TypeParam::Space>;
  const typename TypeParam::Exec exec;
  const auto u = plain::random_matrices(extents, 4, 1);
  const auto v = plain::random_vectors(extents, 1, 2);
  plain::Vectors expected(extents, 4);
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      expected(x, mu) = u(plain::shifted(plain::shifted(x, mu), (mu + 1) % 4, -1), mu) *
                        v(plain::shifted(x, mu, 2));
    }
  }
  const auto result_on = [&](const Lattice& lattice, Overlap overlap) {
    const Vectors out(exec, lattice, {.components = 4});
    for_each_site(exec, Loop("test::diagonal").with_overlap(overlap), all_links(lattice),
                  read(field_from<LinkField<Real, typename TypeParam::Space>>(u, lattice),
                       reach(1, Corners::diagonal)),
                  read(field_from<Vectors>(v, lattice), reach(2)), write(out), Diagonal{});
    return array_from(out);
  };
  const auto alone = result_on(Lattice(coords_of(extents), MPI_COMM_SELF), Overlap::automatic);
  EXPECT_LT(plain::distance(alone, expected), TypeParam::tolerance(1e-15, 3e-7));
  for (const Lattice& lattice : every_decomposition(extents)) {
    for (const Overlap overlap : {Overlap::on, Overlap::off}) {
      EXPECT_EQ(plain::distance(result_on(lattice, overlap), alone), 0) << describe(lattice);
    }
  }
  // Ghosts along x may arrive before an interior, and on ranks that overlap alone. They share
  // their neighbours with the corners, which come later.
  const Coords along_x = world_size() == 4 ? Coords{2, 2, 1, 1} : Coords{world_size(), 1, 1, 1};
  for (const Lattice& like : every_transport(extents)) {
    const Lattice lattice(like.extents(), MPI_COMM_WORLD,
                          {.grid = along_x,
                           .forced_halos = {Axis::x, Axis::t},
                           .context = like.context(),
                           .transport = like.transport()});
    const Overlap overlap = lattice.rank() % 2 == 0 ? Overlap::on : Overlap::off;
    EXPECT_EQ(plain::distance(result_on(lattice, overlap), alone), 0) << describe(lattice);
  }
}

TYPED_TEST(Loops, TellASiteWhereItIs) {
  const typename TypeParam::Exec exec;
  const auto phases = plain::with_phases(plain::Links(extents, 4, plain::unit_matrix()), false);
  plain::Vectors expected(extents, 4);
  for (const plain::Site& x : plain::all_sites(extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      expected(x, mu).entries = {
          plain::Number(x[mu], (x[mu] + extents[mu] - 1) % extents[mu]),
          plain::Number(phases(x, mu)(0, 0).real(), plain::parity_sign(x)),
          plain::Number(x == plain::Site{5, 1, 0, 7} ? 1 : 0, x[0] < x[3] && x[1] != 2 ? 1 : 0)};
    }
  }
  for (const Lattice& lattice : every_decomposition(extents)) {
    const VectorField<typename TypeParam::Real, typename TypeParam::Space> out(exec, lattice,
                                                                               {.components = 4});
    for_each_site(exec, "test::describe", all_values(out), write(out), Describe{});
    EXPECT_EQ(plain::distance(array_from(out), expected), 0) << describe(lattice);
  }
}

TEST(Loop, UpdatesOneParityFromTheOtherOnceDespiteItsTrials) {
  const auto v = plain::random_vectors(extents, 1, 3);
  auto expected = v;
  for (const plain::Site& x : plain::all_sites(extents)) {
    if (plain::parity_sign(x) > 0) expected(x) = v(x) + v(plain::shifted(x, 3));
  }
  const auto context = std::make_shared<Context>();
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD,
                        {.forced_halos = {Axis::t}, .context = context});
  const auto field = field_from<VectorField<double>>(v, lattice);
  for_each_site(DefaultSpace{}, "test::add_next", all_sites(lattice, Parity::even), update(field),
                read(field, {.above = {0, 0, 0, 1}, .parity = Parity::odd}), AddNext{});
  EXPECT_EQ(plain::distance(array_from(field), expected), 0);
  EXPECT_GT(context->tuning_seconds(), 0);
}

TEST(Loop, CountsTheBytesThatItDeclares) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const VectorField<double> out(DefaultSpace{}, lattice);
  const LinkField<float> links(DefaultSpace{}, lattice);
  const Work before = lattice.context()->work();
  for_each_site(DefaultSpace{}, {"test::nothing", {.flops = 7}}, lattice, update(out), read(links),
                Nothing{});
  const auto sites = static_cast<double>(lattice.local_volume());
  EXPECT_EQ(lattice.context()->work().flops - before.flops, 7 * sites);
  EXPECT_EQ(lattice.context()->work().bytes - before.bytes, (2 * 48 + 4 * 72) * sites);
}

TEST(Loop, RefusesRacesAndFieldsThatDoNotFit) {
  const DefaultSpace exec;
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const VectorField<double> a(exec, lattice);
  const VectorField<double> even(exec, lattice, {.parity = Parity::even});
  const VectorField<double> foreign(exec, Lattice(coords_of(extents), MPI_COMM_WORLD));
  const auto loop = [&](const auto& first, const auto& second) {
    for_each_site(exec, "test::nothing", lattice, first, second, Nothing{});
  };
  EXPECT_THAT([&] { loop(write(a), read(a)); }, refuses("the output is also an input"));
  EXPECT_THAT([&] { loop(write(a), read(a, reach(1))); }, refuses("the output is also an input"));
  EXPECT_THAT([&] { loop(write(a), write(a)); }, refuses("two outputs are the same"));
  EXPECT_THAT([&] { loop(write(a), read(even)); }, refuses("test::nothing"));
  EXPECT_THAT([&] { loop(write(a), read(foreign)); }, refuses("another Lattice"));
  EXPECT_THAT([&] { loop(write(a), read(even, reach(65))); }, refuses("from 0 to 64"));
}

#ifndef KOKKOS_ENABLE_CUDA  // nvcc has no generic lambdas for host and device
TEST(Loop, TakesALambda) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const RealField<double> time(DefaultSpace{}, lattice);
  for_each_site(DefaultSpace{}, "test::time", lattice, write(time),
                [](const auto& x, const auto& out) { out.store(x, x.coordinate(3)); });
  EXPECT_EQ(sum_sites(DefaultSpace{}, "test::sum", lattice, read(time),
                      [](const auto& x, const auto& in) { return in(x); }),
            6 * 4 * 2 * 66);
}

TEST(Loop, DoesNotRepeatALambdaThatCaptures) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD,
                        {.context = std::make_shared<Context>()});
  double sites = 0;
  for_each_site(DefaultSpace{}, "test::count", lattice,
                read(RealField<double>(DefaultSpace{}, lattice), reach(1)),
                [&](const auto& x, const auto& /*in*/) {
                  detail::for_each_lane(
                      x.place, [&](int, const Coords&) { Kokkos::atomic_add(&sites, 1.0); });
                });
  EXPECT_EQ(sites, lattice.local_volume());
}
#endif

}  // namespace
}  // namespace quarkos::test::loops_tests

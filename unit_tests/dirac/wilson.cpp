#include <quarkos/dirac/wilson.hpp>

#include <numbers>

#include "field/samples.hpp"
#include "support/plain_hisq.hpp"
#include "support/wilson_actions.hpp"

namespace quarkos::test::wilson_tests {
namespace {

constexpr LinkConventions antiperiodic{.time_boundary = TimeBoundary::antiperiodic};
constexpr std::array daggers{Dagger::no, Dagger::yes};

plain::Links links_on(const plain::Site& extents) {
  return with_conventions(unitary_links(extents), antiperiodic);
}

template <class T>
class WilsonTest : public testing::Test {
 protected:
  using Dirac = WilsonDirac<typename T::Format, typename T::Space>;
  using Spinors = typename Dirac::Spinors;
  static constexpr double tolerance = tolerance_of<typename T::Format>(3e-14, 1e-5, 1e-3);

  static Dirac make(const plain::Links& links, const Lattice& lattice, const WilsonAction& action,
                    Overlap overlap = Overlap::automatic) {
    return Dirac({},
                 field_from<LinkField<double, typename T::Space>>(links, lattice,
                                                                  {.conventions = antiperiodic}),
                 action, {overlap});
  }

  /// What `call(out, in)` leaves in a field of shape `to`, for `in` in a field of shape `from`.
  template <class Call>
  static plain::Spinors result(const Dirac& dirac, const plain::Spinors& in, FieldOptions to,
                               FieldOptions from, const Call& call) {
    to.components = from.components = in.components;
    const Spinors out(dirac.execution_space(), dirac.lattice(), to);
    call(out, field_from<Spinors>(in, dirac.lattice(), from));
    return array_from(out);
  }

  static plain::Spinors apply(Dirac& dirac, const plain::Spinors& in, Dagger dagger = Dagger::no) {
    return result(dirac, in, {}, {},
                  [&](auto out, auto field) { dirac.apply(out, field, dagger); });
  }
};

template <class T>
using WilsonFormats = WilsonTest<T>;
using Formats =
    testing::Types<Stored<double>, Stored<Compressed<double, 12>>, Stored<Compressed<double, 8>>,
                   Stored<float>, Stored<Compressed<float, 12>>, Stored<Compressed<float, 8>>,
                   Stored<Half>, Stored<Compressed<Half, 12>>, Stored<Compressed<Half, 8>>,
                   Stored<double, IfCompiled<OtherSpace>>>;
TYPED_TEST_SUITE(WilsonFormats, Formats, );

TYPED_TEST(WilsonFormats, MatricesAndTheirAdjointsEqualThePlainSums) {
  constexpr plain::Site extents{4, 2, 6, 8};
  const plain::Links links = links_on(extents);
  const auto lattices = every_decomposition(extents);
  for (const SampleAction& sample : sample_actions()) {
    const auto in = plain::random_spinors(extents, sample.components, 1);
    for (const Dagger dagger : daggers) {
      const Lattice& lattice = dagger == Dagger::no ? lattices.front() : lattices.back();
      auto dirac = this->make(links, lattice, sample.action);
      EXPECT_LE(
          distance(this->apply(dirac, in, dagger), sample.matrix(links, in, dagger == Dagger::yes)),
          this->tolerance)
          << sample.name << " on " << describe(lattice);
    }
  }
}

TYPED_TEST(WilsonFormats, TwistedHopsEqualThePlainSumsOnEachParity) {
  constexpr plain::Site extents{6, 4, 2, 4};
  const plain::Links links = links_on(extents);
  const auto in = plain::random_spinors(extents, 2, 2);
  auto dirac = this->make(links, every_decomposition(extents).back(), Wilson{0.1}, Overlap::on);
  for (const Twist& twist : {Twist{0.9, -0.3}, Twist{0.8, 0.4, -0.2, true}}) {
    for (const Dagger dagger : daggers) {
      const Parity parity = dagger == Dagger::no ? Parity::even : Parity::odd;
      const auto got = this->result(dirac, in, {.parity = parity}, {.parity = opposite(parity)},
                                    [&](auto out, auto field) {
                                      dirac.hop(out, field, {dagger, twist});
                                    });
      const auto turned =
          twisted(in, twist.a, dagger == Dagger::no ? twist.b : -twist.b, twist.c, twist.doublet);
      EXPECT_LE(distance(got, on_parity(wilson_hop(links, turned, dagger == Dagger::yes),
                                        static_cast<int>(parity))),
                this->tolerance);
    }
  }
}

template <class T>
using WilsonPrecisions = WilsonTest<T>;
using Precisions = testing::Types<Stored<double>, Stored<float>, Stored<Compressed<float, 8>>,
                                  Stored<Half>, Stored<double, IfCompiled<OtherSpace>>>;
TYPED_TEST_SUITE(WilsonPrecisions, Precisions, );

TYPED_TEST(WilsonPrecisions, HasTheSameBitsOnEveryGrid) {
  constexpr plain::Site extents{6, 6, 6, 6};
  const plain::Links links = links_on(extents);
  const auto in = plain::random_spinors(extents, 2, 3);
  const auto results = [&](const Lattice& lattice, Overlap overlap) {
    auto walls = this->make(links, lattice, DomainWall{0.2, 0.1}, overlap);
    auto doublet = this->make(links, lattice, TwistedDoublet{0.1, 0.7, 0.3}, overlap);
    return std::pair(this->apply(walls, in).values,
                     this->result(doublet, in, {.parity = Parity::odd}, {},
                                  [&](auto out, auto field) { doublet.apply_schur(out, field); })
                         .values);
  };
  const auto alone = results(Lattice(coords_of(extents), MPI_COMM_SELF), Overlap::off);
  const auto lattices = every_decomposition(extents);
  for (const Lattice& lattice : lattices) {
    EXPECT_TRUE(results(lattice, Overlap::on) == alone) << describe(lattice);
  }
  EXPECT_TRUE(results(lattices.back(), Overlap::off) == alone);
}

TYPED_TEST(WilsonPrecisions, BlocksMakeUpTheSchurComplement) {
  constexpr plain::Site extents{4, 6, 2, 4};
  const plain::Links links = links_on(extents);
  const Lattice lattice = every_decomposition(extents).back();
  auto samples = sample_actions();
  samples.push_back({"three slices", DomainWall{0.6, 0.3}, 3});
  samples.push_back({"one slice", DomainWall{0.2, 0.3}, 1});
  for (const SampleAction& sample : samples) {
    SCOPED_TRACE(sample.name);
    auto dirac = this->make(links, lattice, sample.action);
    const auto in = on_parity(plain::random_spinors(extents, sample.components, 4), 0);
    const FieldOptions even{.parity = Parity::even};
    const FieldOptions odd{.parity = Parity::odd};
    for (const Dagger dagger : daggers) {
      const bool adjoint = dagger == Dagger::yes;
      const auto diagonal = this->result(dirac, in, even, even, [&](auto out, auto field) {
        dirac.apply_diagonal(out, field, dagger);
      });
      EXPECT_LE(distance(diagonal, sample.diagonal(in, adjoint)), this->tolerance);

      const auto hopped = wilson_hop(links, in, adjoint);
      const auto divided = this->result(dirac, hopped, odd, odd, [&](auto out, auto field) {
        dirac.invert_diagonal(out, field, dagger);
      });
      EXPECT_LE(distance(sample.diagonal(divided, adjoint), hopped), this->tolerance);

      const auto schur = this->result(dirac, in, even, {}, [&](auto out, auto field) {
        dirac.apply_schur(out, field, dagger);
      });
      EXPECT_LE(distance(schur, added(diagonal, -std::pow(sample.kappa(), 2),
                                      wilson_hop(links, divided, adjoint))),
                this->tolerance);
    }
  }
}

TYPED_TEST(WilsonPrecisions, FiveDimensionalParitiesHopIntoEachOther) {
  constexpr plain::Site extents{6, 2, 4, 6};
  constexpr DomainWall wall{0.17, 0.2};
  const plain::Links links = links_on(extents);
  for (const int slices : {2, 6}) {
    const auto lattices = every_decomposition(extents);
    auto dirac = this->make(links, slices == 2 ? lattices.back() : lattices.front(), wall);
    for (const Dagger dagger : daggers) {
      const auto hop = [&](const plain::Spinors& in) {
        return added(wilson_hop(links, in, dagger == Dagger::yes), 1,
                     fifth_hop(in, wall.mass, dagger == Dagger::yes));
      };
      const Parity parity = dagger == Dagger::no ? Parity::odd : Parity::even;
      const FieldOptions own{.parity_5d = parity};
      const auto in =
          on_parity(plain::random_spinors(extents, slices, 5), static_cast<int>(parity), true);
      EXPECT_LE(
          distance(this->result(dirac, in, {.parity_5d = opposite(parity)}, own,
                                [&](auto out, auto field) { dirac.hop(out, field, {dagger}); }),
                   hop(in)),
          this->tolerance);
      EXPECT_LE(distance(this->result(
                             dirac, in, own, own,
                             [&](auto out, auto field) { dirac.apply_schur(out, field, dagger); }),
                         added(in, -wall.kappa * wall.kappa, hop(hop(in)))),
                this->tolerance);
    }
  }
}

class DoubleWilson : public WilsonTest<Stored<double>> {
 protected:
  static constexpr plain::Site extents{4, 6, 8, 10};
  Lattice lattice{coords_of(extents), MPI_COMM_WORLD};
  plain::Links links = links_on(extents);
};

TEST_F(DoubleWilson, DaggerIsTheAdjointAndTheMatrixIsGaugeCovariant) {
  const auto omega = plain::random_su3(extents, 1, 6);
  for (const SampleAction& sample : sample_actions()) {
    const auto psi = plain::random_spinors(extents, sample.components, 7);
    const auto chi = plain::random_spinors(extents, sample.components, 8);
    auto dirac = make(links, lattice, sample.action);
    const auto image = apply(dirac, psi);
    EXPECT_LE(std::abs(dot(chi, image) - dot(apply(dirac, chi, Dagger::yes), psi)), 1e-11)
        << sample.name;
    auto turned = make(gauge_transformed(links, omega), lattice, sample.action);
    EXPECT_LE(
        distance(apply(turned, gauge_transformed(psi, omega)), gauge_transformed(image, omega)),
        1e-13)
        << sample.name;
  }
}

TEST_F(DoubleWilson, IsGamma5Hermitian) {
  // Reversing the components swaps a doublet's flavours, and reflects a fifth dimension.
  const auto reflected = [](const plain::Spinors& in) {
    plain::Spinors out = in;
    for (const plain::Site& x : plain::all_sites(in.extents)) {
      for (int c = 0; c < in.components; ++c) out(x, c) = gamma5(in(x, in.components - 1 - c));
    }
    return out;
  };
  for (const SampleAction& sample : sample_actions()) {
    WilsonAction partner = sample.action;
    if (auto* one_flavor = std::get_if<TwistedMass>(&partner)) one_flavor->mu *= -1;
    auto dirac = make(links, lattice, sample.action);
    auto other = make(links, lattice, partner);
    const auto psi = plain::random_spinors(extents, sample.components, 9);
    EXPECT_LE(distance(reflected(apply(other, reflected(psi))), apply(dirac, psi, Dagger::yes)),
              1e-14)
        << sample.name;
  }
}

TEST_F(DoubleWilson, FreePlaneWaveHasTheKnownEigenvalue) {
  constexpr TwistedMass action{0.12, 0.6};
  const std::array<double, 4> turns{1, 2, 3, 1.5};  // half a turn more for the antiperiodic time
  std::array<double, 4> p{};
  double mass = 1;
  double eigenvalue = std::pow(2 * action.kappa * action.mu, 2);  // of M†M
  for (int mu = 0; mu < 4; ++mu) {
    p[mu] = 2 * std::numbers::pi * turns[mu] / extents[mu];
    mass -= 2 * action.kappa * std::cos(p[mu]);
    eigenvalue += std::pow(2 * action.kappa * std::sin(p[mu]), 2);
  }
  eigenvalue += mass * mass;
  plain::Spinors wave(extents, 1, plain::random_spinors({1, 1, 1, 1}, 1, 10).values[0]);
  for (const plain::Site& x : plain::all_sites(extents)) {
    wave(x) = std::polar(1.0, p[0] * x[0] + p[1] * x[1] + p[2] * x[2] + p[3] * x[3]) * wave(x);
  }
  auto dirac =
      make(with_conventions({extents, 4, plain::unit_matrix()}, antiperiodic), lattice, action);
  EXPECT_LE(
      distance(apply(dirac, apply(dirac, wave), Dagger::yes), added(wave, eigenvalue - 1, wave)),
      1e-13);
}

TEST_F(DoubleWilson, HopsInPlaceOnOneParity) {
  const auto in = plain::random_spinors(extents, 1, 11);
  const auto field = field_from<Spinors>(in, lattice, {.border = {1, 0, 2, 1}});
  make(links, lattice, Wilson{0.1}).hop(field, field, {.parity = Parity::odd});
  EXPECT_LE(
      distance(array_from(field), added(on_parity(in, 0), 1, on_parity(wilson_hop(links, in), 1))),
      1e-14);
}

TEST_F(DoubleWilson, RefusesFieldsAndParametersThatDoNotFit) {
  const DefaultSpace exec;
  const Spinors full(exec, lattice);
  const Spinors other(exec, lattice);
  const Spinors even(exec, lattice, {.parity = Parity::even});
  const Spinors pair(exec, lattice, {.components = 2});
  const Spinors half(exec, lattice, {.components = 2, .parity_5d = Parity::even});
  auto dirac = make(links, lattice, Wilson{0.1});
  EXPECT_THAT([&] { dirac.apply(full, full); }, refuses("output is also an input"));
  EXPECT_THAT([&] { dirac.hop(full, full); }, refuses("output is also an input"));
  EXPECT_THAT([&] { dirac.apply(full, even); }, refuses("holds only the even"));
  EXPECT_THAT([&] { dirac.hop(even, even); }, refuses("the odd ones are needed"));
  EXPECT_THAT([&] { dirac.apply(full, pair); }, refuses("1 and 2 components"));
  EXPECT_THAT([&] { dirac.apply_schur(full, other); }, refuses("must hold one parity"));
  EXPECT_THAT([&] { dirac.hop(half, pair); }, refuses("only a domain wall"));
  EXPECT_THAT([&] { dirac.hop(full, other, {.twist = Twist{1, 0, 0.5}}); }, refuses("set doublet"));
  EXPECT_THAT(
      [&] {
        make(links, lattice, DomainWall{0.1, 0.1}).hop(half, pair);
      },
      refuses("must hold the odd ones"));
  EXPECT_THAT(
      [&] {
        make(links, lattice, TwistedDoublet{0.1, 0, 0}).apply(full, other);
      },
      refuses("both flavours"));
  EXPECT_THAT(
      [&] {
        make(links, lattice, DomainWall{0.5, -1}).invert_diagonal(full, other);
      },
      refuses("no inverse"));
  EXPECT_THAT([&] { make(links, lattice, Wilson{NAN}); }, refuses("must be finite"));
  const LinkField<double> phased(exec, lattice, {.conventions = {.staggered_phases = true}});
  EXPECT_THAT([&] { dirac.set_links(phased); }, refuses("staggered phases"));
  if (lattice.ranks() > 1) {
    EXPECT_THAT([&] { make(links, lattice, Wilson{0.1 * lattice.rank()}); },
                refuses("differ between ranks"));
  }
}

}  // namespace
}  // namespace quarkos::test::wilson_tests

// The operators on a real configuration, against arrays that MILC and QUDA computed.

#include "support/reference.hpp"

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/dirac/wilson.hpp>
#include <quarkos/hisq/hisq.hpp>

#include "field/samples.hpp"
#include "support/wilson_actions.hpp"

namespace quarkos::test {
namespace {

/// The spinors that the reference arrays were computed from.
plain::Spinors reference_spinors(int components) {
  const auto number = [](std::int64_t n) {
    const std::int64_t m = n % 65521;
    return static_cast<double>((m * m * m + 12345 * m + 6789) % 65521) / 65521 - 0.5;
  };
  plain::Spinors spinors(reference_extents, components);
  std::int64_t n = 60013;
  for (int c = 0; c < components; ++c) {
    for (const plain::Site& x : plain::all_sites(reference_extents)) {
      for (int i = 0; i < 12; ++i, n += 2) spinors(x, c)(i / 3, i % 3) = {number(n), number(n + 1)};
    }
  }
  return spinors;
}

template <class T>
class DiracReference : public testing::Test {
 protected:
  using Precision = typename T::type;

  void SetUp() override { QUARKOS_SKIP_WITHOUT_REFERENCE(); }

  static std::vector<Lattice> lattices() {
    std::vector<Lattice> all = every_transport(reference_extents);
    all.push_back(every_decomposition(reference_extents).front());
    return all;
  }

  template <class Kind>
  void expect_match(const Field<Kind, Precision>& field, const std::string& name) {
    const double error =
        distance(array_from(field), reference_array<Field<Kind, double>>(name, field.components()));
    EXPECT_LE(error, tolerance_of<Precision>(1e-13, 2e-6, 3e-4))
        << name << " on " << describe(field.lattice());
    RecordProperty(name, detail::concatenate(error));
  }

  DefaultSpace exec;
};
using Precisions =
    testing::Types<std::type_identity<double>, std::type_identity<float>, std::type_identity<Half>>;
TYPED_TEST_SUITE(DiracReference, Precisions, );

TYPED_TEST(DiracReference, Hisq) {
  using Precision = typename TypeParam::type;
  const auto links = reference_array<LinkField<double>>("links");
  for (const Lattice& lattice : this->lattices()) {
    Hisq<double> hisq(this->exec, lattice, {.naik_epsilons = {0, -0.2}});
    hisq.smear(field_from<LinkField<double>>(links, lattice));
    const auto in = field_from<VectorField<Precision>>(reference_vector(), lattice);
    const VectorField<Precision> out(this->exec, lattice);
    for (const int which : {0, 1}) {
      StaggeredDslash<Precision>(this->exec, hisq.fat_links(which), hisq.long_links(which))
          .apply(out, in);
      this->expect_match(out, which == 0 ? "dslash" : "dslash_eps");
    }
  }
}

TYPED_TEST(DiracReference, WilsonTypes) {
  using Precision = typename TypeParam::type;
  using Spinors = SpinorField<Precision>;
  const auto plain_links = with_conventions(reference_array<LinkField<double>>("links"),
                                            {.time_boundary = TimeBoundary::antiperiodic});
  for (const Lattice& lattice : this->lattices()) {
    const auto links = field_from<LinkField<double>>(plain_links, lattice);
    for (const SampleAction& sample : sample_actions()) {
      const FieldOptions shape{.components = sample.components};
      const auto in = field_from<Spinors>(reference_spinors(sample.components), lattice, shape);
      const Spinors out(this->exec, lattice, shape);
      WilsonDirac<Precision> dirac(this->exec, links, sample.action);
      dirac.apply(out, in);
      this->expect_match(out, sample.name);
      if (!std::holds_alternative<Wilson>(sample.action)) continue;

      dirac.apply(out, in, Dagger::yes);
      this->expect_match(out, "wilson_dagger");
      const Twist twist = Twist{1, 2 * 0.135 * 0.8}.inverse();
      const Spinors even(this->exec, lattice, {.parity = Parity::even});
      dirac.hop(even, in, {Dagger::no, twist});
      this->expect_match(even, "twisted_hop");
      dirac.hop(even, in, {Dagger::yes, twist});
      this->expect_match(even, "twisted_hop_dagger");
    }
  }
}

}  // namespace
}  // namespace quarkos::test

// What a halo packs for each kind of fermion, read back as a user's kernel would read it.

#include <quarkos/halo/halo.hpp>
#include <quarkos/halo/spin_projection.hpp>

#include "field/samples.hpp"
#include "support/plain_wilson.hpp"

namespace quarkos::test::fermions_tests {

/// Stores the neighbour of each site on one face, with both halves if it was projected.
template <class Out, class Ghosted>
struct ReadFace {
  Out out;
  Ghosted ghosted;
  Checkerboard face;
  Parity parity;
  int axis, steps, components;
  int sign;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    const Coords x = face.site(parity, n);
    for (int c = 0; c < components; ++c) {
      const auto value = ghosted.neighbor(x, axis, steps, c);
      if constexpr (decltype(value)::columns == 2) {
        Spinor<typename Out::Real> whole{};
        add_reconstructed(whole, value, axis, sign);
        out.store(x, c, whole);
      } else {
        out.store(x, c, value);
      }
    }
  }
};

namespace {

/// The second axis is shorter than three hops, and two ranks leave the last one odd.
constexpr plain::Site extents{4, 2, 4, 6};

template <class T>
class FermionHalo : public testing::Test {
 protected:
  using Vectors = VectorField<typename T::Format, typename T::Space>;
  using Spinors = SpinorField<typename T::Format, typename T::Space>;
  static constexpr double tolerance = tolerance_of<typename T::Format>(1e-15, 5e-7, 1e-4);

  /// Compares all the ghosts with `expected(source site, slice, axis, steps)`.
  template <class F, class Operation, class Expected>
  void expect_faces(const Lattice& lattice, const plain::Array<PlainValue<F>>& values,
                    FieldOptions shape, int depth, const Operation& operation,
                    const Expected& expected) {
    SCOPED_TRACE(describe(lattice));
    shape.components = values.components;
    const auto in = field_from<F>(values, lattice, shape);
    HaloOptions options = HaloOptions::around(lattice.border(depth));
    options.parity = shape.parity;
    Halo<F, Operation> halo(exec, in, options);
    halo.start(in, operation);
    halo.finish();
    Kokkos::deep_copy(exec, in.view(), 0);  // so that only the buffers have the values

    const F out(exec, lattice, {.components = in.components()});
    const Geometry& geometry = lattice.geometry();
    for (int face = 0; face < 8; ++face) {
      const int axis = face / 2;
      const int steps = face % 2 == 0 ? -depth : depth;
      if (lattice.border(1)[axis] == 0) continue;
      const Checkerboard sites =
          geometry.face(static_cast<Axis>(axis), static_cast<Side>(face % 2), depth);
      for (const Parity parity : {Parity::even, Parity::odd}) {
        if (!covers(shape.parity, opposite(parity))) continue;
        int sign = 0;
        if constexpr (requires { operation.sign(steps); }) sign = operation.sign(steps);
        Kokkos::parallel_for(
            "test::read_face",
            Kokkos::RangePolicy<typename F::execution_space>(exec, 0, sites.count(parity)),
            ReadFace<typename F::accessor_type, typename Halo<F, Operation>::accessor_type>{
                out.accessor(), halo.accessor(in), sites, parity, axis, steps, in.components(),
                sign});
        const Mirror got(out);
        double error = 0;
        for (std::int64_t n = 0; n < sites.count(parity); ++n) {
          const Coords x = sites.site(parity, n);
          const plain::Site source = site_of(geometry.global(hop(x, axis, steps)));
          for (int c = 0; c < in.components(); ++c) {
            const auto difference =
                got.get(x, c) + -1.0 * expected(source, slice_of(in, source, c), axis, steps);
            for (const plain::Number& entry : difference.entries) {
              if (!(std::abs(entry) <= error) && !std::isnan(error)) error = std::abs(entry);
            }
          }
        }
        EXPECT_LE(error, tolerance) << "face " << face << ", " << parity;
      }
    }
  }

  template <class F>
  void expect_copies(const Lattice& lattice, const plain::Array<PlainValue<F>>& values,
                     const FieldOptions& shape, int depth) {
    expect_faces<F>(lattice, values, shape, depth, detail::Unchanged{},
                    [&](const plain::Site& x, int c, int, int) { return values(x, c); });
  }

  /// `turned` is the input after the operation's twist, if it has one.
  template <class Operation>
  void expect_projections(const Lattice& lattice, const plain::Spinors& values,
                          const plain::Spinors& turned, const FieldOptions& shape,
                          const Operation& operation) {
    expect_faces<Spinors>(lattice, values, shape, 1, operation,
                          [&](const plain::Site& x, int c, int axis, int steps) {
                            const double sign = operation.dagger == Dagger::no ? -steps : steps;
                            return turned(x, c) + sign * plain::gamma(axis, turned(x, c));
                          });
  }

  /// A border of another depth on each axis, from `deepest` down.
  template <class F>
  void expect_border(const Lattice& lattice, const plain::Array<PlainValue<F>>& values,
                     int deepest) {
    Coords border{};
    for (int axis = 0; axis < 4; ++axis) border[axis] = (deepest + 3 * axis + 3) % 4 + 1;
    const auto bare = field_from<F>(values, lattice);
    const F extended(exec, lattice, {.border = border});
    Halo halo(exec, extended);
    halo.start(bare);
    halo.finish();
    halo.unpack(extended);
    const auto stored = array_from(bare);
    const Mirror got(extended);
    int wrong = 0;
    for_each_value(extended, border, [&](const Coords& x, const plain::Site& global, int c) {
      const bool local = lattice.geometry().local_box().contains(x);
      if (got.get(x, c) != (local ? PlainValue<F>{} : stored(global, c))) ++wrong;
    });
    EXPECT_EQ(wrong, 0) << describe(lattice) << ", border " << border;
  }

  ExecutionSpace<typename T::Space> exec;
};
using Cases = testing::Types<Stored<double, DefaultSpace>, Stored<float, DefaultSpace>,
                             Stored<Half, DefaultSpace>, Stored<Half, OtherSpace>>;
TYPED_TEST_SUITE(FermionHalo, Cases, );

TYPED_TEST(FermionHalo, StaggeredForEverySplit) {
  using Vectors = typename TestFixture::Vectors;
  const auto lattices = every_split(extents);
  EXPECT_GE(lattices.size(), world_size() <= 2 ? 15U : 8U);
  for (const Lattice& lattice : lattices) {
    this->template expect_copies<Vectors>(lattice, plain::random_vectors(extents, 1, 1), {}, 1);
    this->template expect_copies<Vectors>(lattice, plain::random_vectors(extents, 1, 2),
                                          {.parity = Parity::odd}, 3);
    this->template expect_copies<Vectors>(lattice, plain::random_vectors(extents, 3, 3), {}, 3);
  }
}

TYPED_TEST(FermionHalo, WilsonForEverySplit) {
  const auto values = plain::random_spinors(extents, 1, 4);
  for (const Lattice& lattice : every_split(extents)) {
    this->template expect_copies<typename TestFixture::Spinors>(lattice, values,
                                                                {.parity = Parity::even}, 1);
    this->expect_projections(lattice, values, values, {}, SpinProjection{});
    this->expect_projections(lattice, values, values, {.parity = Parity::odd},
                             SpinProjection{Dagger::yes});
  }
}

TYPED_TEST(FermionHalo, TwistedMassForEverySplit) {
  const auto values = plain::random_spinors(extents, 2, 5);
  for (const Lattice& lattice : every_split(extents)) {
    for (const Twist& twist : {Twist{0.9, -0.3}, Twist{0.8, 0.4, -0.2, true}}) {
      this->expect_projections(lattice, values,
                               twisted(values, twist.a, twist.b, twist.c, twist.doublet),
                               {.parity = Parity::even}, TwistedProjection{twist});
      this->expect_projections(lattice, values,
                               twisted(values, twist.a, -twist.b, twist.c, twist.doublet),
                               {.parity = Parity::odd}, TwistedProjection{twist, Dagger::yes});
    }
  }
}

TYPED_TEST(FermionHalo, DomainWallForEverySplit) {
  const auto five = plain::random_spinors(extents, 5, 6);
  const auto six = plain::random_spinors(extents, 6, 7);
  for (const Lattice& lattice : every_split(extents)) {
    this->expect_projections(lattice, five, five, {.parity = Parity::odd}, SpinProjection{});
    this->expect_projections(lattice, six, six, {.parity_5d = Parity::odd},
                             SpinProjection{Dagger::yes});
  }
}

TYPED_TEST(FermionHalo, ExtendedFieldsAtDepthsOneToFour) {
  const Lattice lattice = every_decomposition(extents).back();
  for (int depth = 1; depth <= 4; ++depth) {
    this->template expect_border<typename TestFixture::Vectors>(
        lattice, plain::random_vectors(extents, 1, 8), depth);
    this->template expect_border<typename TestFixture::Spinors>(
        lattice, plain::random_spinors(extents, 1, 9), depth);
  }
}

TEST(ProjectedHalo, SendsHalfTheBytesAndRefusesWhatItCannotDo) {
  using Spinors = SpinorField<double>;
  const DefaultSpace exec;
  const Spinors field(exec, Lattice(coords_of(extents), MPI_COMM_WORLD));
  const auto options = HaloOptions::around({1, 1, 1, 1});
  Halo<Spinors, TwistedProjection> halo(exec, field, options);
  EXPECT_EQ(2 * halo.bytes(), Halo(exec, field, options).bytes());
  EXPECT_THAT([&] { halo.start(field, {Twist{.doublet = true}}); }, refuses("both flavours"));
  const auto with_corners = [&] {
    Halo<Spinors, SpinProjection>(exec, field, HaloOptions::around({1, 1, 1, 1}, Corners::all));
  };
  EXPECT_THAT(with_corners, refuses("cannot have corners"));
}

}  // namespace
}  // namespace quarkos::test::fermions_tests

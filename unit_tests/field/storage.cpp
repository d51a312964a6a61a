// Where fields keep their values, and access by single sites and by SIMD packs.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include <quarkos/field/detail/order.hpp>
#include <quarkos/field/field.hpp>

#include "field/samples.hpp"

namespace quarkos::test {

/// out(x) += in(x + offset), by packs where the layout has them.
template <class Accessor>
struct AddShifted {
  Accessor out;
  Accessor in;
  Coords offset;

  template <class Site>
  KOKKOS_FUNCTION void operator()(const Site& x, int component) const {
    Site y = x;
    for (int axis = 0; axis < 4; ++axis) y = hop(y, axis, offset[axis]);
    out.store(x, component, out(x, component) + in(y, component));
  }
};

namespace {

template <class T>
class Storage : public testing::Test {
 protected:
  using Real = typename T::Real;
  using Vectors = VectorField<Real, typename T::Space>;

  /// Adds shifted values on the sweep's sites, and expects all other sites to stay zero.
  void expect_shift(const plain::Vectors& values, const Vectors& in, const detail::Sweep& sweep,
                    const Coords& offset) {
    const Vectors out(exec, in.lattice(), in.options());
    detail::sweep_field(exec, out, {"test::add_shifted", {}}, sweep,
                        AddShifted<typename Vectors::raw_accessor_type>{out.raw_accessor(),
                                                                        in.raw_accessor(), offset});
    const Mirror result(out);
    int wrong = 0;
    for_each_value(out, out.border(), [&](const Coords& x, const plain::Site& global, int c) {
      const bool swept =
          sweep.box.contains(x) && covers(sweep.parity, out.lattice().geometry().parity(x));
      const auto expected =
          swept ? values(site_of(coords_of(global) + offset), c) : plain::Vector{};
      if (result.get(x, c) != expected) ++wrong;
    });
    EXPECT_EQ(wrong, 0) << sweep.parity << " sites from " << sweep.box.lower << " to "
                        << sweep.box.upper << ", offset " << offset << ", border " << in.border();
  }

  typename T::Exec exec;
};
TYPED_TEST_SUITE(Storage, Targets, );

TYPED_TEST(Storage, GivesEveryNumberAPlaceOfItsOwn) {
  const plain::Site extents{6, 4, 2, 12};
  const auto values = labelled<plain::Vector>(extents, 3);
  for (const Lattice& lattice : every_decomposition(extents)) {
    for (const Parity parity : {Parity::both, Parity::even, Parity::odd}) {
      SCOPED_TRACE(detail::concatenate(describe(lattice), ", ", parity));
      const FieldOptions options{
          .border = {0, 1, 3, 0}, .parity = parity, .components = 3, .padding = 5};
      const auto field = field_from<typename TestFixture::Vectors>(values, lattice, options);
      const Mirror mirror(field);
      std::ptrdiff_t numbers = 0;
      int wrong = 0;
      for_each_value(field, field.border(), [&](const Coords& x, const plain::Site& global, int c) {
        numbers += 6;
        if (mirror.get(x, c) != values(global, c)) ++wrong;
      });
      EXPECT_EQ(wrong, 0);

      const auto stored = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, field.view());
      EXPECT_EQ(stored.extent(0), parity == Parity::both ? 2U : 1U);
      EXPECT_EQ(std::count_if(stored.data(), stored.data() + stored.size(),
                              [](double number) { return number != 0; }),
                numbers);
    }
  }
}

TYPED_TEST(Storage, ReadsAndWritesAnyBoxAtAnyOffset) {
  std::mt19937 generator(6);
  const auto from_to = [&](int least, int most) {
    return std::uniform_int_distribution<int>(least, most)(generator);
  };
  // Where the fold divides the local extents, lanes stay aligned or are permuted. Where it does
  // not, and in borders, they are gathered and masked.
  for (const plain::Site& extents : {plain::Site{4, 8, 2, 12}, plain::Site{6, 10, 2, 2}}) {
    const auto values = labelled<plain::Vector>(extents, 2);
    for (const Lattice& lattice : every_decomposition(extents)) {
      SCOPED_TRACE(describe(lattice));
      const auto in = field_from<typename TestFixture::Vectors>(
          values, lattice, {.border = lattice.border(3), .components = 2});
      const Box interior = lattice.geometry().local_box();
      for (int mu = 0; mu < 4; ++mu) {
        this->expect_shift(values, in, {interior, Parity::both, 2}, hop({}, mu, 1));
        this->expect_shift(values, in, {interior, Parity::odd, 2}, hop({}, mu, -3));
      }
      for (int trial = 0; trial < 9; ++trial) {
        Box box = interior.grown(lattice.border(1));
        Coords offset{};
        for (int axis = 0; axis < 4; ++axis) {
          offset[axis] = from_to(-2, 2);
          box.lower[axis] = from_to(box.lower[axis], box.upper[axis] / 2);
          box.upper[axis] = from_to(box.lower[axis] + 1, box.upper[axis]);
        }
        this->expect_shift(values, in, {box, static_cast<Parity>(trial % 3), 2}, offset);
      }
    }
  }
}

TYPED_TEST(Storage, TakesLittleMoreThanItsSitesAndGhosts) {
  using Vectors = typename TestFixture::Vectors;
  std::vector<Coords> boxes{{10, 10, 10, 10}, {6, 6, 12, 12}};
  for (const plain::Site& n : plain::all_sites({4, 4, 4, 4}))
    boxes.push_back({8 + 4 * n[0], 8 + 4 * n[1], 8 + 4 * n[2], 8 + 4 * n[3]});
  for (const Coords& extents : boxes) {
    const Lattice lattice(extents, MPI_COMM_SELF,
                          {.forced_halos = {Axis::x, Axis::y, Axis::z, Axis::t}});
    for (const int depth : {1, 2, 3}) {
      const Coords border = lattice.border(depth);
      const auto needed = static_cast<double>(6 * (extents + border + border).product());
      EXPECT_LE(Vectors::required_size(lattice, {.border = border}) / needed, 1.3)
          << extents << ", depth " << depth;
    }
  }
}

TYPED_TEST(Storage, PadsEachParity) {
  using Vectors = typename TestFixture::Vectors;
  const Lattice lattice({6, 4, 2, 12}, MPI_COMM_WORLD);
  const Vectors tight(this->exec, lattice);
  const Vectors padded(this->exec, lattice, {.padding = 3 * Vectors::lanes - 1});
  EXPECT_EQ(padded.view().extent(1), tight.view().extent(1) + 3);
}

TYPED_TEST(Storage, LivesInTheCallersMemory) {
  using Vectors = typename TestFixture::Vectors;
  using Memory = typename Vectors::memory_type;
  const Lattice lattice({6, 4, 2, 12}, MPI_COMM_WORLD);
  const FieldOptions options{.border = {1, 0, 0, 1}};
  const std::size_t size = Vectors::required_size(lattice, options);
  const Memory memory("memory", size + 1);
  Kokkos::deep_copy(memory, 7);

  const Vectors field(Memory(memory.data(), size), lattice, options);
  EXPECT_EQ(field.view().data(), memory.data());
  EXPECT_EQ(field.view().size(), size);
  EXPECT_EQ(Mirror(field).get({-1, 0, 1, 0}).entries[2], plain::Number(7, 7));

  const auto wrapping = [&](std::size_t first, std::size_t count) {
    return [=] { const Vectors refused(Memory(memory.data() + first, count), lattice, options); };
  };
  EXPECT_THAT(wrapping(0, size - 1), refuses("required_size"));
  EXPECT_THAT(wrapping(1, size), refuses("aligned"));
}

template <class F>
auto sizing(const Lattice& lattice, const FieldOptions& options) {
  return [=] { F::required_size(lattice, options); };
}

TEST(Field, RefusesOptionsThatItCannotHonour) {
  using Links = LinkField<double>;
  using Vectors = VectorField<double>;
  const Lattice lattice({6, 4, 2, 12}, MPI_COMM_WORLD);
  EXPECT_THAT(sizing<Links>(lattice, {.border = {0, -1, 0, 0}}), refuses("border 0,-1,0,0"));
  EXPECT_THAT(sizing<Links>(lattice, {.border = {0, 0, 65, 0}}), refuses("from 0 to 64"));
  EXPECT_THAT(sizing<Links>(lattice, {.components = 4}), refuses("leave it unset"));
  EXPECT_THAT(sizing<Links>(lattice, {.padding = -1}), refuses("padding"));
  EXPECT_THAT(sizing<Links>(lattice, {.conventions = {.anisotropy = 0}}), refuses("anisotropy"));
  EXPECT_THAT(sizing<Links>(lattice, {.conventions = {.scale = 0}}), refuses("scale"));
  EXPECT_THAT(sizing<Links>(lattice, {.conventions = {.hops = 2}}), refuses("1 or 3"));
  EXPECT_THAT(sizing<Vectors>(lattice, {.components = 0}), refuses("components is 0"));
  EXPECT_THAT(sizing<Vectors>(lattice, {.conventions = {.scale = 2}}), refuses("only links"));
}

TEST(Field, CountsItsNumbersPast32BitsAndRefusesTooManySites) {
  const Lattice large({96, 96, 96, 192}, MPI_COMM_WORLD);
  EXPECT_EQ(LinkField<double>::required_size(large) * large.ranks(), 72ULL * 96 * 96 * 96 * 192);
  const Lattice too_large({384, 384, 384, 384}, MPI_COMM_WORLD);
  EXPECT_THAT(sizing<LinkField<double>>(too_large, {}), refuses("use more ranks"));
  EXPECT_THAT(sizing<LinkField<double>>(large, {.padding = 1 << 30}), refuses("the limit"));
}

}  // namespace
}  // namespace quarkos::test

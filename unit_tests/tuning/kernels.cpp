// The library's own kernels under the tuner and in the profile.

#include <quarkos/dirac/staggered.hpp>
#include <quarkos/dirac/wilson.hpp>
#include <quarkos/gauge/action.hpp>
#include <quarkos/hisq/hisq.hpp>
#include <quarkos/kernel/covariant_shift.hpp>
#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/shift.hpp>

#include "tuning/fixture.hpp"

namespace quarkos::test {
namespace {

using Links = LinkField<double>;
using Vectors = VectorField<double>;
using Numbers = std::vector<double>;

template <class F>
F gaussian(const Lattice& lattice, int seed, const FieldOptions& options = {}) {
  F field(DefaultSpace{}, lattice, options);
  fill_gaussian(DefaultSpace{}, field, seed);
  return field;
}

template <class F>
void append(Numbers& numbers, const F& field) {
  const auto copy = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, field.view());
  numbers.insert(numbers.end(), copy.data(), copy.data() + copy.size());
}

Lattice like(const Lattice& lattice, const ContextOptions& options) {
  LatticeOptions same{.grid = lattice.grid(), .context = context_with(options)};
  for (int axis = 0; axis < 4; ++axis) {
    if (lattice.border(1)[axis] > 0) same.forced_halos.push_back(static_cast<Axis>(axis));
  }
  return {lattice.extents(), MPI_COMM_WORLD, same};
}

/// Hops of depth 1 and then 3, which both add to their output.
Numbers staggered_hops(const Lattice& lattice) {
  const auto links = gaussian<Links>(lattice, 1);
  const auto in = gaussian<Vectors>(lattice, 2);
  const auto out = gaussian<Vectors>(lattice, 3);
  NaiveStaggeredDslash<double>({}, links).apply_and_add(out, 1, in, 0.5, out, Parity::both);
  StaggeredDslash<double>({}, links, links).apply_and_add(out, 1, in, 0.5, out, Parity::even);
  Numbers numbers;
  append(numbers, out);
  return numbers;
}

Numbers other_kernels(const Lattice& lattice) {
  Numbers numbers;
  const auto links = gaussian<Links>(lattice, 1);
  const MomentumField<double> momentum(DefaultSpace{}, lattice);
  GaugeAction<double> action({}, lattice);
  action.add_force(momentum, links, {6, 1, 0, 0});
  action.add_force(momentum, links, {6, 1, -0.1, 0.05});
  append(numbers, momentum);

  // A domain wall's Schur complement inverts its walls in place.
  const FieldOptions slices{.parity = Parity::even, .components = 2};
  const SpinorField<double> spinors(DefaultSpace{}, lattice, slices);
  WilsonDirac<double>({}, links, DomainWall{0.15, 0.04})
      .apply_schur(spinors, gaussian<SpinorField<double>>(lattice, 2, slices));
  append(numbers, spinors);

  const Vectors shifted(DefaultSpace{}, lattice);
  shift(DefaultSpace{}, shifted, gaussian<Vectors>(lattice, 3), Axis::t, 1);
  append(numbers, shifted);

  // The force's stages add to their outputs, and its completion works in place.
  Hisq<double> hisq({}, lattice);
  hisq.smear(links);
  hisq.add_force(momentum, {{shifted}});
  append(numbers, momentum);
  const auto force = gaussian<Links>(lattice, 4);
  Smearing<double>({}, lattice).complete_force(force, links);
  append(numbers, force);
  return numbers;
}

class TunedKernels : public WithFolder {
 protected:
  /// The cache's entries whose key starts with `name`.
  std::size_t entries_of(const std::string& name) const {
    MPI_Barrier(MPI_COMM_WORLD);
    return std::ranges::count_if(entries_in(path),
                                 [&](const auto& entry) { return entry.first.starts_with(name); });
  }

  /// Sets a parameter in all entries that have it, and counts them.
  int set_in_cache(const std::string& parameter, int value) const {
    MPI_Barrier(MPI_COMM_WORLD);
    auto entries = entries_in(path);
    int count = 0;
    for (auto& [key, choice] : entries) {
      if (!choice.contains(parameter)) continue;
      choice[parameter] = value;
      ++count;
    }
    file_with(detail::tuning_cache_text(entries));
    return count;
  }

  /// Large enough for an interior and for several tiles.
  const Lattice split{{8, 12, 8, 24},
                      MPI_COMM_WORLD,
                      {.grid = {1, 1, 1, 0},
                       .forced_halos = {Axis::z, Axis::t},
                       .context = context_with({.tuning = false})}};
};

TEST_F(TunedKernels, OneCacheServesEverySplitAndDepth) {
  file_with("");
  for (const Lattice& untuned : every_split({6, 6, 6, 6})) {
    const std::size_t before = entries_of("quarkos::staggered");
    EXPECT_TRUE(staggered_hops(like(untuned, {.tuning_cache = path})) == staggered_hops(untuned))
        << describe(untuned);
    EXPECT_GE(entries_of("quarkos::staggered"), before + 2) << describe(untuned);
  }
}

TEST_F(TunedKernels, ThoseThatAccumulateOrWorkInPlaceAreAppliedOnce) {
  const Lattice tuned = like(split, {.tuning_cache = path});
  EXPECT_TRUE(other_kernels(tuned) == other_kernels(split));
  for (const char* name : {"gauge::plaquette_force", "gauge::collect_leaves", "wilson ",
                           "wilson::invert_walls", "halo::pack", "shift"}) {
    EXPECT_GT(entries_of(std::string("quarkos::") + name), 0) << name;
  }
}

TEST_F(TunedKernels, EveryChoiceGivesTheSameBits) {
  const Numbers expected = staggered_hops(split);
  EXPECT_TRUE(staggered_hops(like(split, {.tuning_cache = path})) == expected);
  const std::vector<std::pair<std::string, int>> settings{
      {"overlap", 0},   {"overlap", 1},    {"pack_order", 1},   {"pack_order", 2},
      {"tile_rows", 1}, {"team_size", 64}, {"team_size", 4096}, {"tile_rows", 0}};
  for (const auto& [parameter, value] : settings) {
    EXPECT_GT(set_in_cache(parameter, value), 0) << parameter;
    EXPECT_TRUE(staggered_hops(like(split, {.tuning_cache = path})) == expected)
        << parameter << ' ' << value;
  }
}

TEST_F(TunedKernels, RanksMustAgreeOnTheOverlap) {
  if (world_size() == 1) GTEST_SKIP() << "needs two ranks";
  const Lattice tuned = like(split, {});
  const auto links = gaussian<Links>(tuned, 1);
  const Vectors vector(DefaultSpace{}, tuned);
  const StencilOptions own{rank == 0 ? Overlap::automatic : Overlap::off};
  EXPECT_THAT([&] { Shift(DefaultSpace{}, vector, Axis::t, 1, own); }, refuses("differ"));
  EXPECT_THAT([&] { CovariantShift(DefaultSpace{}, vector, links, Axis::t, 1, own); },
              refuses("differ"));
  EXPECT_THAT([&] { StaggeredDslash<double>({}, links, links, own); }, refuses("differ"));
  EXPECT_THAT([&] { WilsonDirac<double>({}, links, Wilson{0.1}, own); }, refuses("differ"));
}

TEST_F(TunedKernels, OneRankMayHaveABorderOfItsOwn) {
  const Lattice tuned = like(split, {});
  const auto plain = gaussian<Vectors>(tuned, 1);
  const auto bordered = gaussian<Vectors>(tuned, 1, {.border = {0, 0, 0, rank == 0 ? 1 : 0}});
  const Vectors out(DefaultSpace{}, tuned);
  Shift plan(DefaultSpace{}, plain, Axis::t, 1);
  std::array<Numbers, 2> results;
  plan.apply(out, plain);
  append(results[0], out);
  plan.apply(out, bordered);
  append(results[1], out);
  EXPECT_TRUE(results[0] == results[1]);
}

TEST_F(TunedKernels, TheProfileAndTheWorkLeaveOutTrials) {
  const Lattice tuned = like(split, {.profile = true});
  Context& context = *tuned.context();
  NaiveStaggeredDslash<double> dslash({}, gaussian<Links>(tuned, 1), {Overlap::off});
  const auto in = gaussian<Vectors>(tuned, 2);
  const Vectors out(exec, tuned);
  context.reset_profile();
  const double flops_before = context.work().flops;
  const double tuning_before = context.tuning_seconds();
  for (int call = 0; call < 3; ++call) dslash.apply(out, in, Parity::both);

  EXPECT_GT(context.tuning_seconds(), tuning_before);
  const double flops = 3.0 * tuned.local_volume() * 8 * detail::product_flops / 3;
  EXPECT_DOUBLE_EQ(context.work().flops - flops_before, flops);
  const auto profile = context.profile();
  ASSERT_EQ(profile.size(), 2);
  EXPECT_GE(profile[0].seconds, profile[1].seconds);
  for (const KernelProfile& kernel : profile) {
    EXPECT_THAT(kernel.name, testing::AnyOf("quarkos::staggered", "quarkos::halo::pack"));
    EXPECT_EQ(kernel.calls, 3);
    EXPECT_GT(kernel.bytes_per_second(), 0);
    EXPECT_DOUBLE_EQ(kernel.flops_per_second() * kernel.seconds,
                     kernel.name == "quarkos::staggered" ? flops : 0);
  }
  EXPECT_THAT([&] { split.context()->profile(); }, refuses(".profile = true"));
}

}  // namespace
}  // namespace quarkos::test

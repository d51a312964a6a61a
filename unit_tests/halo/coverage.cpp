// A halo's accessor admits exactly the ghosts that arrive.

#include "halo/ghosts.hpp"

namespace quarkos::test {
namespace {

TEST(Coverage, IsThatOfTheHalosOptions) {
  const Lattice lattice(coords_of(extents), MPI_COMM_WORLD);
  const LinkField<float> links(DefaultSpace{}, lattice);
  const Coords below{1, 2, 0, 1};
  const Coords above{2, 0, 1, 1};
  const std::vector<HaloOptions> choices{{below, above},
                                         {below, above, Corners::diagonal},
                                         {below, above, Corners::all, Parity::odd},
                                         {.below = below, .above = above, .along_axis_only = true}};
  const Box box = lattice.geometry().local_box().grown(detail::on_all_axes(3));
  for (const HaloOptions& options : choices) {
    const Halo halo(DefaultSpace{}, links, options);
    const auto coverage = detail::HaloInternals::exchange(halo).coverage(links, Faces::all());
    int wrong = 0;
    for (std::int64_t i = 0; i < 4 * box.volume(); ++i) {
      const Coords x = box.site(i / 4);
      const auto mu = static_cast<int>(i % 4);
      const bool covered = coverage.verdict(x, mu) == detail::Coverage::Verdict::covered;
      if (covered != is_wanted(options, lattice.geometry(), x, mu)) ++wrong;
    }
    EXPECT_EQ(wrong, 0);
  }
}

}  // namespace
}  // namespace quarkos::test

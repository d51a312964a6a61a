#include <quarkos/field/fingerprint.hpp>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "support/lattices.hpp"

namespace quarkos::test {
namespace {

/// Unit-like data, where a weak digest would be at its worst.
template <class Real>
std::vector<Real> ones_and_zeros(std::size_t count) {
  std::vector<Real> reals(count);
  for (std::size_t i = 0; i < count; i += 8) reals[i] = 1;
  return reals;
}

void expect_change_with_any_sign_pair_of_signs_and_swap(bool pinned) {
  const Lattice lattice({6, 2, 2, 4}, MPI_COMM_SELF);  // more than one piece, and a short one
  const Kokkos::View<double*, PinnedSpace> reals("reals", 72 * lattice.volume());
  std::ranges::copy(ones_and_zeros<double>(reals.size()), reals.data());
  const HostLinks<const double> links(reals.data(), lattice, {.pinned = pinned});
  const std::uint64_t original = fingerprint({}, links);
  std::set<std::uint64_t> seen{original};
  std::size_t states = 1;
  const auto try_twice = [&](const auto& change) {
    change();
    seen.insert(fingerprint({}, links));
    ++states;
    change();
  };
  for (std::size_t i = 0; i < reals.size(); i += 7) {
    try_twice([&] { reals[i] = -reals[i]; });
    for (const std::size_t apart : {1, 2, 8, 72, 64 * 72}) {
      const std::size_t j = (i + apart) % reals.size();
      try_twice([&] { reals[i] = -reals[i], reals[j] = -reals[j]; });
      if (reals[i] != reals[j]) try_twice([&] { std::swap(reals[i], reals[j]); });
    }
  }
  EXPECT_EQ(seen.size(), states);
  EXPECT_EQ(fingerprint({}, links), original);
}

TEST(Fingerprint, ChangesWithAnySignAnyPairOfSignsAndAnySwap) {
  expect_change_with_any_sign_pair_of_signs_and_swap(false);
  expect_change_with_any_sign_pair_of_signs_and_swap(true);
}

TEST(Fingerprint, CoversEveryValueOfSiteStructsAndNothingElse) {
  const Lattice lattice({2, 2, 2, 2}, MPI_COMM_SELF);
  constexpr std::size_t stride = 9;
  auto reals = ones_and_zeros<float>(stride * lattice.volume());
  const HostVectors<float> vectors(reals.data(), lattice, {.site_stride = stride * sizeof(float)});
  for (std::size_t i = 0; i < reals.size(); ++i) {
    const std::uint64_t before = fingerprint({}, vectors);
    reals[i] += 0.5F;
    EXPECT_EQ(fingerprint({}, vectors) != before, i % stride < 6) << i;
  }
}

}  // namespace
}  // namespace quarkos::test

#include <quarkos/gauge/momentum.hpp>

#include <quarkos/lattice/sweep.hpp>

#include "core/targets.hpp"
#include "field/gaussian.hpp"

namespace quarkos {
namespace detail {

template <class Momentum>
struct FillGaussianMomenta {
  Momentum momentum;
  Geometry geometry;
  GaussianSource source;

  KOKKOS_FUNCTION void operator()(const Coords& x, int mu) const {
    constexpr double inverse_root_three = 0.5773502691896258;
    // With these entries, −tr H² / 2 = Σ |z|².
    const auto z = source.draw<Tensor<double, 4, 1>>(geometry.global_index(x), mu);
    const double third = z[3].re;
    const double eighth = inverse_root_three * z[3].im;
    momentum.store(
        x, mu,
        kind::Momenta::from_reals<double>({{z[0].re, z[0].im, z[1].re, z[1].im, z[2].re, z[2].im,
                                            eighth + third, eighth - third, -2 * eighth, 0}}));
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
void fill_gaussian_momenta(const ExecutionSpace<Space>& exec,
                           const MomentumField<Real, Space>& momentum, Seed seed) {
  using Momentum = MomentumField<Real, Space>;
  const Geometry& geometry = momentum.lattice().geometry();
  const Work work{4 * 36, 4 * detail::record_bytes<Momentum>};
  detail::for_each_site(exec, momentum.lattice(), {"quarkos::fill_gaussian_momenta", work},
                        {geometry.local_box(), momentum.parity(), 4},
                        detail::FillGaussianMomenta<typename Momentum::raw_accessor_type>{
                            momentum.raw_accessor(), geometry, {seed, detail::RandomUse::momenta}});
}

#define INSTANTIATE(Real, Space) \
  template void fill_gaussian_momenta(const Space&, const MomentumField<Real, Space>&, Seed);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos

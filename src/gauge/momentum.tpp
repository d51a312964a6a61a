#include <quarkos/gauge/momentum.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos {
namespace detail {

struct FillGaussianMomenta {
  Seed seed;

  template <class X, class H>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const H& h) const {
    using T = typename X::Double;
    constexpr double inverse_root_three = 0.5773502691896258;
    // With these entries, −tr H² / 2 = Σ |z|².
    Tensor<T, 4, 1> z{};
    x.random(seed, mu, RandomUse::momenta).fill_gaussian(z);
    const T third = z[3].re;
    const T eighth = inverse_root_three * z[3].im;
    h.store(x, mu,
            kind::Momenta::from_reals<T>({{z[0].re, z[0].im, z[1].re, z[1].im, z[2].re, z[2].im,
                                           eighth + third, eighth - third, -2 * eighth, T(0)}}));
  }
};

}  // namespace detail

template <DoubleOrFloat Real, class Space>
void fill_gaussian_momenta(const ExecutionSpace<Space>& exec,
                           const MomentumField<Real, Space>& momentum, Seed seed) {
  for_each_site(exec, {"quarkos::fill_gaussian_momenta", {4 * 36}}, all_values(momentum),
                write(momentum), detail::FillGaussianMomenta{seed});
}

template void fill_gaussian_momenta(const unit::Exec&, const unit::Momentum&, Seed);

}  // namespace quarkos

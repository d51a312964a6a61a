#include "site_residual.hpp"

#include <cmath>
#include <cstdint>

#include <quarkos/field/reduce.hpp>

#include "operators.hpp"
#include "vectors.hpp"

namespace quarkos::milc {
namespace {

/// Replaces each site's A x by a vector whose length is |b − A x| / |x|.
template <class Vectors>
struct RelativeResidual {
  Vectors product, x, b;
  Checkerboard sites;
  Parity parity;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const Coords site = sites.site(parity, index);
    const double size = norm2(convert<double>(x(site)));
    ColorVector<double> ratio{};
    ratio[0].re = size == 0 ? 1 : std::sqrt(norm2(convert<double>(b(site) - product(site))) / size);
    product.store(site, 0, ratio);
  }
};

}  // namespace

template <class Real>
double site_residual(const VectorField<Real>& x, const VectorField<Real>& b, double shift) {
  const Parity parity = x.parity();
  const auto between = spare_vector<Real>(opposite(parity), scratch_vector);
  const auto product = spare_vector<Real>(parity, scratch_vector);
  dslash<Real>().apply(between, x);
  dslash<Real>().apply_and_add(product, -1, between, shift, x, parity);

  const auto& exec = session().exec;
  const Checkerboard sites = x.lattice().geometry().sites();
  using Policy = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for("quarkos::milc::site_residual", Policy(exec, 0, sites.count(parity)),
                       RelativeResidual<typename VectorField<Real>::accessor_type>{
                           product.accessor(), x.accessor(), b.accessor(), sites, parity});
  return std::sqrt(2 * norm2(exec, product) / static_cast<double>(x.lattice().volume()));
}

template double site_residual(const VectorField<double>&, const VectorField<double>&, double);
template double site_residual(const VectorField<float>&, const VectorField<float>&, double);

}  // namespace quarkos::milc

#include "site_residual.hpp"

#include <cmath>

#include <quarkos/kernel/sums.hpp>

#include "operators.hpp"
#include "vectors.hpp"

namespace quarkos::milc {

/// |b − A x|² / |x|²
struct SquaredRatio {
  template <class S, class Vectors>
  KOKKOS_FUNCTION auto operator()(const S& site, const Vectors& product, const Vectors& x,
                                  const Vectors& b) const {
    const auto size = norm2(convert<double>(x(site)));
    return select(size == 0, 1, norm2(convert<double>(b(site) - product(site))) / size);
  }
};

template <class Real>
double site_residual(const VectorField<Real>& x, const VectorField<Real>& b, double shift) {
  const Parity parity = x.parity();
  const auto between = spare_vector<Real>(opposite(parity), scratch_vector);
  const auto product = spare_vector<Real>(parity, scratch_vector);
  dslash<Real>().apply(between, x);
  dslash<Real>().apply_and_add(product, -1, between, shift, x, parity);

  const double sum =
      sum_sites(session().exec, "quarkos::milc::site_residual", all_sites(x.lattice(), parity),
                read(product), read(x), read(b), SquaredRatio{});
  return std::sqrt(2 * sum / static_cast<double>(x.lattice().volume()));
}

template double site_residual(const VectorField<double>&, const VectorField<double>&, double);
template double site_residual(const VectorField<float>&, const VectorField<float>&, double);

}  // namespace quarkos::milc

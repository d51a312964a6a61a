#include <quarkos/field/random.hpp>

#include <quarkos/lattice/sweep.hpp>

#include "core/targets.hpp"
#include "field/gaussian.hpp"

namespace quarkos {
namespace detail {

template <class Kind, class Out>
struct FillGaussian {
  Out out;
  Geometry geometry;
  GaussianSource source;

  KOKKOS_FUNCTION void operator()(const Coords& x, int component) const {
    using Value = typename Kind::template Value<double>;
    out.store(x, component, source.draw<Value>(geometry.global_index(x), component));
  }
};

}  // namespace detail

template <detail::AnyOf<kind::Links, kind::Matrices, kind::Vectors, kind::Spinors> Kind,
          DoubleOrFloat Real, class Space>
void fill_gaussian(const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field,
                   std::uint64_t seed) {
  const Geometry& geometry = field.lattice().geometry();
  const double reals = Kind::reals * field.components();
  detail::for_each_site(
      exec, field.lattice(), {"quarkos::fill_gaussian", {4 * reals, reals * sizeof(Real)}},
      {geometry.local_box(), field.parity(), field.components()},
      detail::FillGaussian<Kind, decltype(field.accessor())>{field.accessor(), geometry, {seed}});
}

#define INSTANTIATE(Real, Space)                                                             \
  template void fill_gaussian(const Space&, const LinkField<Real, Space>&, std::uint64_t);   \
  template void fill_gaussian(const Space&, const MatrixField<Real, Space>&, std::uint64_t); \
  template void fill_gaussian(const Space&, const SpinorField<Real, Space>&, std::uint64_t); \
  template void fill_gaussian(const Space&, const VectorField<Real, Space>&, std::uint64_t);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos

#include <quarkos/field/random.hpp>

#include <quarkos/lattice/sweep.hpp>

#include "core/targets.hpp"
#include "field/gaussian.hpp"

namespace quarkos {
namespace detail {

template <class Kind>
constexpr RandomUse use_of = std::is_same_v<Kind, kind::Vectors>    ? RandomUse::vectors
                             : std::is_same_v<Kind, kind::Spinors>  ? RandomUse::spinors
                             : std::is_same_v<Kind, kind::Matrices> ? RandomUse::matrices
                                                                    : RandomUse::links;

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
                   Seed seed) {
  const Geometry& geometry = field.lattice().geometry();
  const double reals = Kind::reals * field.components();
  detail::for_each_site(exec, field.lattice(),
                        {"quarkos::fill_gaussian", {4 * reals, reals * sizeof(Real)}},
                        {geometry.local_box(), field.parity(), field.components()},
                        detail::FillGaussian<Kind, decltype(field.raw_accessor())>{
                            field.raw_accessor(), geometry, {seed, detail::use_of<Kind>}});
}

#define INSTANTIATE(Real, Space)                                                    \
  template void fill_gaussian(const Space&, const LinkField<Real, Space>&, Seed);   \
  template void fill_gaussian(const Space&, const MatrixField<Real, Space>&, Seed); \
  template void fill_gaussian(const Space&, const SpinorField<Real, Space>&, Seed); \
  template void fill_gaussian(const Space&, const VectorField<Real, Space>&, Seed);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos

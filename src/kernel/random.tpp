#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/random.hpp>

namespace quarkos {
namespace detail {

template <class Kind>
struct FillGaussian {
  static constexpr RandomUse use = std::is_same_v<Kind, kind::Vectors>    ? RandomUse::vectors
                                   : std::is_same_v<Kind, kind::Spinors>  ? RandomUse::spinors
                                   : std::is_same_v<Kind, kind::Matrices> ? RandomUse::matrices
                                   : std::is_same_v<Kind, kind::Links>    ? RandomUse::links
                                   : std::is_same_v<Kind, kind::Reals>    ? RandomUse::reals
                                                                          : RandomUse::complexes;
  Seed seed;

  template <class X, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int component, const Out& out) const {
    typename Kind::template Value<typename X::Number> value{};
    x.random(seed, component, use).fill_gaussian(value);
    out.store(x, component, value);
  }
};

}  // namespace detail

template <class Kind, DoubleOrFloat Real, class Space>
requires(!std::is_same_v<Kind, kind::Momenta>) void fill_gaussian(
    const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field, Seed seed) {
  for_each_site(exec, {"quarkos::fill_gaussian", {4.0 * Kind::reals * field.components()}},
                all_values(field), write(field), detail::FillGaussian<Kind>{seed});
}

template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Links>&, Seed);
template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Matrices>&, Seed);
template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Vectors>&, Seed);
template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Spinors>&, Seed);
template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Reals>&, Seed);
template void fill_gaussian(const unit::Exec&, const unit::Field<kind::Complexes>&, Seed);

}  // namespace quarkos

#include <cfloat>
#include <cmath>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>

namespace quarkos {
namespace detail {

inline constexpr double reunitarize_flops = 4 * 140;

/// Whether Gram-Schmidt can work on the first two rows.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto has_independent_rows(const ColorMatrix<T>& link) {
  const auto first = row(link, 0);
  const auto second = row(link, 1);
  // |a × b|² = |a|² |b|² sin²θ
  return norm2(third_row(first, second)) > 1e-8 * norm2(first) * norm2(second);
}

struct CountBrokenLinks {
  double tolerance;

  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, int mu, const U& u) const {
    using T = typename X::Double;
    const auto link = convert<double>(u(x, mu));
    return Kokkos::Array<T, 3>{
        {select(norm2(link) <= DBL_MAX, T(0), T(1)), select(has_independent_rows(link), T(0), T(1)),
         select(sqrt(norm2(reunitarized(link) - link)) <= tolerance, T(0), T(1))}};
  }
};

struct SquaredDistance {
  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(const X& x, int mu, const U& u) const {
    const auto link = convert<double>(u(x, mu));
    const auto found = norm2(
        select(has_independent_rows(link), reunitarized(link), identity<typename X::Double>()) -
        link);
    return select(found <= DBL_MAX, found, HUGE_VAL);
  }
};

struct Reunitarize {
  template <class X, class U>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const U& u) const {
    u.store(x, mu, reunitarized(convert<double>(u(x, mu))));
  }
};

struct FillRandomLinks {
  Seed seed;
  double roughness;

  template <class X, class U>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const U& u) const {
    ColorMatrix<typename X::Double> noise{};
    x.random(seed, mu, RandomUse::su3_links).fill_gaussian(noise);
    u.store(x, mu, reunitarized(identity<typename X::Double>() + roughness * noise));
  }
};

inline void require_plain_links(const char* call, const FieldBase& links) {
  require(links.conventions() == LinkConventions{}, call,
          ": the field's conventions declare phases, signs or scales, which SU(3) links do not "
          "have; use a field without, and then apply_conventions");
}

}  // namespace detail

template <DoubleOrFloat Real, class Space>
void reunitarize(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 double tolerance) {
  detail::require_plain_links("reunitarize", links);
  const auto [not_finite, degenerate, distant] =
      sum_sites(exec, {"quarkos::reunitarize::check", {detail::reunitarize_flops}},
                all_values(links), read(links), detail::CountBrokenLinks{tolerance});
  detail::require(not_finite == 0, "reunitarize: ", static_cast<std::int64_t>(not_finite),
                  " links hold NaN or infinity; the gauge field is corrupt");
  detail::require(degenerate == 0, "reunitarize: ", static_cast<std::int64_t>(degenerate),
                  " links have zero or parallel rows; the field is not a gauge field");
  detail::require(distant == 0, "reunitarize: ", static_cast<std::int64_t>(distant),
                  " links are further than ", tolerance,
                  " from SU(3); the field is not a gauge field, or it has phases or is smeared");
  for_each_site(exec, {"quarkos::reunitarize", {detail::reunitarize_flops}}, all_values(links),
                update(links), detail::Reunitarize{});
}

template <DoubleOrFloat Real, class Space>
double distance_from_su3(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links) {
  detail::require_plain_links("distance_from_su3", links);
  return std::sqrt(max_sites(exec, {"quarkos::distance_from_su3", {detail::reunitarize_flops}},
                             all_values(links), read(links), detail::SquaredDistance{}));
}

template <DoubleOrFloat Real, class Space>
void fill_random_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       Seed seed, double roughness) {
  detail::require_plain_links("fill_random_links", links);
  detail::require(0 <= roughness && roughness <= 1e30, "fill_random_links: the roughness is ",
                  roughness, " but must be from 0 to 1e30");
  for_each_site(exec, {"quarkos::fill_random_links", {detail::reunitarize_flops + 4 * 108}},
                all_values(links), write(links), detail::FillRandomLinks{seed, roughness});
}

template void reunitarize(const unit::Exec&, const unit::Links&, double);
template double distance_from_su3(const unit::Exec&, const unit::Links&);
template void fill_random_links(const unit::Exec&, const unit::Links&, Seed, double);

}  // namespace quarkos

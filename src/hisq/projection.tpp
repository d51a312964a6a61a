#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include <quarkos/hisq/projection.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "hisq/polar.hpp"
#include "hisq/svd.hpp"

namespace quarkos {
namespace detail {

enum Counter : int { svd_used, filtered, singular, not_finite, counter_kinds };

/// Decides for single links what the closed form cannot do, does it, and counts it.
template <class Real>
struct HardLinks {
  using Matrix = ColorMatrix<Real>;

  double filter;
  double svd_threshold;
  std::int64_t* counters;

  /// Also true if the link is not finite, or if the closed form would overflow or underflow.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool needs_svd(const Polar<T>& polar, int lane) const {
    const double mean = std::fmax(1.0, get_lane(polar.invariant(1), lane) / 3.0);
    const double det = get_lane(polar.invariant(3), lane);
    return !(det >= std::fmax(svd_threshold, rounding * rounding) * mean * mean * mean &&
             mean < 1e6);
  }

  /// V†V − δ is positive semidefinite just if its three invariants are.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool is_filtered(const Polar<T>& polar, int lane) const {
    const double i1 = get_lane(polar.invariant(1), lane);
    const double i2 = get_lane(polar.invariant(2), lane);
    const double i3 = get_lane(polar.invariant(3), lane);
    return i1 < 3 * filter || i2 < filter * (2 * i1 - 3 * filter) ||
           i3 < filter * (i2 - filter * (i1 - filter));
  }

  QUARKOS_RARE_FUNCTION Matrix project(const Matrix link) const {
    const Svd svd(convert<double>(link));
    count(svd_used);
    return is_regular(link, svd) ? convert<Real>(svd.unitary()) : Matrix{};
  }

  QUARKOS_RARE_FUNCTION Matrix pull_back(const Matrix link, const Matrix g, bool needed) const {
    const Svd svd(convert<double>(link));
    if (needed) count(svd_used);
    if (!is_regular(link, svd)) return {};
    const bool shifted = svd.smallest() * svd.smallest() < filter;
    if (shifted) count(filtered);
    return convert<Real>(svd.pull_back(convert<double>(g), shifted ? filter : 0));
  }

  KOKKOS_FORCEINLINE_FUNCTION void count(Counter counter) const {
    Kokkos::atomic_add(counters + counter, std::int64_t{1});
  }

 private:
  /// What is left of a sum of terms near 1 that should cancel.
  static constexpr double rounding =
      16 * (sizeof(Real) == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);

  KOKKOS_INLINE_FUNCTION bool is_regular(const Matrix& link, const Svd& svd) const {
    const bool finite = norm2(convert<double>(link)) <= DBL_MAX;
    const bool regular = finite && svd.smallest() > rounding * std::fmax(1.0, svd.largest());
    if (!regular) count(finite ? singular : not_finite);
    return regular;
  }
};

template <class Real>
struct Project {
  static constexpr bool unchecked = true;  // hard links are done lane by lane
  HardLinks<Real> hard;

  template <class X, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const Links& w,
                                              const Links& v) const {
    const auto link = v(x, mu);
    const Polar polar(link);
    auto unitary = polar.unitary();
    for_each_lane(x, [&](int lane, const Coords&) {
      if (hard.needs_svd(polar, lane)) set_lane(unitary, lane, hard.project(get_lane(link, lane)));
    });
    w.store(x, mu, unitary);
  }
};

/// An outer-product field is σ G†, and the sign passes through the linear map.
template <class Real>
struct PullBack {
  static constexpr bool unchecked = true;
  HardLinks<Real> hard;

  template <class X, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int mu, const Links& force,
                                              const Links& v) const {
    const Polar polar(v(x, mu));
    auto pulled = polar.pull_back(v(x, mu), adjoint(force(x, mu)));
    for_each_lane(x, [&](int lane, const Coords& y) {
      const bool needs_svd = hard.needs_svd(polar, lane);
      if (needs_svd || hard.is_filtered(polar, lane)) {
        set_lane(pulled, lane, hard.pull_back(v(y, mu), adjoint(force(y, mu)), needs_svd));
      }
    });
    // 0 × x is NaN unless x is finite.
    using Number = typename decltype(pulled)::Number;
    const Number poison = norm2(Number(0.0F) * pulled);
    for_each_lane(x, [&](int lane, const Coords&) {
      if (get_lane(poison, lane) != 0) hard.count(not_finite);
    });
    force.store(x, mu, evaluate(adjoint(pulled)));
  }
};

}  // namespace detail

template <class Real, class Space>
Projection<Real, Space>::Projection(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                    const ProjectionOptions& options)
    : m_exec(exec), m_lattice(lattice), m_options(options) {
  detail::collectively(lattice, [&] {
    detail::require(std::isfinite(options.filter) && options.filter >= 0,
                    "Projection: the filter is ", options.filter,
                    " but must be finite and not negative");
    detail::require(options.svd_threshold >= 0, "Projection: svd_threshold is ",
                    options.svd_threshold, " but cannot be negative");
    m_counters = detail::allocate_zeroed<std::int64_t>(exec, "quarkos::projection::counters",
                                                       detail::counter_kinds);
  });
  communicator_of(lattice).require_same("Projection: the options",
                                        {options.filter, options.svd_threshold});
}

template <class Real, class Space>
ProjectionReport Projection<Real, Space>::project(const Links& w, const Links& v) {
  const char* call = "Projection::project";
  detail::require_sites(call, m_lattice, w);
  detail::require_sites(call, m_lattice, v);
  for_each_site(m_exec, {"quarkos::hisq::project", {4 * 4 * detail::product_flops}},
                all_links(m_lattice), write(w), read(v, in_place),
                detail::Project<Real>{{0, m_options.svd_threshold, m_counters.data()}});
  return collect(call);
}

template <class Real, class Space>
ProjectionReport Projection<Real, Space>::pull_back_force(const Links& force, const Links& v) {
  const char* call = "Projection::pull_back_force";
  detail::require_sites(call, m_lattice, force);
  detail::require_sites(call, m_lattice, v);
  for_each_site(
      m_exec, {"quarkos::hisq::pull_back_force", {4 * 14 * detail::product_flops}},
      all_links(m_lattice), update(force), read(v),
      detail::PullBack<Real>{{m_options.filter, m_options.svd_threshold, m_counters.data()}});
  return collect(call);
}

template <class Real, class Space>
ProjectionReport Projection<Real, Space>::collect(const char* call) {
  std::array<std::int64_t, detail::counter_kinds> counts{};
  detail::copy_bytes<Kokkos::HostSpace, typename Links::memory_space>(
      m_exec, counts.data(), m_counters.data(), sizeof counts);
  Kokkos::deep_copy(m_exec, m_counters, 0);
  detail::fence(m_exec, "quarkos::projection::report");
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), detail::counter_kinds, MPI_INT64_T, MPI_SUM,
                communicator_of(m_lattice).handle());
  detail::require(counts[detail::not_finite] == 0, call, ": ", counts[detail::not_finite],
                  " links hold NaN or infinity; check the gauge field and the vectors");
  detail::require(counts[detail::singular] == 0, call, ": ", counts[detail::singular],
                  " links are singular and have no projection to U(3); check that the links have "
                  "their staggered phases, and have them only once");
  return {counts[detail::svd_used], counts[detail::filtered]};
}

template class Projection<unit::Real, unit::Space>;

}  // namespace quarkos

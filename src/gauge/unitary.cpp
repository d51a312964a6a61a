#include <quarkos/gauge/unitary.hpp>

#include <cmath>

#include <quarkos/core/su3.hpp>

#include <quarkos/lattice/sweep.hpp>

#include "core/targets.hpp"
#include "field/gaussian.hpp"

namespace quarkos {
namespace detail {

constexpr double reunitarize_flops = 140;

/// Whether Gram-Schmidt can work on the first two rows.
KOKKOS_INLINE_FUNCTION bool has_independent_rows(const ColorMatrix<double>& link) {
  const auto first = row(link, 0);
  const auto second = row(link, 1);
  // |a × b|² = |a|² |b|² sin²θ
  return norm2(third_row(first, second)) > 1e-8 * norm2(first) * norm2(second);
}

template <class Links>
struct CountBrokenLinks {
  Links links;
  double tolerance;

  KOKKOS_FUNCTION Kokkos::Array<double, 3> operator()(const Coords& x) const {
    double not_finite = 0;
    double degenerate = 0;
    double distant = 0;
    for (int mu = 0; mu < 4; ++mu) {
      const auto link = convert<double>(links(x, mu));
      if (!(norm2(link) <= DBL_MAX)) {
        ++not_finite;
      } else if (!has_independent_rows(link)) {
        ++degenerate;
      } else if (!(std::sqrt(norm2(reunitarized(link) - link)) <= tolerance)) {
        ++distant;
      }
    }
    return {not_finite, degenerate, distant};
  }
};

/// A maximum, in the form of a sum.
struct Largest {
  double value = 0;

  KOKKOS_FUNCTION Largest& operator+=(const Largest& other) {
    if (other.value > value) value = other.value;
    return *this;
  }
};

template <class Links>
struct FindFurthestLink : Reduction<Largest> {
  Links links;
  Traversal sites;

  KOKKOS_FUNCTION void operator()(std::int64_t n, Largest& squared) const {
    Coords x;
    if (!sites.site(static_cast<int>(n), x)) return;
    for (int mu = 0; mu < 4; ++mu) {
      const auto link = convert<double>(links(x, mu));
      const double found =
          norm2((has_independent_rows(link) ? reunitarized(link) : identity<double>()) - link);
      squared += {found <= DBL_MAX ? found : HUGE_VAL};
    }
  }
};

template <class Links>
struct Reunitarize {
  Links links;

  KOKKOS_FUNCTION void operator()(const Coords& x, int mu) const {
    links.store(x, mu, reunitarized(convert<double>(links(x, mu))));
  }
};

template <class Links>
struct FillRandomLinks {
  Links links;
  Geometry geometry;
  GaussianSource source;
  double roughness;

  KOKKOS_FUNCTION void operator()(const Coords& x, int mu) const {
    const auto noise = source.draw<ColorMatrix<double>>(geometry.global_index(x), mu);
    links.store(x, mu, reunitarized(identity<double>() + roughness * noise));
  }
};

namespace {

void require_plain_links(const char* call, const FieldBase& links) {
  require(links.conventions() == LinkConventions{}, call,
          ": the field's conventions declare phases, signs or scales, which SU(3) links do not "
          "have; use a field without, and then apply_conventions");
}

}  // namespace
}  // namespace detail

template <DoubleOrFloat Real, class Space>
void reunitarize(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                 double tolerance) {
  using Links = typename LinkField<Real, Space>::raw_accessor_type;
  detail::require_plain_links("reunitarize", links);
  const Lattice& lattice = links.lattice();
  const detail::Sweep sweep{lattice.geometry().local_box(), links.parity(), 4};
  const Work reading{4 * detail::reunitarize_flops, 4 * 18 * sizeof(Real)};
  const auto [not_finite, degenerate, distant] =
      detail::sum_over_sites<3>(exec, lattice, {"quarkos::reunitarize::check", reading}, sweep,
                                detail::CountBrokenLinks<Links>{links.raw_accessor(), tolerance});
  detail::require(not_finite == 0, "reunitarize: ", static_cast<std::int64_t>(not_finite),
                  " links hold NaN or infinity; the gauge field is corrupt");
  detail::require(degenerate == 0, "reunitarize: ", static_cast<std::int64_t>(degenerate),
                  " links have zero or parallel rows; the field is not a gauge field");
  detail::require(distant == 0, "reunitarize: ", static_cast<std::int64_t>(distant),
                  " links are further than ", tolerance,
                  " from SU(3); the field is not a gauge field, or it has phases or is smeared");
  detail::for_each_site(exec, lattice, {"quarkos::reunitarize", {reading.flops, 2 * reading.bytes}},
                        sweep, detail::Reunitarize<Links>{links.raw_accessor()});
}

template <DoubleOrFloat Real, class Space>
double distance_from_su3(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links) {
  using Links = typename LinkField<Real, Space>::raw_accessor_type;
  detail::require_plain_links("distance_from_su3", links);
  const Lattice& lattice = links.lattice();
  const detail::Traversal sites({lattice.geometry().local_box(), links.parity()},
                                lattice.geometry().sites().origin_parity);
  const double count = 4.0 * sites.size();
  detail::Largest squared;
  detail::launch(exec, *lattice.context(), "quarkos::distance_from_su3",
                 {count * detail::reunitarize_flops, count * 18 * sizeof(Real)}, sites.size(),
                 detail::FindFurthestLink<Links>{{}, links.raw_accessor(), sites}, squared);
  MPI_Allreduce(MPI_IN_PLACE, &squared.value, 1, MPI_DOUBLE, MPI_MAX,
                communicator_of(lattice).handle());
  return std::sqrt(squared.value);
}

template <DoubleOrFloat Real, class Space>
void fill_random_links(const ExecutionSpace<Space>& exec, const LinkField<Real, Space>& links,
                       Seed seed, double roughness) {
  using Links = typename LinkField<Real, Space>::raw_accessor_type;
  detail::require_plain_links("fill_random_links", links);
  detail::require(0 <= roughness && roughness <= 1e30, "fill_random_links: the roughness is ",
                  roughness, " but must be from 0 to 1e30");
  const Geometry& geometry = links.lattice().geometry();
  const Work work{4 * (detail::reunitarize_flops + 108), 4 * 18 * sizeof(Real)};
  detail::for_each_site(
      exec, links.lattice(), {"quarkos::fill_random_links", work},
      {geometry.local_box(), links.parity(), 4},
      detail::FillRandomLinks<Links>{
          links.raw_accessor(), geometry, {seed, detail::RandomUse::su3_links}, roughness});
}

#define INSTANTIATE(Real, Space)                                                  \
  template void reunitarize(const Space&, const LinkField<Real, Space>&, double); \
  template double distance_from_su3(const Space&, const LinkField<Real, Space>&); \
  template void fill_random_links(const Space&, const LinkField<Real, Space>&, Seed, double);
QUARKOS_FOR_EACH_TARGET(INSTANTIATE)

}  // namespace quarkos

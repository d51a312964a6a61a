#include <quarkos/dirac/wilson.hpp>
#include <quarkos/kernel/for_each.hpp>

#include "dirac/link_reader.hpp"
#include "dirac/site_terms.hpp"

namespace quarkos {
namespace detail {

/// out = (a + i b γ5) H in + terms
template <class Spinors, class Projection>
struct WilsonHops {
  using Real = typename Spinors::real_type;
  using Bounds = BoundsFor<Real, 2, std::is_same_v<typename Spinors::format_type, Half> ? 5 : 4>;
  using OtherBounds = BoundsFor<Real, 2, 4>;
  static constexpr bool unchecked = true;
  static constexpr bool one_version = !std::is_same_v<Projection, SpinProjection>;

  Real a, b;
  Projection projection;
  SiteFactors terms;

  template <class Site, class Local, class In, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int component, const Local& out,
                                              const In& in, const Links& links,
                                              const Local& twisted, const Local& hopping) const {
    using T = typename decltype(out(x))::Number;
    Spinor<T> sum{};
    QUARKOS_UNROLL
    for (int mu = 0; mu < 4; ++mu) {
      add_hop<1>(sum, x, mu, component, in, links);
      add_hop<-1>(sum, x, mu, component, in, links);
    }
    if (a != 1 || b != 0) sum = chiral_product(T(a), T(b), sum);
    terms.add_to(sum, x, component, twisted, hopping);
    write_local(out, x, component, sum);
  }

  template <int Steps, class T, class Site, class In, class Links>
  KOKKOS_FORCEINLINE_FUNCTION void add_hop(Spinor<T>& sum, const Site& x, int mu, int component,
                                           const In& in, const Links& links) const {
    add_reconstructed(sum,
                      links.template towards<Steps>(x, mu) * in.neighbor(x, mu, Steps, component),
                      mu, projection.sign(Steps));
    // Left alone, nvcc puts off the products of all hops until their loads are done, and spills.
    QUARKOS_UNROLL
    for (int i = 0; i < Spinor<T>::size; ++i) {
      pin(sum[i].re);
      pin(sum[i].im);
    }
  }
};

inline constexpr double wilson_hop_flops = 1320;

}  // namespace detail

template <class Format, class Space>
void WilsonDirac<Format, Space>::run_hops(const Spinors& out, const Twist& factor,
                                          const Spinors& in, const HopOptions& options,
                                          const Terms& terms) {
  using Links = LinkField<Format, Space>;
  using Real = typename Spinors::real_type;
  const Parity parity = options.parity.value_or(out.parity());
  const Work work{detail::wilson_hop_flops * out.components(),
                  8 * detail::record_bytes<Links> +
                      (2 + terms.fields_read()) * detail::record_bytes<Spinors> * out.components()};
  const auto run = [&](auto projection) {
    for_each_site(m_exec,
                  terms.loop("quarkos::wilson", work)
                      .with_overlap(m_options.overlap)
                      .with_key("twisted_hops", options.twist ? 1 : 0),
                  detail::operator_domain<ExecutionSpace<Space>>(out, parity), write(out),
                  read(in, detail::hops_to(parity, 1), projection),
                  detail::ReadLinks<Format, Space>{m_links}, read(*terms.twisted, in_place),
                  read(*terms.hopping, in_place),
                  detail::WilsonHops<Spinors, decltype(projection)>{
                      static_cast<Real>(factor.a), static_cast<Real>(factor.a * factor.b),
                      projection, terms.factors});
  };
  if (options.twist) {
    run(TwistedProjection{*options.twist, options.dagger});
  } else {
    run(SpinProjection{options.dagger});
  }
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::require_pair(const char* call, const Spinors& out,
                                              const Spinors& in, Parity of_out, Parity of_in,
                                              Parity of_in_5d) const {
  detail::require_sites(call, lattice(), out, of_out);
  detail::require_sites(call, lattice(), in, of_in);
  detail::require_same_components(call, out, in);
  m_action.require_fits(call, out);
  detail::require(in.parity_5d() == of_in_5d, call, ": the input holds the ", in.parity_5d(),
                  " sites of the five-dimensional checkerboard, but must hold the ", of_in_5d,
                  " ones");
  if (of_in != opposite(of_out) || of_out == Parity::both) detail::require_distinct(call, out, in);
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::apply(const Spinors& out, const Spinors& in, Dagger dagger) {
  const char* call = "WilsonDirac::apply";
  require_pair(call, out, in, out.parity(), Parity::both, Parity::both);
  detail::require(out.parity_5d() == Parity::both, call,
                  ": the output must hold all slices; for one parity_5d, call hop or apply_schur");
  run_hops(out, {-kappa()}, in, {dagger},
           Terms(out, in)
               .with_twist(m_action.twist.adjoint(dagger), in)
               .with_fifth_hops(-kappa(), m_action, dagger, in));
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::hop(const Spinors& out, const Spinors& in,
                                     const HopOptions& options) {
  const char* call = "WilsonDirac::hop";
  const Parity parity = options.parity.value_or(out.parity());
  require_pair(call, out, in, parity, opposite(parity), opposite(out.parity_5d()));
  Terms terms(out, in);
  if (out.parity_5d() != Parity::both) {
    detail::require(!options.twist && !options.parity, call,
                    ": fields with a parity_5d take neither a twist nor a parity");
    terms.with_fifth_hops(1, m_action, options.dagger, in);
  }
  run_hops(out, {}, in, options, terms);
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::apply_diagonal(const Spinors& out, const Spinors& in,
                                                Dagger dagger) {
  require_pair("WilsonDirac::apply_diagonal", out, in, out.parity(), out.parity(), out.parity_5d());
  Terms terms(out, in);
  terms.with_twist(m_action.twist.adjoint(dagger), in);
  if (out.parity_5d() == Parity::both) terms.with_fifth_hops(-kappa(), m_action, dagger, in);
  detail::apply_site_terms(m_exec, out, terms);
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::invert_diagonal(const Spinors& out, const Spinors& in,
                                                 Dagger dagger) {
  const char* call = "WilsonDirac::invert_diagonal";
  require_pair(call, out, in, out.parity(), out.parity(), out.parity_5d());
  m_action.require_invertible(call, out);
  if (m_action.wall_mass && out.parity_5d() == Parity::both) {
    detail::invert_walls(m_exec, out, in, m_action, dagger);
  } else {
    detail::apply_site_terms(
        m_exec, out, Terms(out, in).with_twist(m_action.twist.inverse().adjoint(dagger), in));
  }
}

template <class Format, class Space>
void WilsonDirac<Format, Space>::apply_schur(const Spinors& out, const Spinors& in, Dagger dagger) {
  const char* call = "WilsonDirac::apply_schur";
  require_pair(call, out, in, out.parity(), out.parity(), out.parity_5d());
  detail::require(out.parity() != Parity::both || out.parity_5d() != Parity::both, call,
                  ": the output must hold one parity");
  m_action.require_invertible(call, out);

  const FieldOptions other{.parity = opposite(out.parity()),
                           .components = out.options().components,
                           .parity_5d = opposite(out.parity_5d())};
  const auto between = detail::field_in<Spinors>(m_other_parity, m_exec, lattice(), other);

  // A⁻¹ is a factor of the first hop if it couples no components, and a doublet's is the twist of
  // the second. A domain wall's needs all slices at once.
  const Twist inverse = m_action.twist.inverse();
  const double factor = -kappa() * kappa();
  Terms first(between, in);
  Terms second(out, in);
  second.with_twist(m_action.twist.adjoint(dagger), in);
  if (out.parity_5d() == Parity::both) {
    second.with_fifth_hops(-kappa(), m_action, dagger, in);
  } else {
    first.with_fifth_hops(1, m_action, dagger, in);
    second.with_fifth_hops(factor, m_action, dagger, between);
  }
  run_hops(between, inverse.doublet ? Twist{} : inverse.adjoint(dagger), in, {dagger}, first);
  if (m_action.wall_mass && out.parity_5d() == Parity::both) {
    detail::invert_walls(m_exec, between, between, m_action, dagger);
  }
  run_hops(out, {factor}, between,
           {dagger, inverse.doublet ? std::optional(inverse) : std::nullopt}, second);
}

template class WilsonDirac<unit::Format, unit::Space>;

}  // namespace quarkos

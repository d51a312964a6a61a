#pragma once

#include <optional>

#include <quarkos/dirac/detail/links.hpp>
#include <quarkos/dirac/wilson_action.hpp>
#include <quarkos/gauge/detail/phases.hpp>

namespace quarkos {

struct HopOptions {
  /// Negates every γ_μ, and takes the twist's adjoint.
  Dagger dagger = Dagger::no;
  /// Acts on the input before it hops.
  std::optional<Twist> twist = {};
  /// The sites to write, if not all that the output holds.
  std::optional<Parity> parity = {};
};

namespace detail {
template <class Spinors>
struct SiteTerms;
}

/// A plan for a Wilson-type fermion matrix M = A − κ H; see WilsonAction. All calls are collective.
///
/// It keeps a copy of the links in `Format`, and spinors have that format's precision. The links
/// contain the sign of the time boundary. Components that the action does not couple are sources of
/// their own. An output may not be an input, except where a call says so.
///
/// On fields with a `parity_5d`, the hops in a domain wall's fifth dimension belong to H, and A
/// = 1.
template <class Format, class Space = Kokkos::DefaultExecutionSpace>
class WilsonDirac {
  static_assert(QUARKOS_ENABLE_WILSON || std::is_void_v<Space>,
                "quarkos::WilsonDirac is left out of this build; see QUARKOS_ENABLE_WILSON");
  static_assert(detail::is_compiled<Format, Space, 12, 8>,
                "quarkos::WilsonDirac is compiled for links of 18, 12 or 8 reals, and on a GPU "
                "build's host for 18; build with QUARKOS_ALL_LINK_FORMATS for the others");

 public:
  using Spinors = SpinorField<PrecisionOf<Format>, Space>;

  template <class From>
  WilsonDirac(const ExecutionSpace<Space>& exec, const LinkField<From, Space>& links,
              const WilsonAction& action, const StencilOptions& options = {})
      : m_exec(exec),
        m_options(detail::agreed("WilsonDirac", links.lattice(), options)),
        m_action(links.lattice(), action),
        m_links(exec, links, 1) {
    set_links(links);
  }

  template <class From>
  void set_links(const LinkField<From, Space>& links) {
    m_links.check("WilsonDirac", links);
    detail::require(
        !links.conventions().staggered_phases &&
            detail::phases_in(m_exec, links) != detail::Phases::present,
        "WilsonDirac: the links have staggered phases; take them off with apply_conventions");
    m_links.set("WilsonDirac", links);
  }

  /// out = M in, on the sites that `out` holds. `in` has both parities.
  void apply(const Spinors& out, const Spinors& in, Dagger dagger = Dagger::no);

  /// out = H in, from the opposite parity. For a single parity, `out` may be `in`.
  void hop(const Spinors& out, const Spinors& in, const HopOptions& options = {});

  /// out = A in, and out = A⁻¹ in, on the sites that `out` holds.
  void apply_diagonal(const Spinors& out, const Spinors& in, Dagger dagger = Dagger::no);
  void invert_diagonal(const Spinors& out, const Spinors& in, Dagger dagger = Dagger::no);

  /// out = (A − κ² H A⁻¹ H) in, the Schur complement, for fields of one parity.
  void apply_schur(const Spinors& out, const Spinors& in, Dagger dagger = Dagger::no);

  bool is_domain_wall() const { return m_action.wall_mass.has_value(); }
  /// The components that make one source: 1, 2 for a doublet, or 0 for all the slices of a wall.
  int coupled_components() const { return is_domain_wall() ? 0 : m_action.twist.doublet ? 2 : 1; }
  double kappa() const { return m_action.kappa; }
  const ExecutionSpace<Space>& execution_space() const { return m_exec; }
  const Lattice& lattice() const { return m_links.forward().lattice(); }

 private:
  using Terms = detail::SiteTerms<Spinors>;

  /// out = factor H in + terms
  void run_hops(const Spinors& out, const Twist& factor, const Spinors& in,
                const HopOptions& options, const Terms& terms);
  void require_pair(const char* call, const Spinors& out, const Spinors& in, Parity of_out,
                    Parity of_in, Parity of_in_5d) const;

  ExecutionSpace<Space> m_exec;
  StencilOptions m_options;
  detail::WilsonCoefficients m_action;
  detail::OperatorLinks<Format, Space> m_links;
  typename Spinors::memory_type m_other_parity;
};

}  // namespace quarkos

#pragma once

#include <quarkos/field/field.hpp>
#include <quarkos/gauge/detail/phases.hpp>
#include <quarkos/kernel/detail/extension.hpp>

namespace quarkos {

/// S = −(β/3) Σ c Re tr(loop), with one weight c for each shape. The defaults are Wilson's action.
struct GaugeCouplings {
  double beta;
  double plaquette = 1;      ///< μ ν −μ −ν: 6 a site
  double rectangle = 0;      ///< μ μ ν −μ −μ −ν: 12 a site
  double parallelogram = 0;  ///< μ ν ρ −μ −ν −ρ: 16 a site
};

/// Σ Re tr over all loops of each shape on the whole lattice, each loop in one sense.
struct LoopSums {
  double plaquette;
  double rectangle;
  double parallelogram;
};

namespace detail {

/// A factor for each shape of loop.
template <class Real>
struct ShapeWeights {
  Real plaquette, rectangle, parallelogram;
};

/// Throws unless all are finite.
void check(const char* call, const GaugeCouplings& couplings);

/// The signs that the links' conventions give to each shape. Throws if they give more than signs.
ShapeWeights<double> loop_signs(const char* call, const FieldBase& links);

/// The factors of Re tr(loop) in step × S, for loops of the links as they are stored.
ShapeWeights<double> loop_weights(const char* call, const FieldBase& links,
                                  const GaugeCouplings& couplings, double step);

/// Traceless anti-Hermitian matrices in eight reals.
struct LoopLeaves : DenseKind<4, 1> {
  static constexpr bool directed = false;
  static constexpr const char* label = "quarkos::gauge::leaves";
};

}  // namespace detail

/// A plan for the gauge action and its force. All calls are collective, and shapes whose weight is
/// zero cost nothing. `Real` is double or float.
///
/// The links must be unitary, and may have any format. Staggered phases and a boundary sign that
/// their conventions declare are taken out, so results are those of the bare links. Links whose
/// phases differ from that declaration are refused.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class GaugeAction {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;
  using Momentum = MomentumField<Real, Space>;

  GaugeAction(const ExecutionSpace<Space>& exec, const Lattice& lattice)
      : m_exec(exec), m_lattice(lattice), m_scratch(exec, lattice) {}

  template <class Format>
  LoopSums loop_sums(const LinkField<Format, Space>& links) {
    const char* call = "GaugeAction::loop_sums";
    detail::require_sites(call, m_lattice, links);
    const auto signs = detail::loop_signs(call, links);
    check_phases(call, links);
    return sums_of(links, signs);
  }

  /// S
  template <class Format>
  double value(const LinkField<Format, Space>& links, const GaugeCouplings& couplings) {
    const char* call = "GaugeAction::value";
    detail::require_sites(call, m_lattice, links);
    const auto weights = detail::loop_weights(call, links, couplings, 1);
    check_phases(call, links);
    const LoopSums sums = sums_of(links, weights);
    return sums.plaquette + sums.rectangle + sums.parallelogram;
  }

  /// momentum += step × P, where dS(e^{hA} U)/dh = Σ tr(A P), as for the fermion force.
  template <class Format>
  void add_force(const Momentum& momentum, const LinkField<Format, Space>& links,
                 const GaugeCouplings& couplings, double step = 1) {
    const char* call = "GaugeAction::add_force";
    detail::require_sites(call, m_lattice, momentum);
    detail::require_sites(call, m_lattice, links);
    const auto weights = detail::loop_weights(call, links, couplings, step);
    if (!m_has_checked_phases) check_phases(call, links);  // later forces wait for nothing
    const detail::Extension<Links> extension{m_lattice.border(1), false};
    auto frame = m_scratch.lend(extension.bytes(m_scratch, links) + force_bytes(weights));
    add_weighted_force(frame, momentum, extension.of(m_exec, frame, links), weights);
  }

 private:
  /// How far beyond the local sites the loops go.
  static constexpr int depth = 2;

  using Weights = detail::ShapeWeights<double>;
  using Frame = typename detail::Scratch<ExecutionSpace<Space>>::Frame;
  using Traces = RealField<Real, Space>;
  using Petals = MatrixField<Real, Space>;
  using Leaves = Field<detail::LoopLeaves, Real, Space>;

  template <class Format>
  void check_phases(const char* call, const LinkField<Format, Space>& links) {
    detail::require_declared_phases(call, detail::phases_in(m_exec, links), links);
    m_has_checked_phases = true;
  }

  template <class Format>
  LoopSums sums_of(const LinkField<Format, Space>& links, const Weights& weights) {
    const detail::Extension<Links> extension{m_lattice.border(depth), false};
    auto frame = m_scratch.lend(extension.bytes(m_scratch, links) +
                                m_scratch.template size_of_field<Traces>({.components = 3}));
    return weighted_sums(frame, extension.of(m_exec, frame, links), weights);
  }

  LoopSums weighted_sums(Frame& frame, const Links& links, const Weights& weights);
  std::size_t force_bytes(const Weights& weights) const;
  Leaves leaves_of(Frame& frame, const Links& links, const Weights& weights);
  void add_weighted_force(Frame& frame, const Momentum& momentum, const Links& links,
                          const Weights& weights);

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  detail::Scratch<ExecutionSpace<Space>> m_scratch;
  bool m_has_checked_phases = false;
};

}  // namespace quarkos

#pragma once

#include <cstddef>
#include <vector>

#include <quarkos/hisq/force.hpp>

namespace quarkos {

/// One term a X†(D X) of the fermion action: a vector X on all sites, its residue a, and the Naik
/// ε of its operator D. Each component of the field is such a vector.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
struct ForceTerm {
  VectorField<Real, Space> vector;
  double residue = 1;
  double naik_epsilon = 0;
};

struct HisqOptions {
  /// smear() makes a fat and a long field for each. None leaves it at W, all that a force needs.
  std::vector<double> naik_epsilons = {0.0};
  TimeBoundary time_boundary = TimeBoundary::antiperiodic;
  ProjectionOptions projection = {};
};

/// A plan for the HISQ links of a gauge field and for the fermion force on it. All calls are
/// collective. `Real` is double or float.
///
/// The links that it returns contain the staggered phases and the sign of the time boundary. They
/// are the plan's own fields, which the next smear() overwrites.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Hisq {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;
  using Terms = std::vector<ForceTerm<Real, Space>>;

  Hisq(const ExecutionSpace<Space>& exec, const Lattice& lattice, const HisqOptions& options = {});

  /// Builds V, W and the fat and long links from links of any format. It adds the phases and the
  /// boundary sign, unless the field's conventions say that they are there already.
  template <class Format>
  ProjectionReport smear(const LinkField<Format, Space>& links) {
    check_gauge_field(links);
    detail::require_declared_phases("Hisq::smear", detail::phases_in(m_exec, links), links);
    m_smeared = false;
    apply_conventions(m_exec, m_u, links);
    return smear_phased_links();
  }

  /// The gauge field after the first smearing, and its projection to U(3).
  const Links& v() const { return smeared("Hisq::v", m_v); }
  const Links& w() const { return smeared("Hisq::w", m_w); }

  /// The links for `naik_epsilons[which]`.
  const Links& fat_links(std::size_t which = 0) const;
  const Links& long_links(std::size_t which = 0) const;

  /// momentum += step × P, at the links of the last smear().
  ///
  /// For Φ = 2 Σ_k a_k Re Σ_{x even} X_k(x)† (D_k X_k)(x), the traceless anti-Hermitian P is such
  /// that dΦ(e^{hA} U)/dh = Σ tr(A P). If the call throws, the momentum is unchanged.
  ProjectionReport add_force(const MomentumField<Real, Space>& momentum, const Terms& terms,
                             double step = 1);

 private:
  void check_gauge_field(const FieldBase& links) const;
  const Links& smeared(const char* call, const Links& field) const;
  const Links& smeared(const char* call, const std::vector<Links>& fields, std::size_t which) const;
  Links new_links(const Coords& border, const LinkConventions& conventions = {}) const;
  ProjectionReport smear_phased_links();

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  HisqOptions m_options;
  Smearing<Real, Space> m_smearing;
  Projection<Real, Space> m_projection;
  TwoLevelForce<Real, Space> m_force;
  Links m_u;
  Links m_v;
  Links m_w;
  std::vector<Links> m_fat;
  std::vector<Links> m_long;
  bool m_smeared = false;
};

}  // namespace quarkos

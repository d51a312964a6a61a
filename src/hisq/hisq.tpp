#include <cmath>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/kernel/field_algebra.hpp>

namespace quarkos {
namespace detail {

inline LinkConventions phased(const HisqOptions& options) {
  return {.staggered_phases = true, .time_boundary = options.time_boundary};
}

inline void check_naik_epsilon(const char* call, double epsilon) {
  require(std::isfinite(epsilon), call, ": a Naik epsilon is ", epsilon, " but must be finite");
}

inline const HisqOptions& checked(const Lattice& lattice, const HisqOptions& options) {
  collectively(lattice, [&] {
    for (const double epsilon : options.naik_epsilons) check_naik_epsilon("Hisq", epsilon);
  });
  std::vector<double> arguments = options.naik_epsilons;
  arguments.push_back(static_cast<double>(options.time_boundary));
  communicator_of(lattice).require_same("Hisq: the Naik epsilons or the time boundary", arguments);
  return options;
}

}  // namespace detail

template <class Real, class Space>
Hisq<Real, Space>::Hisq(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                        const HisqOptions& options)
    : m_exec(exec),
      m_lattice(lattice),
      m_options(detail::checked(lattice, options)),
      m_smearing(exec, lattice, {.borders_are_filled = true, .links_are_unitary = true}),
      m_projection(exec, lattice, options.projection),
      m_force(exec, lattice),
      m_u(new_links(lattice.border(m_smearing.reach), detail::phased(options))),
      m_v(new_links({}, detail::phased(options))),
      m_w(new_links(m_u.border(), detail::phased(options))) {
  for (const double epsilon : options.naik_epsilons) {
    LinkConventions conventions = detail::phased(options);
    m_fat.push_back(new_links({}, conventions));
    conventions.hops = 3;
    // With ε = −1 the long links vanish, and have no scale to divide out.
    if (epsilon != -1) conventions.scale = PathWeights::hisq_level2(epsilon).naik;
    m_long.push_back(new_links({}, conventions));
  }
}

template <class Real, class Space>
LinkField<Real, Space> Hisq<Real, Space>::new_links(const Coords& border,
                                                    const LinkConventions& conventions) const {
  return detail::make_collectively<Links>(m_exec, m_lattice,
                                          {.border = border, .conventions = conventions});
}

template <class Real, class Space>
void Hisq<Real, Space>::check_gauge_field(const FieldBase& links) const {
  detail::collectively(m_lattice, [&] {
    detail::require_sites("Hisq::smear", m_lattice, links);
    const LinkConventions& given = links.conventions();
    detail::require(given.anisotropy == 1 && given.scale == 1 && given.hops == 1,
                    "Hisq::smear: the links have anisotropy ", given.anisotropy, ", scale ",
                    given.scale, " and hops ", given.hops,
                    ", but HISQ needs 1 for each; take them off with apply_conventions");
  });
}

template <class Real, class Space>
const LinkField<Real, Space>& Hisq<Real, Space>::smeared(const char* call,
                                                         const Links& field) const {
  detail::require(m_smeared, call, ": there are no smeared links; call smear first");
  return field;
}

template <class Real, class Space>
const LinkField<Real, Space>& Hisq<Real, Space>::smeared(const char* call,
                                                         const std::vector<Links>& fields,
                                                         std::size_t which) const {
  detail::require(which < fields.size(), call, ": index ", which, " is beyond the ", fields.size(),
                  " entries of HisqOptions::naik_epsilons");
  return smeared(call, fields[which]);
}

template <class Real, class Space>
const LinkField<Real, Space>& Hisq<Real, Space>::fat_links(std::size_t which) const {
  return smeared("Hisq::fat_links", m_fat, which);
}

template <class Real, class Space>
const LinkField<Real, Space>& Hisq<Real, Space>::long_links(std::size_t which) const {
  return smeared("Hisq::long_links", m_long, which);
}

template <class Real, class Space>
ProjectionReport Hisq<Real, Space>::smear_phased_links() {
  detail::exchange_border(m_exec, m_u);
  m_smearing.fat_links(m_v, m_u, PathWeights::hisq_level1());
  const ProjectionReport report = m_projection.project(m_w, m_v);
  detail::exchange_border(m_exec, m_w);

  const std::vector<double>& epsilons = m_options.naik_epsilons;
  for (std::size_t i = 0; i < epsilons.size(); ++i) {
    const auto weights = PathWeights::hisq_level2(epsilons[i]);
    m_smearing.long_links(m_long[i], m_w, weights);
    if (i == 0) {
      m_smearing.fat_links(m_fat[0], m_w, weights);
      continue;
    }
    // Of the fat link's paths, ε changes only the one-link term.
    axpby(m_exec, m_fat[i], 1, m_fat[0], (epsilons[i] - epsilons[0]) / 8, m_w);
  }
  m_smeared = true;
  return report;
}

template <class Real, class Space>
ProjectionReport Hisq<Real, Space>::add_force(const MomentumField<Real, Space>& momentum,
                                              const Terms& terms, double step) {
  const char* call = "Hisq::add_force";
  typename TwoLevelForce<Real, Space>::Terms hopping;
  detail::collectively(m_lattice, [&] {
    smeared(call, m_w);
    for (const auto& [vector, residue, epsilon] : terms) {
      detail::require(std::isfinite(residue), call, ": a residue is ", residue,
                      " but must be finite");
      detail::check_naik_epsilon(call, epsilon);
      // Every ε shares the staples of ε = 0, and differs from it in the one-link and Naik paths.
      hopping.push_back({vector, 2 * residue, 2 * residue * epsilon / 8,
                         2 * residue * PathWeights::hisq_level2(epsilon).naik});
    }
  });
  return m_force.add_force(momentum, {m_u, m_v, m_w}, hopping, m_smearing, m_projection, step);
}

template class Hisq<unit::Real, unit::Space>;

}  // namespace quarkos

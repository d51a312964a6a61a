#include <quarkos/md/hisq_term.hpp>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include <quarkos/kernel/random.hpp>
#include <quarkos/kernel/reduce.hpp>

#include "md/driven_term.hpp"
#include "md/sea_fits.hpp"
#include "md/sea_operator.hpp"

namespace quarkos {

template <class Real, class Space>
class HisqTerm<Real, Space>::Sea {
  using Exec = ExecutionSpace<Space>;
  using Frame = typename detail::Scratch<Exec>::Frame;
  using Vector = VectorField<double, Space>;
  using Terms = typename Hisq<Real, Space>::Terms;
  static constexpr bool in_double = std::is_same_v<Real, double>;

  /// The pseudofermions of one determinant, as the components of a field.
  struct Factor {
    detail::SeaFits fits;
    Vector phi;
    VectorField<Real, Space> rounded_phi;
    std::int64_t iterations = 0;
  };

 public:
  Sea(const Exec& exec, const Lattice& lattice, const HisqTermOptions& options)
      : m_exec(exec),
        m_lattice(lattice),
        m_options(detail::completed(lattice, options, in_double)),
        m_scratch(exec, lattice),
        m_exact(exec, lattice, m_options, false) {
    // Links in half precision are quicker, until most shifts have to be finished alone.
    constexpr double reach_of_half = 1e-5;
    if constexpr (!in_double)
      m_rounded.emplace(exec, lattice, m_options, m_options.force_tolerance >= reach_of_half);
    for (const Determinant& determinant : m_options.determinants) {
      const FieldOptions shape{.parity = Parity::even, .components = determinant.fields};
      auto fits =
          detail::collectively(lattice, [&] { return detail::fits_of(determinant, m_options); });
      const auto phi = detail::make_collectively<Vector>(exec, lattice, shape);
      if constexpr (in_double) {
        m_factors.push_back({std::move(fits), phi, phi});
      } else {
        m_factors.push_back(
            {std::move(fits), phi,
             detail::make_collectively<VectorField<Real, Space>>(exec, lattice, shape)});
      }
      if (std::ranges::count(m_epsilons, determinant.naik_epsilon) == 0)
        m_epsilons.push_back(determinant.naik_epsilon);
    }
  }

  /// φ = f^(1/2) η, whose action is η†η.
  template <class Format>
  void refresh(const LinkField<Format, Space>& links, std::uint64_t seed) {
    m_refreshed_action.reset();
    double sum = 0;
    for_each_exact(links, [&](Factor& factor) {
      fill_gaussian(m_exec, factor.phi,
                    {seed, static_cast<std::uint32_t>(&factor - m_factors.data())});
      sum += norm2(m_exec, factor.phi);
      factor.iterations = 0;
      const Rational& root = factor.fits.heat_bath;
      auto frame = m_scratch.lend(bytes_for<double>(root, factor.phi.options()));
      const auto systems = systems_for<double>(frame, root, factor.phi.options());
      factor.iterations += m_exact.solve(systems, factor.phi, solving(m_options.action_tolerance));
      scale(m_exec, factor.phi, root.constant, factor.phi);
      for (std::size_t k = 0; k < systems.size(); ++k)
        axpy(m_exec, factor.phi, root.residues[k], systems[k].x);
      if constexpr (!in_double) copy(m_exec, factor.rounded_phi, factor.phi);
    });
    m_refreshed_action = sum;
  }

  std::optional<double> refreshed_action() const { return m_refreshed_action; }

  template <class Format>
  double action(const LinkField<Format, Space>& links) {
    require_refreshed("HisqTerm::action");
    double sum = 0;
    for_each_exact(links, [&](Factor& factor) {
      const Rational& inverse = factor.fits.action;
      auto frame = m_scratch.lend(bytes_for<double>(inverse, factor.phi.options()));
      const auto systems = systems_for<double>(frame, inverse, factor.phi.options());
      factor.iterations += m_exact.solve(systems, factor.phi, solving(m_options.action_tolerance));
      sum += inverse.constant * norm2(m_exec, factor.phi);
      for (std::size_t k = 0; k < systems.size(); ++k)
        sum += inverse.residues[k] * inner_product(m_exec, factor.phi, systems[k].x).real();
    });
    return sum;
  }

  void add_force(const Momentum& momentum, const Links& links, double step) {
    require_refreshed("HisqTerm::add_force");
    auto frame = m_scratch.lend(force_bytes());
    Terms all;
    for (const Terms& terms : force_terms(frame, links))
      all.insert(all.end(), terms.begin(), terms.end());
    for_force().add_force(momentum, all, step);
  }

  std::vector<double> forces(const LinkField<double, Space>& links) {
    require_refreshed("HisqTerm::forces");
    auto frame = m_scratch.lend(force_bytes() + m_scratch.template size_of_field<Momentum>({}));
    const auto force = frame.template field<Momentum>({});
    std::vector<double> sizes;
    for (const Terms& terms : force_terms(frame, links)) {
      Kokkos::deep_copy(m_exec, force.view(), 0);
      for_force().add_force(force, terms, 1);
      sizes.push_back(detail::size_of_force(m_exec, force));
    }
    return sizes;
  }

  std::vector<std::int64_t> iterations() const {
    std::vector<std::int64_t> counts(m_factors.size());
    std::ranges::transform(m_factors, counts.begin(), &Factor::iterations);
    return counts;
  }

 private:
  void require_refreshed(const char* call) const {
    detail::require(m_refreshed_action.has_value(), call,
                    ": there is no pseudofermion; call refresh first");
  }

  SolverOptions solving(std::optional<double> tolerance) const {
    return {.tolerance = tolerance, .max_iterations = m_options.max_iterations};
  }

  detail::SeaOperator<Real, Space>& for_force() {
    if constexpr (in_double) {
      return m_exact;
    } else {
      return *m_rounded;
    }
  }

  /// Calls `work` for each factor, with its operator in double and within the bound of its fits.
  template <class Format, class Work>
  void for_each_exact(const LinkField<Format, Space>& links, const Work& work) {
    m_exact.for_each(links, m_epsilons, [&](double epsilon) {
      detail::require_within_fits(m_exact.largest_eigenvalue(), m_options);
      for (Factor& factor : m_factors) {
        if (factor.fits.naik_epsilon == epsilon) work(factor);
      }
    });
  }

  template <class Precision>
  std::size_t bytes_for(const Rational& fit, const FieldOptions& shape) const {
    return fit.poles.size() *
           m_scratch.template size_of_field<VectorField<Precision, Space>>(shape);
  }

  template <class Precision>
  static std::vector<ShiftedSystem<Precision, Space>> systems_for(Frame& frame, const Rational& fit,
                                                                  const FieldOptions& shape) {
    std::vector<ShiftedSystem<Precision, Space>> systems;
    systems.reserve(fit.poles.size());
    for (const double pole : fit.poles)
      systems.push_back({frame.template field<VectorField<Precision, Space>>(shape), pole});
    return systems;
  }

  static FieldOptions on_all_sites(const Factor& factor) {
    return {.components = factor.phi.components()};
  }

  std::size_t force_bytes() const {
    std::size_t bytes = 0;
    for (const Factor& factor : m_factors)
      bytes += bytes_for<Real>(factor.fits.force, on_all_sites(factor));
    return bytes;
  }

  /// For each factor, a vector (pole − D²)⁻¹φ for each pole, with D of that on the odd sites.
  template <class Format>
  std::vector<Terms> force_terms(Frame& frame, const LinkField<Format, Space>& links) {
    std::vector<Terms> terms(m_factors.size());
    for_force().for_each(links, m_epsilons, [&](double epsilon) {
      for (std::size_t i = 0; i < m_factors.size(); ++i) {
        Factor& factor = m_factors[i];
        if (factor.fits.naik_epsilon != epsilon) continue;
        const auto systems = systems_for<Real>(frame, factor.fits.force, on_all_sites(factor));
        factor.iterations +=
            for_force().solve(systems, factor.rounded_phi, solving(m_options.force_tolerance));
        for (std::size_t k = 0; k < systems.size(); ++k) {
          for_force().fill_odd_sites(systems[k].x);
          terms[i].push_back({systems[k].x, factor.fits.force.residues[k], epsilon});
        }
      }
    });
    return terms;
  }

  Exec m_exec;
  Lattice m_lattice;
  HisqTermOptions m_options;
  detail::Scratch<Exec> m_scratch;
  detail::SeaOperator<double, Space> m_exact;
  std::optional<detail::SeaOperator<Real, Space>> m_rounded;
  std::vector<Factor> m_factors;
  std::vector<double> m_epsilons;
  std::optional<double> m_refreshed_action;
};

template <class Real, class Space>
HisqTerm<Real, Space>::HisqTerm(const ExecutionSpace<Space>& exec, const Lattice& lattice,
                                const HisqTermOptions& options)
    : m_sea(std::make_unique<Sea>(exec, lattice, options)) {}

template <class Real, class Space>
HisqTerm<Real, Space>::~HisqTerm() = default;

template <class Real, class Space>
void HisqTerm<Real, Space>::refresh(const Links& links, std::uint64_t seed) {
  m_sea->refresh(links, seed);
}

template <class Real, class Space>
void HisqTerm<Real, Space>::refresh_in_double(const LinkField<double, Space>& links,
                                              const Links& /*rounded*/, std::uint64_t seed) {
  m_sea->refresh(links, seed);
}

template <class Real, class Space>
std::optional<double> HisqTerm<Real, Space>::refreshed_action() const {
  return m_sea->refreshed_action();
}

template <class Real, class Space>
double HisqTerm<Real, Space>::action(const Links& links) {
  return m_sea->action(links);
}

template <class Real, class Space>
double HisqTerm<Real, Space>::action_in_double(const LinkField<double, Space>& links,
                                               const Links& /*rounded*/) {
  return m_sea->action(links);
}

template <class Real, class Space>
void HisqTerm<Real, Space>::add_force(const Momentum& momentum, const Links& links, double step) {
  m_sea->add_force(momentum, links, step);
}

template <class Real, class Space>
std::vector<std::int64_t> HisqTerm<Real, Space>::iterations() const {
  return m_sea->iterations();
}

template <class Real, class Space>
std::vector<double> HisqTerm<Real, Space>::forces(const LinkField<double, Space>& links) {
  return m_sea->forces(links);
}

template class HisqTerm<unit::Real, unit::Space>;

}  // namespace quarkos

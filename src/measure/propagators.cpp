#include <quarkos/measure/propagators.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/kernel/field_algebra.hpp>
#include <quarkos/solver/eigensolver.hpp>

#include "measure/bare_links.hpp"

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Links = LinkField<double>;
using Vectors = VectorField<double>;
using Angles = std::array<double, 3>;

struct TimesPhases {
  template <class X, class Phases, class In, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const Phases& phases, const In& in,
                                  const Out& out) const {
    using T = typename X::Number;
    out.store(x, mu, Complex<T>{T(phases[mu].re), T(phases[mu].im)} * in(x, mu));
  }
};

/// Links of so many hops, each of which takes its share of the twist.
Links twisted(const Exec& exec, const Links& links, const Angles& twist, int hops) {
  if (twist == Angles{}) return links;
  std::vector<Complex<double>> phases(4, {1, 0});
  for (int axis = 0; axis < 3; ++axis) {
    const double angle = hops * std::numbers::pi * twist[axis] / links.lattice().extents()[axis];
    phases[axis] = {std::cos(angle), std::sin(angle)};
  }
  Links result(exec, links.lattice(), links.options());
  for_each_site(exec, "quarkos::twist", all_links(links.lattice()), read(phases), read(links),
                write(result), TimesPhases{});
  return result;
}

/// The operator of the quarks that share an ε and a twist.
struct Operator {
  Operator(const Exec& exec, const Links& fat, const Links& long_links)
      : dslash(exec, fat, long_links), sloppy(exec, fat, long_links), solver(dslash, sloppy) {}

  /// One quark is solved for on the even sites, and several on both parities.
  void deflate(const Modes<VectorField<float>>& modes) {
    const Exec& exec = dslash.execution_space();
    const bool are_even = modes.vectors.parity() == Parity::even;
    if (are_even || quarks.size() > 1) solver.deflate(modes);
    if (!are_even || quarks.size() > 1)
      solver.deflate(in_single(exec, on_other_parity(dslash, modes)));
  }

  StaggeredDslash<double> dslash;
  StaggeredDslash<Half> sloppy;
  StaggeredSolver<double, Half> solver;
  std::vector<std::size_t> quarks;
};

void check(const std::vector<ValenceQuark>& quarks) {
  require(!quarks.empty(), "Propagators: there are no quarks; give at least one");
  for (const auto& [mass, epsilon, twist] : quarks) {
    require(0 < mass && mass <= 1e4, "Propagators: a mass is ", mass,
            " but must be positive and at most 1e4");
    require(std::isfinite(epsilon + twist[0] + twist[1] + twist[2]),
            "Propagators: the Naik epsilon and the twist of the mass ", mass, " must be finite");
  }
}

}  // namespace

class Propagators::Solver {
 public:
  Solver(const Exec& exec, const Links& links, const std::vector<ValenceQuark>& quarks)
      : m_exec(exec), m_quarks(quarks) {
    check(quarks);
    require_bare_su3("Propagators", exec, links);
    std::vector<double> epsilons;
    for (const ValenceQuark& quark : quarks) {
      if (std::ranges::count(epsilons, quark.naik_epsilon) == 0)
        epsilons.push_back(quark.naik_epsilon);
    }
    Hisq<double> hisq(exec, links.lattice(), {epsilons});
    hisq.smear(links);
    for (std::size_t i = 0; i < quarks.size(); ++i) {
      const auto& [mass, epsilon, twist] = quarks[i];
      const auto which = std::ranges::find(epsilons, epsilon) - epsilons.begin();
      auto& shared = m_operators[{epsilon, twist}];
      if (!shared) {
        shared = std::make_unique<Operator>(exec, twisted(exec, hisq.fat_links(which), twist, 1),
                                            twisted(exec, hisq.long_links(which), twist, 3));
      }
      shared->quarks.push_back(i);
    }
  }

  void deflate(const Modes<VectorField<float>>& modes) const {
    for (const auto& [key, shared] : m_operators) {
      if (shared->solver.fit(modes)) return shared->deflate(modes);
    }
    throw Error(
        "Propagators: the modes" + (modes.origin.empty() ? "" : " of " + modes.origin) +
        " fit no quark; other links, or another gauge, Naik epsilon or twist, need their own");
  }

  void deflate(int count) const {
    if (count == 0) return;
    std::multimap<double, Operator*> by_least_mass;
    for (const auto& [key, shared] : m_operators) {
      double least = HUGE_VAL;
      for (const std::size_t i : shared->quarks) least = std::min(least, m_quarks[i].mass);
      by_least_mass.emplace(least, shared.get());
    }
    double last_eigenvalue = HUGE_VAL;
    for (const auto& [mass, shared] : by_least_mass) {
      if (4 * mass * mass > last_eigenvalue) break;
      const auto modes = in_single(
          m_exec,
          lowest_modes(shared->dslash, shared->sloppy, Parity::even, {count, deflation_tolerance}));
      last_eigenvalue = modes.eigenvalues.back();
      shared->deflate(modes);
    }
  }

  std::vector<Vectors> solve(const Vectors& sources, const SolverOptions& options) const {
    require(!options.use_guess, "Propagators::solve: it takes no guess");
    std::vector<Vectors> results;
    while (results.size() < m_quarks.size())
      results.emplace_back(m_exec, sources.lattice(),
                           FieldOptions{.components = sources.components()});
    for (const auto& [key, shared] : m_operators) {
      const std::size_t first = shared->quarks.front();
      if (shared->quarks.size() == 1) {
        shared->solver.solve(results[first], sources, m_quarks[first].mass, options);
      } else {
        solve_together(*shared, results, sources, options);
      }
    }
    return results;
  }

 private:
  /// (D + 2m)⁻¹ = (2m − D) (4m² − D²)⁻¹, whose last factor keeps the parities apart and has the
  /// same residual. A source that is zero on one of them costs nothing there.
  void solve_together(Operator& shared, const std::vector<Vectors>& results, const Vectors& sources,
                      const SolverOptions& options) const {
    std::vector<ShiftedSystem<double>> systems;
    for (const std::size_t i : shared.quarks)
      systems.push_back({results[i], 4 * m_quarks[i].mass * m_quarks[i].mass});
    for (const Parity parity : {Parity::even, Parity::odd})
      shared.solver.solve_shifted(systems, sources, parity, options);
    const Vectors squared(m_exec, sources.lattice(), results.front().options());
    for (const std::size_t i : shared.quarks) {
      copy(m_exec, squared, results[i]);
      shared.dslash.apply_and_add(results[i], -1, squared, 2 * m_quarks[i].mass, squared,
                                  Parity::both);
    }
  }

  Exec m_exec;
  std::vector<ValenceQuark> m_quarks;
  std::map<std::pair<double, Angles>, std::unique_ptr<Operator>> m_operators;
};

Propagators::Propagators(const Exec& exec, const Links& links,
                         const std::vector<ValenceQuark>& quarks, const Deflation& deflation)
    : m_solver(std::make_unique<Solver>(exec, links, quarks)) {
  std::visit([&](const auto& wanted) { m_solver->deflate(wanted); }, deflation);
}

Propagators::~Propagators() = default;

std::vector<Vectors> Propagators::solve(const Vectors& sources, const SolverOptions& options) {
  return m_solver->solve(sources, options);
}

}  // namespace quarkos

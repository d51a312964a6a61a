#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include <quarkos/kernel/sums.hpp>

#include "components.hpp"
#include "low_modes.hpp"
#include "operators.hpp"

namespace quarkos::milc {

/// |b − A x|² / |x|², and |b|².
struct SquaredRatio {
  template <class S, class Vectors>
  KOKKOS_FUNCTION auto operator()(const S& site, int c, const Vectors& product, const Vectors& x,
                                  const Vectors& b) const {
    const auto size = norm2(convert<double>(x(site, c)));
    const auto left = norm2(convert<double>(b(site, c) - product(site, c)));
    return Kokkos::Array<typename S::Double, 2>{
        {select(size == 0, 1, left / size), norm2(convert<double>(b(site, c)))}};
  }
};

namespace {

/// A spare vector with a component for each of several sources. It lasts until the count changes.
template <class Real>
VectorField<Real> spare_vectors(Parity parity, int number, int count) {
  if (count == 1) return spare_vector<Real>(parity, number);
  auto& field =
      session().kept<std::optional<VectorField<Real>>>(3 * number + static_cast<int>(parity));
  if (!field || field->components() != count) {
    session().exec.fence();
    field.reset();
    field.emplace(session().exec, session().lattice,
                  FieldOptions{.parity = parity, .components = count});
  }
  return *field;
}

/// Calls `body` with a number of the solution's precision, and the type of the iteration's. A
/// request for single precision in a double program gets a mixed solve, which is as fast and cannot
/// stall.
template <class Body>
void in_precisions(int arrays, int asked, int mixed, const Body& body) {
  require(0 <= mixed && mixed <= 2, "mixed_precision is ", mixed, " but must be 0, 1 or 2");
  in_precision(asked, [&](auto working) {
    in_precision(std::max(arrays, asked), [&](auto real) {
      if (mixed == 2) {
        body(real, std::type_identity<Half>{});
      } else if (mixed == 1 || sizeof working < sizeof real) {
        body(real, std::type_identity<float>{});
      } else {
        body(real, std::type_identity<decltype(real)>{});
      }
    });
  });
}

void warn(const std::string& text) { session().say(QUDA_SILENT, "warning: " + text); }

/// MILC goes on after a solve that misses its target, and learns of it from the residual. It does
/// not look at those of a multi-shift solve, so the library speaks up.
template <class Solve>
SolverReport even_if_unconverged(const Solve& solve) {
  try {
    return solve();
  } catch (const NotConverged& miss) {
    if (miss.cause() == NotConverged::Cause::not_finite) throw;
    warn(miss.what());
    return miss.report();
  }
}

/// Lends a solver modes for one call, so that it holds none that the session has dropped.
template <class Solver>
class Deflated {
 public:
  Deflated(Solver& solver, const std::optional<SingleModes>& modes) : m_solver(solver) {
    if (modes) solver.deflate(*modes);
  }
  Deflated(const Deflated&) = delete;
  Deflated& operator=(const Deflated&) = delete;
  ~Deflated() { m_solver.forget_modes(); }

 private:
  Solver& m_solver;
};

void require_target(const char* name, double target) {
  require(target >= 0 && std::isfinite(target), name, " is ", target,
          " but must be positive, or 0 for none");
}

/// (shift − D²) x = b, and the residuals of the present x.
template <class Real>
struct Equations {
  VectorField<Real> x;
  VectorField<Real> b;
  double shift;
  double residual = 0;
  double site_residual = 0;
};

/// Improves x from its present value, and counts the iterations.
template <class Sloppy, class Real>
void improve(Equations<Real>& system, double tolerance, int max_iterations, int& iterations) {
  const SolverReport result = even_if_unconverged([&] {
    return solver<Real, Sloppy>().solve_schur(
        system.x, system.b, system.b.parity(), system.shift,
        {.tolerance = tolerance, .max_iterations = max_iterations - iterations, .use_guess = true});
  });
  iterations += result.iterations;
  system.residual = result.residual;
}

/// The root mean square of |b − (shift − D²) x| / |x| over the sites that x holds. A site with x =
/// 0 counts as 1. Of several sources it is the largest, among those that are not zero.
template <class Real>
double site_residual(const VectorField<Real>& x, const VectorField<Real>& b, double shift) {
  const Parity parity = x.parity();
  const auto between = spare_vectors<Real>(opposite(parity), scratch_vector, x.components());
  const auto product = spare_vectors<Real>(parity, scratch_vector, x.components());
  dslash<Real>().apply(between, x);
  dslash<Real>().apply_and_add(product, -1, between, shift, x, parity);

  double largest = 0;
  for (const auto [ratios, of_b] :
       sum_each(session().exec, "quarkos::milc::site_residual", all_values(x), read(product),
                read(x), read(b), SquaredRatio{})) {
    if (of_b != 0) largest = std::max(largest, ratios);
  }
  return std::sqrt(2 * largest / static_cast<double>(x.lattice().volume()));
}

/// MILC's own solvers hold the site residual itself, not its square, below the squared tolerance.
double site_target(double site_tolerance) { return site_tolerance * site_tolerance; }

/// Measures the site residual and, unless `target` is 0, solves on until that is met too. The two
/// residuals fall at about the same rate, so one round is usually enough.
template <class Sloppy, class Real>
void meet_site_target(Equations<Real>& system, double target, int max_iterations, int& iterations) {
  for (bool can_improve = true;;) {
    system.site_residual = site_residual(system.x, system.b, system.shift);
    if (target == 0 || system.site_residual < target) return;
    const double tolerance = system.residual * target / system.site_residual / 2;
    if (!can_improve || !(tolerance > 0)) break;
    improve<Sloppy>(system, tolerance, max_iterations, iterations);
    can_improve = system.residual <= tolerance;
  }
  warn("a solve has not reached its site tolerance");
}

/// The tolerance of shift k, given that of the first.
template <class Real>
double shift_tolerance(const double* tolerances, int k) {
  require_target("a tolerance", tolerances[k]);
  if (tolerances[k] == 0) return tolerances[0];
  // MILC scales the later tolerances down as far as 1e-14, whatever the precision.
  const double reachable = 8 * std::numeric_limits<Real>::epsilon();
  return std::max(tolerances[k], std::min(tolerances[0], reachable));
}

/// The arguments of qudaInvertMsrcDeflatable.
void invert(int precision, int working_precision, double mass, const QudaInvertArgs_t& args,
            const QudaEigensolverArgs_t& wanted, double tolerance, double site_tolerance,
            const void* fat, const void* lng, void* const* sources, void* const* solutions,
            double* residual, double* site_residual, int* iterations, int count) {
  not_null(iterations, "iterations");
  require_target("the tolerance", tolerance);
  require_target("the site tolerance", site_tolerance);
  require(tolerance > 0 || site_tolerance > 0, "both tolerances are 0; set at least one");
  require(1 <= count && count <= max_components, "there are ", count,
          " sources, but there must be from 1 to ", max_components);
  not_null(sources, "sources");
  not_null(solutions, "solutions");
  not_null(residual, "residual");
  not_null(site_residual, "site_residual");
  const Parity parity = parity_from(args);
  announce_links(precision, fat, lng);
  const std::optional<SingleModes> modes = modes_for(parity, wanted, mass);
  in_precisions(precision, working_precision, args.mixed_precision, [&](auto real, auto low) {
    using Real = decltype(real);
    using Sloppy = typename decltype(low)::type;
    const Deflated deflated(solver<Real, Sloppy>(), modes);
    Equations<Real> system{spare_vectors<Real>(parity, first_solution, count),
                           spare_vectors<Real>(parity, source_vector, count), 4 * mass * mass};
    load_components(system.b, "the source", precision, sources);
    load_components(system.x, "the solution", precision, solutions);
    *iterations = 0;
    // MILC counts only a residual strictly below the tolerance as converged.
    const double first = tolerance > 0 ? std::nextafter(tolerance, 0) : site_target(site_tolerance);
    improve<Sloppy>(system, first, args.max_iter, *iterations);
    meet_site_target<Sloppy>(system, site_target(site_tolerance), args.max_iter, *iterations);
    store_components("the solution", precision, solutions, system.x);
    *residual = system.residual;
    *site_residual = system.site_residual;
  });
}

}  // namespace
}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaDslash(int precision, int working_precision, QudaInvertArgs_t args, const void* fat,
                const void* lng, void* in, void* out, int* iterations) {
  serve(__func__, working_precision, [&](auto real) {
    using Real = decltype(real);
    announce_links(precision, fat, lng);
    const Parity parity = parity_from(args);
    const auto source = spare_vector<Real>(opposite(parity), source_vector);
    const auto result = spare_vector<Real>(parity, first_solution);
    load(source, {"in", precision, in});
    dslash<Real>().apply(result, source);
    store({"out", precision, out}, result);
    *not_null(iterations, "iterations") = 0;
  });
}

void qudaInvert(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                double tolerance, double site_tolerance, const void* fat, const void* lng,
                void* source, void* solution, double* residual, double* site_residual,
                int* iterations) {
  serve(__func__, precision, [&](auto /*stored*/) {
    invert(precision, working_precision, mass, args, {}, tolerance, site_tolerance, fat, lng,
           &source, &solution, residual, site_residual, iterations, 1);
  });
}

void qudaInvertMsrc(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                    double tolerance, double site_tolerance, const void* fat, const void* lng,
                    void** sources, void** solutions, double* residual, double* site_residual,
                    int* iterations, int count) {
  serve(__func__, precision, [&](auto /*stored*/) {
    invert(precision, working_precision, mass, args, {}, tolerance, site_tolerance, fat, lng,
           sources, solutions, residual, site_residual, iterations, count);
  });
}

void qudaInvertDeflatable(int precision, int working_precision, double mass, QudaInvertArgs_t args,
                          QudaEigensolverArgs_t modes, double tolerance, double site_tolerance,
                          const void* fat, const void* lng, void* source, void* solution,
                          double* residual, double* site_residual, int* iterations) {
  serve(__func__, precision, [&](auto /*stored*/) {
    invert(precision, working_precision, mass, args, modes, tolerance, site_tolerance, fat, lng,
           &source, &solution, residual, site_residual, iterations, 1);
  });
}

void qudaInvertMsrcDeflatable(int precision, int working_precision, double mass,
                              QudaInvertArgs_t args, QudaEigensolverArgs_t modes, double tolerance,
                              double site_tolerance, const void* fat, const void* lng,
                              void** sources, void** solutions, double* residual,
                              double* site_residual, int* iterations, int count) {
  serve(__func__, precision, [&](auto /*stored*/) {
    invert(precision, working_precision, mass, args, modes, tolerance, site_tolerance, fat, lng,
           sources, solutions, residual, site_residual, iterations, count);
  });
}

void qudaMultishiftInvert(int precision, int working_precision, int count, double* shifts,
                          QudaInvertArgs_t args, const double* tolerances,
                          const double* site_tolerances, const void* fat, const void* lng,
                          void* source, void** solutions, double* residuals, double* site_residuals,
                          int* iterations) {
  serve(__func__, precision, [&](auto /*stored*/) {
    announce_links(precision, fat, lng);
    not_null(iterations, "iterations");
    require(count > 0, "there are ", count, " shifts, but there must be at least one");
    require(shifts && tolerances && site_tolerances && solutions && residuals && site_residuals,
            "an array with an entry for each shift is a null pointer");
    require(tolerances[0] > 0, "the first tolerance is ", tolerances[0], " but must be positive");
    const Parity parity = parity_from(args);
    in_precisions(precision, working_precision, args.mixed_precision, [&](auto real, auto low) {
      using Real = decltype(real);
      using Sloppy = typename decltype(low)::type;
      const Deflated deflated(solver<Real, Sloppy>(), modes_at_hand(parity));
      const auto b = spare_vector<Real>(parity, source_vector);
      load(b, {"the source", precision, source});
      std::vector<ShiftedSystem<Real>> systems;
      for (int k = 0; k < count; ++k) {
        require_target("a site tolerance", site_tolerances[k]);
        systems.push_back({spare_vector<Real>(parity, first_solution + k), shifts[k],
                           shift_tolerance<Real>(tolerances, k)});
      }
      // With a 0, MILC asks for what its own solver does.
      const bool as_in_milc = std::count(tolerances, tolerances + count, 0.0) > 0;
      const SolverReport result = even_if_unconverged([&] {
        return solver<Real, Sloppy>().solve_shifted(
            systems, b, parity,
            {.max_iterations = args.max_iter, .drop_converged_shifts = !as_in_milc});
      });
      *iterations = result.iterations;
      for (int k = 0; k < count; ++k) {
        Equations<Real> system{systems[k].x, b, shifts[k], result.residuals[k]};
        if (site_tolerances[k] > 0) {
          int own_iterations = 0;
          meet_site_target<Sloppy>(system, site_target(site_tolerances[k]), args.max_iter,
                                   own_iterations);
          *iterations += own_iterations;
        }
        store({"a solution", precision, solutions[k]}, system.x);
        residuals[k] = system.residual;
        site_residuals[k] = system.site_residual;
      }
    });
  });
}

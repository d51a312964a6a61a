// The search keeps some more vectors than are wanted. Each pass filters them, and replaces them by
// their Ritz vectors. All start at random, so a repeated eigenvalue needs no care.

#if QUARKOS_UNIT_IN_DOUBLE
#include <quarkos/solver/eigensolver.hpp>

#include "solver/filter.hpp"
#include "solver/staggered_modes.hpp"

namespace quarkos::detail {
namespace {

constexpr const char* search = "lowest_modes";

void check(const EigenOptions& options, const Lattice& lattice, std::int64_t most) {
  collectively(lattice, [&] {
    require(1 <= options.count && options.count <= most, search, ": the count is ", options.count,
            " but must be from 1 to ", most, ", as many as the lattice has and one field holds");
    require(options.tolerance > 0 && std::isfinite(options.tolerance), search,
            ": the tolerance is ", options.tolerance, " but must be positive");
  });
  communicator_of(lattice).require_same(
      "lowest_modes: the options",
      std::vector<double>{1.0 * options.count, options.tolerance, 1.0 * options.max_iterations});
}

/// The vectors with these numbers, as they start.
template <class F>
F random_vectors(const typename F::execution_space& exec, const Lattice& lattice,
                 const Slots& slots, Span numbers) {
  auto vectors = make_collectively<F>(
      exec, lattice, {.parity = slots.parity, .components = numbers.size() * slots.size});
  fill_gaussian(exec, vectors, Seed(1, numbers.first));
  return vectors;
}

bool is_rounding(double residual, const Eigenvalues& pairs) {
  return residual < 32 * DBL_EPSILON * pairs.operator_norm;
}

[[noreturn]] void give_up(NotConverged::Cause cause, const Eigenvalues& pairs,
                          const EigenOptions& options, int iterations) {
  const double worst = worst_residual(pairs, options.count);
  throw NotConverged(
      concatenate(
          search, ": a residual is ", worst, " and not ", options.tolerance, " after ", iterations,
          " iterations, and ",
          cause != NotConverged::Cause::stalled ? "that is the limit; raise max_iterations"
          : is_rounding(worst, pairs)
              ? "rounding allows no less; raise the tolerance"
              : "it has stopped falling; ask for more modes, or check that the two operators "
                "have the same links"),
      cause,
      {iterations, 0, {pairs.residuals.begin(), pairs.residuals.begin() + options.count}, worst});
}

}  // namespace

template <class F, class Low>
Modes<F> lowest_modes(const typename F::execution_space& exec, const Operator<F>& a,
                      const Operator<Low>& sloppy, const FieldBase& like,
                      const EigenOptions& options) {
  require(a.coupled_components == sloppy.coupled_components, search,
          ": only one of the two operators couples its components");
  const Lattice& lattice = like.lattice();
  const Packing packing(a.coupled_components, like, like.parity());
  const Slots& slots = packing.slots();
  const std::int64_t dimension = lattice.volume() / (slots.parity == Parity::both ? 1 : 2) *
                                 slots.size * F::kind_type::reals / 2;
  const int in_a_field = max_components / slots.size;
  check(options, lattice, std::min<std::int64_t>(dimension, in_a_field));

  const F wanted = random_vectors<F>(exec, lattice, slots, {0, options.count});
  Subspace<F> subspace(search, exec, a, packing, wanted);
  const auto grow_to = [&](std::int64_t size) {
    const Span more{
        subspace.size(),
        static_cast<int>(std::min({size, dimension, std::int64_t{subspace.size()} + in_a_field}))};
    if (more.size() > 0) subspace.append(random_vectors<F>(exec, lattice, slots, more));
    return more.size() > 0;
  };
  grow_to(options.subspace());
  Filter<F, Low> filter(exec, sloppy, subspace);

  const Eigenvalues& pairs = subspace.pairs();
  Progress progress;
  for (int iterations = 0, degree = 0;;) {
    const bool orthonormal = subspace.rayleigh_ritz();
    const double worst = worst_residual(pairs, options.count);
    if (worst <= options.tolerance && orthonormal) break;
    if (iterations >= options.max_iterations)
      give_up(NotConverged::Cause::iteration_limit, pairs, options, iterations);

    // A cluster of eigenvalues may reach from the wanted ones to beyond the spare ones. While the
    // subspace takes one in, the residuals can stay level for several passes.
    constexpr int patience_in_a_crowd = 3;
    constexpr int patience = 12;
    progress.record(worst);
    const FilterPlan plan(pairs, subspace.ends(), options, degree);
    if (progress.passes_without_gain() >= patience_in_a_crowd && plan.is_crowded() &&
        !is_rounding(worst, pairs) && grow_to(EigenOptions{3 * subspace.size() / 2}.subspace())) {
      progress = {};
      degree = 0;
    } else if (progress.passes_without_gain() >= patience) {
      give_up(NotConverged::Cause::stalled, pairs, options, iterations);
    } else {
      degree = filter.apply(plan, options.max_iterations - iterations);
      iterations += degree;
    }
  }
  Modes<F> modes{pairs, wanted};
  modes.eigenvalues.resize(options.count);
  modes.residuals.resize(options.count);
  return modes;
}

template <class F>
Modes<F> modes_spanned_by(const typename F::execution_space& exec, const Operator<F>& a,
                          const F& vectors) {
  Subspace<F> subspace("modes_spanned_by", exec, a,
                       {a.coupled_components, vectors, vectors.parity()}, vectors);
  if (!subspace.rayleigh_ritz()) subspace.rayleigh_ritz();
  return {subspace.pairs(), vectors};
}

template <class Vector>
Vector hopped(const StaggeredCalls<Vector>& dslash, const AnyModes<Vector>& modes) {
  if (const auto misfit = misfit_of("on_other_parity", dslash, modes)) fail(*misfit);
  const Slots here{vectors_of(modes).parity(), 1};
  const Slots there{opposite(here.parity), 1};
  const int count = vectors_of(modes).components();
  const auto field = [&](Parity parity, int components) {
    return make_collectively<Vector>(dslash.exec, dslash.lattice,
                                     {.parity = parity, .components = components});
  };
  constexpr int width = EigenOptions::block;
  Vector result = field(there.parity, count);
  const Vector in = field(here.parity, width);
  const Vector out = field(there.parity, width);
  for (int first = 0; first < count; first += width) {
    const int size = std::min(width, count - first);
    std::visit(
        [&](const auto& each) {
          combine(dslash.exec, here, 0, in, 0, 1, each.vectors, first, size);
        },
        modes);
    dslash.apply_and_add(out, 1, in, 0, out, there.parity);
    combine(dslash.exec, there, 0, result, first, 1, out, 0, size);
  }
  fence(dslash.exec, "quarkos::on_other_parity");
  return result;
}

template <class Kind, class Sloppy>
using Search = Modes<unit::Field<Kind>>(const unit::Exec&, const Operator<unit::Field<Kind>>&,
                                        const Operator<Field<Kind, Sloppy, unit::Space>>&,
                                        const FieldBase&, const EigenOptions&);
template Search<kind::Vectors, double> lowest_modes;
template Search<kind::Vectors, float> lowest_modes;
#if QUARKOS_ENABLE_WILSON
template Search<kind::Spinors, double> lowest_modes;
template Search<kind::Spinors, float> lowest_modes;
#endif
template Modes<unit::Vector> modes_spanned_by(const unit::Exec&, const Operator<unit::Vector>&,
                                              const unit::Vector&);
template unit::Vector hopped(const StaggeredCalls<unit::Vector>&, const AnyModes<unit::Vector>&);

}  // namespace quarkos::detail
#endif

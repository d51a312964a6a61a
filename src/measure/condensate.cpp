#include <algorithm>

#include <quarkos/base/require.hpp>
#include <quarkos/gauge/seed.hpp>
#include <quarkos/kernel/sums.hpp>
#include <quarkos/measure/analysis.hpp>
#include <quarkos/measure/propagators.hpp>
#include <quarkos/measure/sources.hpp>
#include <quarkos/measure/spectrum.hpp>

namespace quarkos {
namespace {

struct OverlapOfEach {
  template <class X, class A, class B>
  KOKKOS_FUNCTION auto operator()(const X& x, int component, const A& a, const B& b) const {
    return inner(a(x, component), b(x, component)).re;
  }
};

}  // namespace

std::vector<Condensate> condensates(const Kokkos::DefaultExecutionSpace& exec,
                                    const LinkField<double>& links,
                                    const std::vector<ValenceQuark>& quarks,
                                    const CondensateOptions& options, const Deflation& deflation) {
  constexpr int max_vectors = 1 << 16;
  constexpr int vectors_in_a_solve = 6;
  require(1 <= options.vectors && options.vectors <= max_vectors, "condensates: there are ",
          options.vectors, " vectors, but there must be from 1 to ", max_vectors);
  const Lattice& lattice = links.lattice();
  Propagators propagators(exec, links, quarks, deflation);
  const std::uint64_t seed = seed_for(exec, links, options.seed);

  // Re η† (D + 2m)⁻¹ η / volume, for each vector and quark.
  std::vector<std::vector<double>> samples(options.vectors);
  for (int done = 0; done < options.vectors; done += vectors_in_a_solve) {
    const int count = std::min(vectors_in_a_solve, options.vectors - done);
    const VectorField<double> noise(exec, lattice, {.components = count});
    for (int k = 0; k < count; ++k) fill_random_phases(exec, noise, Seed(seed, done + k), k);
    for (const auto& solved :
         propagators.solve(noise, {options.tolerance, options.max_iterations})) {
      const std::vector<double> sums = sum_each(exec, "quarkos::condensate", all_values(noise),
                                                read(noise), read(solved), OverlapOfEach{});
      for (int k = 0; k < count; ++k)
        samples[done + k].push_back(sums[k] / static_cast<double>(lattice.volume()));
    }
  }

  const Jackknife means = jackknife(samples, options.vectors);
  std::vector<Condensate> results(quarks.size());
  for (std::size_t i = 0; i < quarks.size(); ++i) results[i] = {means.values[i], means.errors[i]};
  return results;
}

}  // namespace quarkos

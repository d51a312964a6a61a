// The Goldstone pion's correlator from a gauge file, with HISQ quarks and a point source.
//
//     example_06_pion_correlator FILE
//
// Without a file it checks itself against the free field.

#include <quarkos/quarkos.hpp>

#include "free_pion.hpp"
#include "main.hpp"

using namespace quarkos;

constexpr double mass = 0.1;

/// One component for each colour at the origin.
struct PointSources {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, int color, const auto& sources) const {
    ColorVector<typename X::Number> value{};
    value[color].re = select(x.is_at({0, 0, 0, 0}), 1.0, 0.0);
    sources.store(x, color, value);
  }
};

struct Square {
  KOKKOS_FUNCTION auto operator()(const auto& x, int color, const auto& propagator) const {
    return norm2(propagator(x, color));
  }
};

std::vector<double> pion_correlator(const std::filesystem::path& path) {
  const Kokkos::DefaultExecutionSpace exec;
  const GaugeFileInfo file = inspect_gauge(MPI_COMM_WORLD, path);
  const Lattice lattice(file.extents, MPI_COMM_WORLD);
  const auto links = read_gauge<double>(exec, lattice, path);
  reunitarize(exec, links);  // most files hold single precision

  Hisq<double> hisq(exec, lattice);
  hisq.smear(links);
  const VectorField<double> b(exec, lattice, {.components = 3});
  const VectorField<double> x(exec, lattice, b.options());
  for_each_site(exec, "point_sources", all_values(b), write(b), PointSources{});

  StaggeredDslash<double> dslash(exec, hisq.fat_links(), hisq.long_links());
  StaggeredDslash<Compressed<Half, 13>> sloppy(exec, hisq.fat_links(), hisq.long_links());

  StaggeredSolver solver(dslash, sloppy);  // or solver(dslash), for one precision
  const SolverReport result = solver.solve(x, b, mass, {.tolerance = 1e-10});

  std::vector<double> correlator =
      sum_slices(exec, "pion", all_values(x), Axis::t, read(x), Square{});
  if (lattice.rank() == 0) {
    std::cout << "# t, C(t) at mass " << mass << ", after " << result.iterations << " iterations\n";
    for (int t = 0; t < file.extents[3]; ++t) std::cout << t << ' ' << correlator[t] << '\n';
  }
  return correlator;
}

int main(int argc, char** argv) {
  return example::main(argc, argv, [&] {
    return argc > 1 ? !pion_correlator(argv[1]).empty()
                    : example::matches_free_field(mass, pion_correlator);
  });
}

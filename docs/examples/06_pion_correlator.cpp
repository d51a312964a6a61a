// A contraction of your own: the Goldstone pion's correlator on a gauge file, from a point source.
//
//     example_06_pion_correlator FILE
//
// Without a file it checks itself against the free field.

#include <quarkos/quarkos.hpp>

#include "free_pion.hpp"
#include "main.hpp"

using namespace quarkos;

constexpr double mass = 0.1;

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

  const VectorField<double> source(exec, lattice, {.components = 3});
  fill_point_source(exec, source, /*origin=*/{0, 0, 0, 0});
  Propagators propagators(exec, links, {{.mass = mass}});
  const VectorField<double> x = propagators.solve(source, {.tolerance = 1e-10}).front();

  std::vector<double> correlator =
      sum_slices(exec, "pion", all_values(x), Axis::t, read(x), Square{});
  if (lattice.rank() == 0) {
    std::cout << "# t, C(t) at mass " << mass << '\n';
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

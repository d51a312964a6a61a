// usage: test_accessors CASE
//
// A user's kernel that reads one site along t. Each case but "ghosts" must end the program.

#include <mpi.h>

#include <cstdlib>
#include <string>
#include <vector>

#include <quarkos/halo/halo.hpp>
#include <quarkos/kernel/for_each.hpp>

using namespace quarkos;
using Vectors = VectorField<double>;

template <class In>
struct ReadOne {
  Vectors::accessor_type out;
  In in;
  Coords x;
  int component;

  KOKKOS_FUNCTION void operator()(int /*call*/) const { out.store({}, 0, in(x, component)); }
};

struct ReadAround {
  Coords steps;
  int component;
  int last_axis;

  KOKKOS_FUNCTION void operator()(auto x, const auto& out, const auto& in) const {
    const auto own = x;
    for (int axis = 0; axis <= last_axis; ++axis) x = hop(x, axis, steps[axis % 4]);
    out.store(own, in(x, component));
  }
};

namespace {

void run(const std::string& name) {
  const Kokkos::DefaultExecutionSpace exec;
  const Lattice lattice({4, 4, 4, 8}, MPI_COMM_WORLD, {.grid = {1, 1, 1, 0}});
  const Coords beyond{0, 0, 0, lattice.local_extents()[3]};
  const Vectors out(exec, lattice);
  const auto read = [&]<class In>(const In& in, const Coords& x, int component = 0) {
    Kokkos::parallel_for("test::read_one", 1, ReadOne<In>{out.accessor(), in, x, component});
    Kokkos::fence();
  };

  const Vectors plain(exec, lattice);
  const Vectors bordered(exec, lattice, {.border = {1, 0, 0, 1}});
  Halo halo(exec, plain, HaloOptions::around(lattice.border(1)));
  halo.start(plain, Faces::beyond(Axis::t, Side::upper));
  halo.finish();
  std::vector<double> array(6 * lattice.local_volume());

  const auto loop = [&](const Vectors& in, const Coords& steps, int component = 0,
                        int last_axis = 3) {
    for_each_site(exec, "test::read_around", all_sites(lattice, Parity::even), write(out),
                  quarkos::read(in, reach(1)), ReadAround{steps, component, last_axis});
    Kokkos::fence();
  };

  if (name == "ghosts") {
    loop(plain, {0, 0, 0, 1});
    read(plain.accessor(), {-5, 4, 9, 0});
    read(bordered.accessor(), hop(beyond, 0, -1));
    read(halo.accessor(plain), hop(beyond, 0, -1));
  }
  if (name == "split_axis") read(plain.accessor(), beyond);
  if (name == "past_border") read(bordered.accessor(), {-2, 0, 0, 0});
  if (name == "past_halo") read(halo.accessor(plain), hop(beyond, 3));
  if (name == "masked_face") read(halo.accessor(plain), {0, 0, 0, -1});
  if (name == "interior") read(halo.interior_accessor(plain), beyond);
  if (name == "host_array") HostVectors<double>(array.data(), lattice).accessor()(beyond);
  if (name == "parity") read(Vectors(exec, lattice, {.parity = Parity::odd}).accessor(), {});
  if (name == "component") read(plain.accessor(), {}, 1);
  if (name == "loop_too_far") loop(plain, {2, 0, 0, 0});
  if (name == "loop_corner") loop(plain, {1, 1, 0, 0});
  if (name == "loop_parity") loop(Vectors(exec, lattice, {.parity = Parity::odd}), {});
  if (name == "loop_axis") loop(plain, {}, 0, 4);
  if (name == "loop_component") loop(plain, {}, 1);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that too ends the program, with another message.
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    run(argc > 1 ? argv[1] : "ghosts");
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}

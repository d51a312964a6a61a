// Your own stencil: the Wilson hopping term, checked against the library's operator.

#include <quarkos/quarkos.hpp>

#include "main.hpp"

using namespace quarkos;

struct Hop {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, const auto& u, const auto& in,
                                  const auto& out) const {
    Spinor<typename X::Number> sum{};
    for (int mu = 0; mu < 4; ++mu) {
      add_reconstructed(sum, u(x, mu) * in.neighbor(x, mu, 1), mu, -1);
      add_reconstructed(sum, adjoint(u(hop(x, mu, -1), mu)) * in.neighbor(x, mu, -1), mu, 1);
    }
    out.store(x, sum);
  }
};

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const Lattice lattice({6, 8, 8, 10}, MPI_COMM_WORLD);
  const LinkField<double> links(exec, lattice);
  const SpinorField<double> in(exec, lattice, {.parity = Parity::odd});
  const SpinorField<double> out(exec, lattice, {.parity = Parity::even});
  fill_random_links(exec, links, /*seed=*/1, /*roughness=*/0.5);
  fill_gaussian(exec, in, /*seed=*/1);

  for_each_site(exec, "hop", all_sites(lattice, Parity::even), read(links, reach(1)),
                read(in, reach(1), SpinProjection{}), write(out), Hop{});

  const SpinorField<double> error(exec, lattice, out.options());
  WilsonDirac<double>(exec, links, Wilson{0.1}).hop(error, in);
  axpy(exec, error, -1, out);
  const double relative = std::sqrt(norm2(exec, error) / norm2(exec, out));
  if (lattice.rank() == 0) std::cout << "relative error " << relative << '\n';
  return relative < 1e-14;
}

int main(int argc, char** argv) { return example::main(argc, argv, run); }

// Solves with your own operator: the covariant Laplacian, for three sources and two shifts.

#include <quarkos/quarkos.hpp>

#include "main.hpp"

using namespace quarkos;

struct MinusLaplacian {
  template <class X>
  KOKKOS_FUNCTION void operator()(const X& x, int source, const auto& u, const auto& in,
                                  const auto& out) const {
    auto sum = 8 * in(x, source);
    for (int mu = 0; mu < 4; ++mu) {
      sum -= u(x, mu) * in.neighbor(x, mu, 1, source);
      sum -= adjoint(u(hop(x, mu, -1), mu)) * in.neighbor(x, mu, -1, source);
    }
    out.store(x, source, sum);
  }
};

template <class Real>
struct Laplace {
  using field_type = VectorField<Real>;

  Kokkos::DefaultExecutionSpace exec;
  LinkField<Real> links;

  void apply(const field_type& out, const field_type& in) const {
    for_each_site(exec, "laplace", all_values(out), read(links, reach(1)), read(in, reach(1)),
                  write(out), MinusLaplacian{});
  }
};

bool run() {
  const Kokkos::DefaultExecutionSpace exec;
  const Lattice lattice({6, 8, 8, 10}, MPI_COMM_WORLD);
  const Laplace<double> laplace{exec, {exec, lattice}};
  const Laplace<float> sloppy{exec, {exec, lattice}};
  fill_random_links(exec, laplace.links, /*seed=*/1, /*roughness=*/0.3);
  copy(exec, sloppy.links, laplace.links);
  const VectorField<double> b(exec, lattice, {.components = 3});
  const VectorField<double> light(exec, lattice, b.options());
  const VectorField<double> heavy(exec, lattice, b.options());
  fill_gaussian(exec, b, /*seed=*/2);

  ConjugateGradients solver(exec, lattice, laplace, sloppy);
  const SolverReport report = solver.solve_shifted({{light, 0.01}, {heavy, 1.0}}, b);

  const VectorField<double> error(exec, lattice, b.options());
  laplace.apply(error, heavy);
  axpy(exec, error, 1.0, heavy);
  axpy(exec, error, -1.0, b);
  const double residual = std::sqrt(norm2(exec, error) / norm2(exec, b));
  if (lattice.rank() == 0)
    std::cout << report.iterations << " iterations, residual " << residual << '\n';
  return residual < 1e-10;
}

int main(int argc, char** argv) { return example::main(argc, argv, run); }

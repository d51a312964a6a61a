// The HISQ force inside an existing Kokkos application, which keeps its links and momenta in Views
// of its own shape and works on an execution-space instance of its own. No field leaves the device.

#include <mpi.h>

#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>

#include <quarkos/quarkos.hpp>

namespace example {

using Exec = Kokkos::DefaultExecutionSpace;
using Sites = Kokkos::RangePolicy<Exec>;
/// (site, direction, row, column), with x the fastest in a site's number.
using Matrices = Kokkos::View<Kokkos::complex<double>* [4][3][3]>;

// What the application had before.

/// On a GPU, this is a stream of its own.
Exec own_instance() {
#if KOKKOS_VERSION >= 40000
  return Kokkos::Experimental::partition_space(Exec(), std::vector<int>{1})[0];
#else
  return {};
#endif
}

void fill_with_rotations(const Exec& exec, const Matrices& links) {
  Kokkos::parallel_for(
      "rotations", Sites(exec, 0, links.extent(0)), KOKKOS_LAMBDA(int site) {
        for (int mu = 0; mu < 4; ++mu) {
          const double angle = 0.4 * std::sin(4.0 * site + mu);
          const int i = mu % 3;
          const int j = (mu + 1) % 3;
          links(site, mu, i, i) = links(site, mu, j, j) = std::cos(angle);
          links(site, mu, i, j) = links(site, mu, j, i) =
              Kokkos::complex<double>(0, std::sin(angle));
          links(site, mu, 3 - i - j, 3 - i - j) = 1;
        }
      });
}

double kinetic_energy(const Exec& exec, const Matrices& momenta) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "kinetic_energy", Sites(exec, 0, momenta.size()),
      KOKKOS_LAMBDA(int i, double& part) {
        const Kokkos::complex<double> entry = momenta.data()[i];
        part += (entry * conj(entry)).real() / 2;
      },
      sum);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

// Two kernels join it to Quarkos. Accessors hide the fields' layout.

void load_links(const Exec& exec, const quarkos::LinkField<double>& field, const Matrices& links) {
  const quarkos::Box box = field.lattice().geometry().local_box();
  const auto to = field.accessor();
  Kokkos::parallel_for(
      "load_links", Sites(exec, 0, box.volume()), KOKKOS_LAMBDA(int site) {
        for (int mu = 0; mu < 4; ++mu) {
          quarkos::ColorMatrix<double> u;
          for (int k = 0; k < 9; ++k) {
            const Kokkos::complex<double> entry = links(site, mu, k / 3, k % 3);
            u(k / 3, k % 3) = {entry.real(), entry.imag()};
          }
          to.store(box.site(site), mu, u);
        }
      });
}

void add_to_momenta(const Exec& exec, const Matrices& momenta,
                    const quarkos::MomentumField<double>& field) {
  const quarkos::Box box = field.lattice().geometry().local_box();
  const auto from = field.accessor();
  Kokkos::parallel_for(
      "add_to_momenta", Sites(exec, 0, box.volume()), KOKKOS_LAMBDA(int site) {
        for (int mu = 0; mu < 4; ++mu) {
          const quarkos::ColorMatrix<double> p = from(box.site(site), mu);
          for (int k = 0; k < 9; ++k) {
            const quarkos::Complex<double> entry = p(k / 3, k % 3);
            momenta(site, mu, k / 3, k % 3) += Kokkos::complex<double>(entry.re, entry.im);
          }
        }
      });
}

bool run() {
  const Exec exec = own_instance();
  // An application that has cut its lattice already passes its own grid among the options.
  const quarkos::Lattice lattice({4, 4, 6, 8}, MPI_COMM_WORLD);
  const Matrices own_links("links", lattice.local_volume());
  const Matrices own_momenta("momenta", lattice.local_volume());
  fill_with_rotations(exec, own_links);

  const quarkos::LinkField<double> links(exec, lattice);
  const quarkos::MomentumField<double> force(exec, lattice);
  const quarkos::VectorField<double> vector(exec, lattice);
  quarkos::fill_gaussian(exec, vector, /*seed=*/1);
  quarkos::Hisq<double> hisq(exec, lattice);

  // All of this is queued on one instance, so it needs no fence.
  load_links(exec, links, own_links);
  hisq.smear(links);
  hisq.add_force(force, {{.vector = vector, .residue = 1}});
  add_to_momenta(exec, own_momenta, force);

  // The check: as the links move along the force P, the action changes at the rate Σ tr P².
  const auto action_after = [&](double step) {
    quarkos::update_links(exec, links, force, step);
    hisq.smear(links);
    const quarkos::VectorField<double> hopped(exec, lattice, {.parity = quarkos::Parity::even});
    quarkos::StaggeredDslash<double>(exec, hisq.fat_links(), hisq.long_links())
        .apply(hopped, vector);
    return 2 * quarkos::inner_product(exec, vector, hopped).real();
  };
  const double h = 1e-5;
  const double ahead = action_after(h);
  const double rate = (ahead - action_after(-2 * h)) / (2 * h);
  const double expected = -2 * kinetic_energy(exec, own_momenta);
  if (lattice.rank() == 0) std::cout << "rate " << rate << ", expected " << expected << '\n';
  return std::abs(rate / expected - 1) < 1e-6;
}

}  // namespace example

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool right = false;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    right = example::run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  MPI_Finalize();
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}

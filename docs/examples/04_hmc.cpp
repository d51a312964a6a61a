// An ensemble with 2+1+1 flavours of HISQ quarks. Run it again with a larger number, and it goes
// on.
//
//     example_04_hmc FOLDER TRAJECTORIES

#include <cstdio>
#include <string>

#include <quarkos/quarkos.hpp>

#include "main.hpp"

int main(int argc, char** argv) {
  return example::main(argc, argv, [&] {
    if (argc != 3) throw quarkos::Error("usage: example_04_hmc FOLDER TRAJECTORIES");
    const char* folder = argv[1];
    const int trajectories = std::stoi(argv[2]);

    const quarkos::EnsembleOptions options{.lattice = {{4, 4, 4, 4}},
                                           .beta = 6.0,
                                           .gauge_action = quarkos::GaugeLoops::symanzik_one_loop,
                                           .u0 = 0.86372,
                                           .masses = {0.0102, 0.0509, 0.635},
                                           .flavors = {2, 1, 1},
                                           .naik_epsilons = {0, 0, quarkos::from_series},
                                           .trajectories = trajectories};
    quarkos::Ensemble ensemble(Kokkos::DefaultExecutionSpace{}, MPI_COMM_WORLD, folder, options);

    const auto print = [&](const quarkos::TrajectoryRecord& record) {
      if (ensemble.lattice().rank() != 0) return;
      std::printf("%d: dH %+.4f, plaquette %.6f\n", record.trajectory, record.delta_h,
                  record.plaquette);
    };
    return ensemble.run({.progress = print}) == quarkos::RunEnd::finished;
  });
}

#pragma once

#include <mpi.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include <Kokkos_Core.hpp>

#include <quarkos/gauge/action.hpp>
#include <quarkos/io/format.hpp>
#include <quarkos/lattice/lattice.hpp>
#include <quarkos/md/determinant.hpp>
#include <quarkos/md/ensemble_options.hpp>
#include <quarkos/md/history.hpp>

namespace quarkos {

/// How one job works on a run. None of it changes the chain.
struct RunControl {
  /// The call saves and returns before so many seconds have passed.
  std::optional<double> time_limit = {};
  /// Asked before each force. True on any rank drops the trajectory in progress, and saves.
  std::function<bool()> should_stop = {};
  /// Called on every rank after each trajectory.
  std::function<void(const TrajectoryRecord&)> progress = {};
  /// For the gauge file that a new run starts from.
  ReadOptions reading = {};
};

enum class RunEnd { finished, stopped, time_limit };

/// Reads a file in the form of options_text(). Collective.
EnsembleOptions read_options(MPI_Comm comm, const std::filesystem::path& path);

/// A Markov chain of gauge fields with HISQ sea quarks, which lives in a folder. However a job
/// ends, the next goes on from the last checkpoint, and on any rank grid has the bits of an
/// unbroken run. The constructor and run() are collective.
class Ensemble {
 public:
  /// Opens the run in `folder` and locks it, or plans a new one. It refuses options that would
  /// change a run's physics or chain, and allocates no field.
  Ensemble(const Kokkos::DefaultExecutionSpace& exec, MPI_Comm comm,
           const std::filesystem::path& folder, const EnsembleOptions& options = {},
           const LatticeOptions& decomposition = {});
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;
  ~Ensemble();

  /// Runs until there are options().trajectories. If it throws, the last checkpoint is whole.
  RunEnd run(const RunControl& control = {});

  /// With their defaults filled in.
  const EnsembleOptions& options() const;
  const Lattice& lattice() const;
  GaugeCouplings couplings() const;
  std::vector<Determinant> determinants() const;
  /// The outer steps of the next trajectory.
  int steps() const;
  /// Of all jobs so far.
  const std::vector<TrajectoryRecord>& history() const;

 private:
  struct State;
  std::unique_ptr<State> m_state;
};

}  // namespace quarkos

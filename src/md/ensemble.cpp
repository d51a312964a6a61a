#include <quarkos/md/ensemble.hpp>

#include <quarkos/gauge/seed.hpp>
#include <quarkos/gauge/unitary.hpp>
#include <quarkos/io/gauge_file.hpp>
#include <quarkos/solver/control.hpp>

#include "md/chain.hpp"
#include "md/ensemble_defaults.hpp"
#include "md/job_clock.hpp"
#include "md/option_table.hpp"
#include "md/run_folder.hpp"
#include "md/step_tuning.hpp"

namespace quarkos {
namespace {

namespace fs = std::filesystem;
using Exec = Kokkos::DefaultExecutionSpace;
using Checkpoint = detail::RunFolder::Checkpoint;

Coords coords_of(const std::array<int, 4>& x) { return {x[0], x[1], x[2], x[3]}; }

/// The same on all ranks, with a `start` that holds from any working folder.
EnsembleOptions agreed(const detail::Communicator& ranks, EnsembleOptions options) {
  const std::string own = options_text(options);
  const std::string first = ranks.broadcast(own, 0);
  ranks.collectively([&] {
    detail::require(own == first, "Ensemble: the options differ between ranks");
    if (options.start) options.start = fs::absolute(*options.start).lexically_normal().string();
  });
  if (options.start) options.start = ranks.broadcast(*options.start, 0);
  return options;
}

EnsembleOptions for_new_run(MPI_Comm comm, const fs::path& folder, EnsembleOptions options) {
  detail::require(options.lattice || options.start, folder.string(),
                  " holds no run, and a new one needs a lattice or a start");
  if (options.start) {
    std::optional<Coords> given;
    if (options.lattice) given = coords_of(*options.lattice);
    const GaugeFileInfo file = inspect_gauge(comm, *options.start, given);
    options.lattice = {file.extents[0], file.extents[1], file.extents[2], file.extents[3]};
    const std::string action = detail::gauge_action_of(file.metadata);
    detail::require(
        options.gauge_action || action.empty() || action == to_string(GaugeLoops::wilson),
        *options.start, " was made with the gauge-action ", action,
        ", and a start brings only its links; give the whole action, or a file of options");
  }
  return detail::completed(std::move(options));
}

EnsembleOptions for_going_on(const EnsembleOptions& run, EnsembleOptions given,
                             const std::string& source) {
  if (!given.naik_epsilons.empty())
    given.naik_epsilons = detail::epsilons_for(run.masses, given.naik_epsilons);
  if (run.masses.empty() && given.flavors == std::vector{0}) given.flavors.clear();
  std::string changes;
  for (const std::string& change : detail::refused_changes(run, given)) changes += change + "; ";
  detail::require(
      changes.empty(), source, " would change the run: its ", changes,
      "for that, start a new folder from one of its configurations, with the whole action");
  return detail::completed(overridden(run, given));
}

}  // namespace

struct Ensemble::State {
  State(const Exec& instance, MPI_Comm comm, const fs::path& path, EnsembleOptions given,
        const LatticeOptions& decomposition)
      : exec(instance), ranks(comm) {
    given = agreed(ranks, std::move(given));
    const auto lay_out = [&] { lattice.emplace(coords_of(*options.lattice), comm, decomposition); };
    if (!detail::exists(ranks, path)) {  // so that a mistake leaves no folder
      options = for_new_run(comm, path, given);
      lay_out();
    }
    folder.emplace(ranks, path);
    const std::optional<Checkpoint> checkpoint = folder->inspect_checkpoint();
    if (checkpoint) saved = checkpoint->trajectory;
    history = folder->read_history(saved);
    const EnsembleOptions kept = agreed(ranks, folder->read_options());
    if (checkpoint) {
      before = for_going_on(checkpoint->options, kept, "the options.json in " + path.string());
      options = for_going_on(*before, given, "these options for " + path.string());
      key = checkpoint->key;
    } else {
      options = for_new_run(comm, path, overridden(kept, given));
      if (kept != EnsembleOptions{}) before = kept;
    }
    lay_out();
  }

  int done() const { return static_cast<int>(history.size()); }

  void start(const LinkField<double>& links, const ReadOptions& reading) {
    if (options.start) {
      read_gauge(exec, links, *options.start, reading);
      reunitarize(exec, links);
    } else {
      fill_random_links(exec, links, /*seed=*/0, /*roughness=*/0);
    }
    // With the seed alone, runs that each start where the last ended would repeat their random
    // numbers, and drift off the ensemble.
    key = seed_for(exec, links, *options.seed);
  }

  void checkpoint(const LinkField<double>& links, detail::JobClock& clock) {
    if (saved == done()) return;
    clock.time_checkpoint([&] { folder->write_checkpoint(exec, links, {done(), options, key}); });
    saved = done();
  }

  void save_if_due(const LinkField<double>& links, detail::JobClock& clock) {
    if (done() == 0 || *options.save_every == 0 || done() % *options.save_every != 0) return;
    checkpoint(links, clock);
    folder->save_configuration(exec, links, {done(), options, key});
  }

  RunEnd run(const RunControl& control) {
    detail::JobClock clock(ranks, control);
    if (saved) history = folder->read_history(saved);
    folder->tidy();
    folder->write_options(options);  // first, as a job can start again from these alone
    const int first = done();
    try {
      return run_with(clock, control);
    } catch (const Error&) {
      // Options that have never worked must not stay, or the folder alone would fail too.
      if (done() == first && before && *before != options) folder->write_options(*before);
      if (!saved && !before) folder->remove_options();
      throw;
    }
  }

  RunEnd run_with(detail::JobClock& clock, const RunControl& control) {
    const auto links = detail::make_collectively<LinkField<double>>(exec, *lattice);
    saved ? folder->read_links(exec, links) : start(links, control.reading);
    const detail::Chain chain =
        detail::make_chain(exec, *lattice, options, key, [&] { clock.watch(); });
    checkpoint(links, clock);
    save_if_due(links, clock);

    RunEnd end = RunEnd::finished;
    while (done() < *options.trajectories && end == RunEnd::finished) {
      try {
        advance(chain, links, clock, control);
      } catch (const detail::JobClock::Stop& stop) {
        end = stop.reason;
      } catch (const NotConverged& miss) {
        throw NotConverged(detail::concatenate("in trajectory ", done() + 1, ", ", miss.what()),
                           miss.cause(), miss.report());
      }
    }
    checkpoint(links, clock);
    return end;
  }

  void advance(const detail::Chain& chain, const LinkField<double>& links, detail::JobClock& clock,
               const RunControl& control) {
    const double began = clock.seconds();
    TrajectoryRecord record = chain(links, done() + 1, detail::next_steps(options, history));
    record.seconds = clock.seconds() - began;
    MPI_Bcast(&record.seconds, 1, MPI_DOUBLE, 0, ranks.handle());
    folder->append(record);
    history.push_back(std::move(record));
    save_if_due(links, clock);
    if (clock.checkpoint_is_due()) checkpoint(links, clock);
    if (control.progress) control.progress(history.back());
  }

  Exec exec;
  detail::Communicator ranks;
  std::optional<detail::RunFolder> folder;
  EnsembleOptions options;
  std::optional<Lattice> lattice;
  std::vector<TrajectoryRecord> history;
  /// The checkpoint's trajectory.
  std::optional<int> saved;
  std::uint64_t key = 0;
  /// What the folder held before this job.
  std::optional<EnsembleOptions> before;
};

EnsembleOptions read_options(MPI_Comm comm, const fs::path& path) {
  return detail::options_in(detail::Communicator(comm), path);
}

Ensemble::Ensemble(const Exec& exec, MPI_Comm comm, const fs::path& folder,
                   const EnsembleOptions& options, const LatticeOptions& decomposition)
    : m_state(std::make_unique<State>(exec, comm, folder, options, decomposition)) {}

Ensemble::~Ensemble() = default;

RunEnd Ensemble::run(const RunControl& control) { return m_state->run(control); }

const EnsembleOptions& Ensemble::options() const { return m_state->options; }
const Lattice& Ensemble::lattice() const { return *m_state->lattice; }
GaugeCouplings Ensemble::couplings() const { return detail::couplings_of(options()); }
std::vector<Determinant> Ensemble::determinants() const {
  return detail::determinants_of(options());
}
int Ensemble::steps() const { return detail::next_steps(options(), history()); }
const std::vector<TrajectoryRecord>& Ensemble::history() const { return m_state->history; }

}  // namespace quarkos

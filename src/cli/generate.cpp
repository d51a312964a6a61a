#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <iomanip>
#include <iostream>

#include <quarkos/base/require.hpp>
#include <quarkos/md/ensemble.hpp>

#include "job.hpp"
#include "memory.hpp"

namespace quarkos::cli {
namespace {

const auto program_start = std::chrono::steady_clock::now();
std::atomic<bool> is_asked_to_stop = false;

/// A second Ctrl-C ends the job at once, which loses nothing that was saved either.
void stop_on_signals() {
  std::signal(SIGPIPE, SIG_IGN);  // a run outlives whoever reads its progress
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXCPU}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // what nohup has turned off stays off
    action = {};
    action.sa_handler = [](int) { is_asked_to_stop = true; };
    action.sa_flags = signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

std::string as_clock(double seconds) {
  const auto whole = std::llround(seconds);
  return concatenate(whole / 3600, ':', std::setfill('0'), std::setw(2), whole / 60 % 60, ':',
                     std::setw(2), whole % 60);
}

/// A line on the standard error for each trajectory.
class Progress {
 public:
  explicit Progress(int total) : m_total(total) {}

  void operator()(const TrajectoryRecord& record) {
    m_seconds = m_seconds == 0 ? record.seconds : (3 * m_seconds + record.seconds) / 4;
    const char* verdict = !record.accepted ? "rejected" : record.warmup ? "warm-up " : "accepted";
    std::cerr << concatenate(
        "trajectory ", record.trajectory, " of ", m_total, std::fixed, std::setprecision(4),
        "  dH ", std::setw(9), record.delta_h, "  ", verdict, std::setprecision(6), "  plaquette ",
        record.plaquette, "  steps ", record.steps, std::setprecision(2), "  ", record.seconds,
        " s  left ", as_clock(m_seconds * (m_total - record.trajectory)), '\n');
  }

 private:
  int m_total;
  double m_seconds = 0;
};

Texts names_of(const std::vector<Determinant>& determinants) {
  Texts names;
  for (const auto& [powers, epsilon, fields] : determinants) {
    std::string& name = names.emplace_back();
    for (const auto& [mass, power] : powers)
      name += concatenate(name.empty() ? "" : " ", "Q(", mass, ")^", power);
    if (epsilon != 0) name += concatenate(" with epsilon ", epsilon);
    if (fields > 1) name += concatenate(" in ", fields, " fields");
  }
  return names;
}

Report report_of(const Ensemble& ensemble, RunEnd end) {
  const EnsembleSummary summary = summarize(ensemble.history());
  Report report{{"extents", four_of(ensemble.lattice().extents())},
                {"grid", four_of(ensemble.lattice().grid())},
                {"backend", Exec::name()},
                {"end", std::array{"finished", "signal", "time limit"}[static_cast<int>(end)]},
                {"trajectories", std::int64_t{std::ssize(ensemble.history())}},
                {"gauge_action", to_string(*ensemble.options().gauge_action)},
                {"beta", *ensemble.options().beta},
                {"integrator", to_string(*ensemble.options().integrator)},
                {"steps", std::int64_t{ensemble.steps()}},
                {"determinants", names_of(ensemble.determinants())},
                {"after_warmup", std::int64_t{summary.trajectories}}};
  if (summary.trajectories == 0) return report;
  const auto add = [&](const std::string& name, const Estimate& estimate) {
    report.emplace_back(name, estimate.mean);
    if (summary.trajectories > 1) report.emplace_back(name + "_error", estimate.error);
  };
  add("acceptance", summary.acceptance);
  add("plaquette", summary.plaquette);
  add("exp_minus_delta_h", summary.exp_minus_delta_h);
  if (summary.trajectories > 1)
    report.emplace_back("plaquette_tau", summary.plaquette.autocorrelation_time);
  report.emplace_back("seconds_per_trajectory", summary.seconds.mean);
  return report;
}

/// What a job that ends well may still have got wrong. It began with so many trajectories.
Texts warnings_of(const Ensemble& ensemble, std::size_t before, RunEnd end) {
  constexpr int enough_to_tell = 10;
  const EnsembleSummary summary = summarize(ensemble.history());
  const Estimate& boltzmann = summary.exp_minus_delta_h;
  Texts warnings;
  if (end == RunEnd::time_limit && ensemble.history().size() == before)
    warnings.emplace_back("the time limit left no room for a trajectory");
  if (summary.trajectories < enough_to_tell) return warnings;
  if (summary.acceptance.mean + 2 * summary.acceptance.error < *ensemble.options().acceptance / 2) {
    warnings.emplace_back("the acceptance is low; go on with more --steps");
  } else if (std::fabs(boltzmann.mean - 1) > 5 * boltzmann.error) {
    warnings.emplace_back("the mean of exp(-dH) is far from 1; the run may not be in equilibrium");
  }
  return warnings;
}

}  // namespace

Report run(const Generate& generate, const CommonOptions& common) {
  stop_on_signals();
  EnsembleOptions options = generate.options;
  options.lattice = common.lattice;
  if (generate.options_file)
    options = overridden(read_options(MPI_COMM_WORLD, *generate.options_file), options);
  Ensemble ensemble(Exec{}, MPI_COMM_WORLD, generate.folder, options, decomposition_of(common));
  require_memory(bytes_needed(ensemble));

  RunControl control{.should_stop = [] { return is_asked_to_stop.load(); },
                     .reading = {.ignore_checksum = common.ignore_checksum}};
  if (generate.time_limit)
    control.time_limit =
        *generate.time_limit -
        std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
  if (ensemble.lattice().rank() == 0) control.progress = Progress(*ensemble.options().trajectories);
  const std::size_t before = ensemble.history().size();
  const RunEnd end = ensemble.run(control);
  Report report = report_of(ensemble, end);
  const Texts warnings = warnings_of(ensemble, before, end);
  if (!warnings.empty()) report.emplace_back("warnings", warnings);
  return report;
}

}  // namespace quarkos::cli

#pragma once

/// \file
/// The command line, and the lattices that it asks for.

#include <memory>
#include <string>

#include <quarkos/lattice/lattice.hpp>

namespace quarkos::perf {

using DefaultSpace = Kokkos::DefaultExecutionSpace;

struct Settings {
  Coords extents = detail::on_all_axes(detail::is_host<DefaultSpace> ? 16 : 32);
  Coords grid = {};
  Transport transport = Transport::automatic;
  ContextOptions context = {};
  int repetitions = 5;
  double min_time = 0.05;
  /// The ranks of the job that perf_scaling takes one box from, or 0 for those that run.
  int modelled_ranks = 0;
  /// A gauge file for perf_md and perf_measure, in place of random links.
  std::string start = {};
};

/// Throws on a bad argument.
void parse_settings(int count, char** arguments);
std::string settings_help();

/// Benchmarks are plain functions, so the command line reaches them through this.
const Settings& settings();

/// The context of every lattice in the program.
const std::shared_ptr<Context>& shared_context();

/// The lattice that --lattice and --grid ask for.
const Lattice& plain_lattice();

/// The same with halos along all four axes, even on one rank.
const Lattice& split_lattice();

}  // namespace quarkos::perf

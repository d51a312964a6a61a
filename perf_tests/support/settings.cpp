#include "support/settings.hpp"

#include <mpi.h>

#include <CLI/CLI.hpp>
#include <map>
#include <vector>

#include "program/numbers.hpp"

namespace quarkos::perf {
namespace {

Settings given;

void add_coords(CLI::App& app, const std::string& name, Coords& target, const std::string& help) {
  const auto assign = [name, &target](const std::string& text) {
    const std::vector<int> v = program::split_extents(text);
    if (v.size() != 4) throw CLI::ValidationError(name, text + " is not four whole numbers");
    target = {v[0], v[1], v[2], v[3]};
  };
  app.add_option_function<std::string>(name, assign, help);
}

std::unique_ptr<CLI::App> make_parser() {
  auto app = std::make_unique<CLI::App>("Quarkos' benchmarks.");
  add_coords(*app, "--lattice", given.extents, "Extents x,y,z,t");
  add_coords(*app, "--grid", given.grid, "Ranks along x,y,z,t");
  std::map<std::string, Transport> names;
  for (const Transport each : transports) names[to_string(each)] = each;
  app->add_option("--transport", given.transport, "How halos travel")
      ->transform(CLI::CheckedTransformer(names));
  app->add_option("--repetitions", given.repetitions, "The least number of timings")
      ->check(CLI::PositiveNumber);
  app->add_option("--min-time", given.min_time, "The least seconds that they take together")
      ->check(CLI::NonNegativeNumber);
  app->add_option("--modelled-ranks", given.modelled_ranks,
                  "perf_scaling times one rank's box of a job this large")
      ->check(CLI::PositiveNumber);
  auto* no_tuning = app->add_flag_callback(
      "--no-tuning", [] { given.context.tuning = false; },
      "Launch kernels in their default shapes");
  app->add_option_function<std::string>(
         "--tuning-cache", [](const std::string& path) { given.context.tuning_cache = path; },
         "A file that keeps the tuner's choices")
      ->excludes(no_tuning);
  app->add_option("--start", given.start, "A gauge file for perf_md and perf_measure");
  app->add_flag("--profile", given.context.profile,
                "List each benchmark's kernels, which adds fences");
  return app;
}

Lattice lattice_with(const std::vector<Axis>& forced_halos) {
  return {given.extents,
          MPI_COMM_WORLD,
          {.grid = given.grid,
           .forced_halos = forced_halos,
           .context = shared_context(),
           .transport = given.transport}};
}

}  // namespace

void parse_settings(int count, char** arguments) { make_parser()->parse(count, arguments); }

std::string settings_help() { return make_parser()->help(); }

const Settings& settings() { return given; }

const std::shared_ptr<Context>& shared_context() {
  static const auto context = std::make_shared<Context>(given.context);
  return context;
}

const Lattice& plain_lattice() {
  static const Lattice lattice = lattice_with({});
  return lattice;
}

const Lattice& split_lattice() {
  static const Lattice lattice = lattice_with({Axis::x, Axis::y, Axis::z, Axis::t});
  return lattice;
}

}  // namespace quarkos::perf

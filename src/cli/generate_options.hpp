#pragma once

/// \file
/// The command line of `quarkos generate`.

#include <map>
#include <numeric>

#include "option_types.hpp"

namespace quarkos::cli {

/// Of "3600", "90m", "2.5h", "12:00:00" or "1-12:00:00". Schedulers disagree on what "12:00" is.
inline std::optional<double> seconds_in(std::string text) {
  static const std::map<char, double> units{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}};
  double unit = 1;
  const bool is_clock = text.find(':') != std::string::npos;
  if (!is_clock && !text.empty() && units.contains(text.back())) {
    unit = units.at(text.back());
    text.pop_back();
  }
  const bool has_days = is_clock && text.find('-') < text.find(':');
  if (has_days) text[text.find('-')] = ':';
  const auto parts = program::split_numbers<double>(text, ":");
  if (parts.size() != (has_days ? 4 : is_clock ? 3 : 1) || std::ranges::min(parts) < 0) return {};
  constexpr std::array places{1, 60, 3600, 86400};
  const double seconds =
      unit * std::inner_product(parts.rbegin(), parts.rend(), places.begin(), 0.0);
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

inline void define_action(CLI::App& app, EnsembleOptions& options) {
  add_real(app, "--beta", options.beta, "As in MILC: 6/g^2 for wilson, and otherwise 10/g^2");
  add_choice(app, "--gauge-action", options.gauge_action, all_gauge_actions, "(default: wilson)");
  add_real(app, "--u0", options.u0, "Tadpole factor (default: 1 for symanzik-tree)");
  add_list(app, "--masses", options.masses, "Of the sea quarks (default: none)",
           [] { return program::WholeNumbers::counted; });
  add(app, "--flavors,--flavours", "A,B,...", "a list of whole numbers, as in 2,1,1",
      "One number for each mass", [&options](const std::string& text) {
        options.flavors = program::split_numbers<int>(text, ",+");
        return !options.flavors.empty();
      });
  add(app, "--naik-epsilons", "A,B,...", "a list of numbers or auto, as in 0,0,auto",
      "One for each mass; auto takes the series, and alone does so for all (default: zeros)",
      [&options](const std::string& text) {
        refuse_decimal_comma("--naik-epsilons", text, program::WholeNumbers::counted);
        for (const std::string& word : program::split(text, ",")) {
          const auto number = program::split_numbers<double>(word, "");
          if (number.empty() && word != "auto") return false;
          options.naik_epsilons.push_back(number.empty() ? from_series : std::optional(number[0]));
        }
        return true;
      });
}

inline void define_run(CLI::App& app, EnsembleOptions& options) {
  add_whole(app, "--trajectories", options.trajectories, "The total, with the warm-up");
  add_whole(app, "--warmup", options.warmup,
            "Trajectories without an accept test (default: 50, or 0 with --start)");
  add_whole(app, "--seed", options.seed, "Give each stream its own (default: 1)");
  add_whole(app, "--save-every", options.save_every,
            "Trajectories between saved configurations; 0 saves none (default: 10)");
  add_choice(app, "--save-format", options.save_format, save_formats, "(default: nersc)");
  add_whole(app, "--forces-every", options.forces_every,
            "Trajectories between measurements of each determinant's force (default: 10)");
}

inline void define_algorithm(CLI::App& app, EnsembleOptions& options) {
  add_real(app, "--length", options.length, "Of a trajectory (default: 1)");
  add_whole(app, "--steps", options.steps, "Outer steps (default: found in the warm-up)");
  add_real(app, "--acceptance", options.acceptance, "What the warm-up aims at (default: 0.8)");
  add_choice(app, "--integrator", options.integrator, all_schemes, "(default: chosen)");
  add_whole(app, "--gauge-steps", options.gauge_steps, "In each outer drift (default: chosen)");
  add_real(app, "--regulator-mass", options.regulator_mass, "0 for none (default: chosen)");
  add(app, "--hasenbusch-masses", "A,B,...|none", "none or a list of numbers",
      "Between the lightest quark and the regulator (default: chosen)",
      [&options](const std::string& text) {
        refuse_decimal_comma("--hasenbusch-masses", text, program::WholeNumbers::unusual);
        options.hasenbusch_masses = program::split_numbers<double>(text, ",");
        return text == "none" || !options.hasenbusch_masses->empty();
      });
  add_whole(app, "--roots", options.roots,
            "Fields for the regulator, or else the lightest quark (default: chosen)");
  add_choice(app, "--force-precision", options.force_precision, all_force_precisions,
             "The accept test is always in double (default: single)");
  add_real(app, "--force-tolerance", options.force_tolerance,
           "Relative residual (default: chosen)");
  add_real(app, "--force-fit-error", options.force_fit_error,
           "Of the force's rational functions (default: chosen)");
  add_real(app, "--action-tolerance", options.action_tolerance,
           "Relative residual in the heat bath and the accept test (default: 1e-10)");
  add_real(app, "--action-fit-error", options.action_fit_error,
           "Of their rational functions (default: 1e-11)");
  add_real(app, "--spectrum-bound", options.spectrum_bound,
           "Where the rational functions end (default: 32)");
  add_whole(app, "--max-iterations", options.max_iterations, "Of a solve (default: 100000)");
}

inline void define(CLI::App& app, Generate& generate) {
  add_path(app, "DIR", generate.folder, "The run's folder. If it holds a run, that goes on")
      ->required();
  add_path(app, "--options", generate.options_file,
           "A JSON file like DIR/options.json. The command line overrides it");
  add_path(app, "--start", generate.options.start, "A gauge file, in place of a cold --lattice");
  add(app, "--time-limit", "TIME", "a time such as 3600, 90m, 12h or 12:00:00",
      "Save and end before this job has run so long", [&generate](const std::string& text) {
        return (generate.time_limit = seconds_in(text)).has_value();
      });
  app.option_defaults()->group("Action");
  define_action(app, generate.options);
  app.option_defaults()->group("Run");
  define_run(app, generate.options);
  app.option_defaults()->group("Algorithm");
  define_algorithm(app, generate.options);
}

}  // namespace quarkos::cli

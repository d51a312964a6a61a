#pragma once

/// \file
/// The command lines of the measurements.

#include <algorithm>
#include <memory>

#include "option_types.hpp"

namespace quarkos::cli {

inline const Range fraction{"a number between 0 and 1", [](double x) { return 0 < x && x < 1; }};
inline const Range positive{"a positive number", [](double x) { return x > 0; }};

inline void define(CLI::App& app, Configurations& configurations) {
  app.add_option("FILE", configurations.paths,
                 "Gauge files, or the folder of a run. Several give means with errors")
      ->required();
  add_path(app, "--out", configurations.out,
           "A folder for each configuration's result. Those that are there are not measured again");
  add(app, "--bins", "NUMBER", "a whole number from 2", "Of the jackknife (default: up to 20)",
      [&configurations](const std::string& text) {
        const auto number = program::split_numbers<int>(text, "");
        return !number.empty() && (configurations.bins = number[0]) >= 2;
      });
}

inline void define(CLI::App& app, Flow& flow) {
  define(app, flow.configurations);
  add_choice(app, "--flow", flow.options.action, all_flow_actions, "(default: wilson)");
  add_real(app, "--step", flow.options.step, "With --adaptive, the first (default: 0.02)",
           positive);
  add_real(app, "--time", flow.options.time, "Where the flow ends")->required();
  add_real(app, "--adaptive", flow.options.tolerance,
           "Choose each step for this error on a link, such as 1e-4", fraction);
  auto* save = add_path(app, "--save", flow.save, "Write the flowed links");
  auto* format = add_choice(app, "--format", flow.format, file_formats,
                            "Of those (default: the one that ends the name, or nersc)")
                     ->needs(save);
  app.callback([&flow, format] {
    for (const FileFormat each : file_formats) {
      if (format->empty() && flow.save && flow.save->ends_with('.' + std::string(to_string(each))))
        flow.format = each;
    }
  });
}

inline void define(CLI::App& app, GaugeFix& fix) {
  define(app, fix.file);
  add_choice(app, "--gauge", fix.options.gauge, all_gauges, "The condition")->required();
  add_real(app, "--tolerance", fix.options.tolerance,
           "For theta, in Coulomb gauge on every time slice (default: 1e-12)", fraction);
  add_whole(app, "--max-sweeps", fix.options.max_sweeps, "Fail after so many (default: 100000)");
  add_real(app, "--overrelaxation", fix.options.overrelaxation,
           "From 1 and below 2 (default: rising from 1.7)");
}

/// Gives what to call once all options are known.
template <class Command>
std::function<void()> define_quarks(CLI::App& app, Command& command) {
  struct Lists {
    std::vector<double> masses, epsilons;
    std::vector<std::array<double, 3>> twists;
  };
  const auto lists = std::make_shared<Lists>();
  define(app, command.configurations);
  add_list(app, "--masses", lists->masses, "Of the valence quarks", [] {
    return program::WholeNumbers::unusual;
  })->required();
  add_list(app, "--naik-epsilons", lists->epsilons, "One for each mass (default: zeros)",
           [] { return program::WholeNumbers::counted; });
  add(app, "--twists", "X,Y,Z/...", "a list of triples, as in 0,0,0/0.5,0,0",
      "Boundary phases in units of pi, one triple for each mass (default: zeros)",
      [lists](const std::string& text) {
        return std::ranges::all_of(program::split(text, "/"), [&](const std::string& triple) {
          const auto numbers = program::split_numbers<double>(triple, ",");
          if (numbers.size() == 3) lists->twists.push_back({numbers[0], numbers[1], numbers[2]});
          return numbers.size() == 3;
        });
      });
  add_real(app, "--tolerance", command.options.tolerance, "Relative residual (default: 1e-10)",
           fraction);
  add_whole(app, "--max-iterations", command.options.max_iterations,
            "Of a solve (default: 100000)");
  define(app, command.deflate);

  return [lists, &command] {
    const std::size_t count = lists->masses.size();
    const auto complete = [&](const char* name, auto& list) {
      if (list.empty()) list.resize(count);
      if (list.size() == count) return;
      throw CLI::ValidationError(name,
                                 "give one for each of the " + std::to_string(count) + " masses");
    };
    complete("--naik-epsilons", lists->epsilons);
    complete("--twists", lists->twists);
    if (std::ranges::min(lists->masses) <= 0)
      throw CLI::ValidationError("--masses", "all must be positive");
    for (std::size_t i = 0; i < count; ++i)
      command.quarks.push_back({lists->masses[i], lists->epsilons[i], lists->twists[i]});
  };
}

inline void define(CLI::App& app, Spectrum& spectrum) {
  SpectrumOptions& options = spectrum.options;
  const auto finish_quarks = define_quarks(app, spectrum);
  add_choice(app, "--source", options.source, all_sources, "(default: point)");
  add_four(app, "--origin", options.origins[0], "Of the source (default: 0,0,0,0)");
  const auto times = std::make_shared<std::vector<int>>();
  add(app, "--source-times", "T,...", "a list of different whole numbers",
      "In place of the origin's time. The correlators are their mean",
      [times](const std::string& text) {
        *times = program::split_numbers<int>(text, ",");
        std::ranges::sort(*times);
        return !times->empty() && std::ranges::adjacent_find(*times) == times->end();
      });
  add(app, "--channels", "NAME,...", "a list of pion5, pion05, rhoi and rhoi0",
      "(default: all four)", [&options](const std::string& text) {
        const auto names = program::split(text, ",");
        std::erase_if(options.channels, [&](Channel each) {
          return std::ranges::count(names, to_string(each)) == 0;
        });
        return options.channels.size() == names.size();
      });
  auto* gauge = add_real(app, "--gauge-tolerance", options.gauge_tolerance,
                         "For a corner wall's Coulomb gauge (default: 1e-12)", fraction);
  auto* vectors = add_whole(app, "--vectors", options.vectors, "Of a random wall (default: 1)");
  auto* seed = add_whole(app, "--seed", options.seed, "Of a random wall (default: 1)");

  app.callback([=, &options] {
    finish_quarks();
    for (const CLI::Option* option : {gauge, vectors, seed}) {
      const Source user = option == gauge ? Source::corner_wall : Source::random_wall;
      if (option->empty() || options.source == user) continue;
      throw CLI::ValidationError(option->get_name(),
                                 std::string("it needs --source ") + to_string(user));
    }
    if (times->empty()) return;
    options.origins.assign(times->size(), Four(options.origins[0]));
    for (std::size_t i = 0; i < times->size(); ++i) options.origins[i][3] = (*times)[i];
  });
}

inline void define(CLI::App& app, Condensates& command) {
  app.callback(define_quarks(app, command));
  add_whole(app, "--vectors", command.options.vectors, "Random vectors (default: 12)");
  add_whole(app, "--seed", command.options.seed, "Of those (default: 1)");
}

}  // namespace quarkos::cli

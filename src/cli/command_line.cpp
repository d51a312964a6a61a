#include "command_line.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

#include <CLI/CLI.hpp>

#include <quarkos/base/error.hpp>

#include "generate_options.hpp"
#include "measure_options.hpp"
#include "option_types.hpp"

namespace quarkos::cli {
namespace {

using program::WholeNumbers;

void add_precision(CLI::App& app, CommonOptions& common) {
  const bool has_half = app.get_name() == "apply";
  add(app, "--precision", has_half ? "double|single|half" : "double|single",
      has_half ? "double, single or half" : "double or single",
      "Of the arithmetic (default: double), or for convert, gauge-fix and eigen of the output",
      [&common, has_half](const std::string& text) {
        common.half = has_half && text == "half";
        common.precision = text == "single" ? FilePrecision::float32 : FilePrecision::float64;
        return text == "single" || text == "double" || common.half;
      });
}

CLI::App& add_command(CLI::App& program, const std::string& name, const char* help,
                      CommonOptions& common) {
  CLI::App& app = *program.add_subcommand(name, help);
  app.add_flag("--json", common.json, "Print the report as one JSON object");
  if (name == "rational") return app;
  add_four(
      app, "--lattice", common.lattice,
      name == "force"
          ? "Of a file that states none, or of the field generated without FILE (default: 12^4)"
      : name == "generate" ? "Of a cold start, or of a gauge file that states none"
                           : "The extents, for a gauge file that states none");
  app.add_flag("--ignore-checksum", common.ignore_checksum,
               "Load a gauge file whatever checksum it states");
  const bool only_reports = name == "spectrum" || name == "condensate";
  if (name != "info" && name != "generate" && !only_reports) {
    app.add_flag("--overwrite", common.overwrite, "Let an output replace a gauge file");
  }
  add_four(app, "--grid", common.grid, "Ranks along each axis; 0 leaves an axis to Quarkos");
  if (name != "generate" && name != "flow" && !only_reports) add_precision(app, common);
  add_choice(app, "--transport", common.transport, transports,
             "How halos travel (default: automatic)");
  add_path(app, "--tuning-cache", common.kernels.tuning_cache,
           "Keep the tuner's choices in this JSON file, which jobs may share");
  app.add_flag_callback(
      "--no-tuning", [&common] { common.kernels.tuning = false; },
      "Launch kernels in their default shapes, and leave the cache alone");
  app.add_flag("--profile", common.kernels.profile,
               "Report each kernel's calls, time, flop/s and bytes/s on the first rank");
  return app;
}

void define(CLI::App& app, Info& info) {
  add_path(app, "FILE", info.file, gauge_file_help)->required();
}

void define(CLI::App& app, Smear& smear) {
  add_path(app, "FILE", smear.file, gauge_file_help)->required();
  add_real(app, "--naik-epsilon", smear.naik_epsilon, "Of fat and long (default: 0)");
  add_path(app, "--v", smear.v, "Write the links after the first smearing, as .npy");
  add_path(app, "--w", smear.w, "Write their projection to U(3), as .npy");
  add_path(app, "--fat", smear.fat, "Write the fat links, as .npy");
  add_path(app, "--long", smear.long_links, "Write the long links, as .npy");
}

void define(CLI::App& app, Force& force) {
  add_path(app, "FILE", force.file, gauge_file_help);
  auto* vectors = add_path(app, "--vectors", force.vectors, "Vectors as .npy (default: generated)");
  auto* residues = add_list(
      app, "--residues", force.residues, "One for each vector (default: 0.7,-0.3,1.1)",
      [vectors] { return vectors->empty() ? WholeNumbers::usual : WholeNumbers::counted; });
  vectors->needs(residues);
  auto* epsilons = add_list(app, "--naik-epsilons", force.naik_epsilons,
                            "One for each vector (default: 0,0,-0.2, or zeros with --residues)",
                            [] { return WholeNumbers::counted; });
  add_real(app, "--filter", force.filter, "Eigenvalue filter; 0 is off (default: 5e-5)",
           {"a filter: that must be from 0 and below 1, which no eigenvalue exceeds",
            [](double filter) { return 0 <= filter && filter < 1; }});
  add_whole(app, "--seed", force.seed, "Of what is generated (default: 1)");
  add_path(app, "--out", force.out, "Write the force, as .npy");
  app.add_flag("--check", force.check, "Compare the unfiltered force with a finite difference");

  app.callback([&force, residues, epsilons] {
    if (!residues->empty() && epsilons->empty())
      force.naik_epsilons.assign(force.residues.size(), 0);
    if (force.naik_epsilons.size() == force.residues.size()) return;
    throw CLI::ValidationError(
        "--naik-epsilons", std::to_string(force.naik_epsilons.size()) + " numbers do not match " +
                               std::to_string(force.residues.size()) + " residues");
  });
}

void define(CLI::App& app, GaugeForce& force) {
  add_path(app, "FILE", force.file, gauge_file_help)->required();
  add_real(app, "--beta", force.beta, "The action is -(beta/3) sum of weight Re tr(loop)")
      ->required();
  add_list(app, "--weights", force.weights,
           "Of plaquettes, rectangles and parallelograms (default: 1,0,0)",
           [] { return WholeNumbers::counted; })
      ->type_name("A,B,C");
  add_path(app, "--out", force.out, "Write the force, as .npy");

  app.callback([&force] {
    if (force.weights.size() == 3) return;
    throw CLI::ValidationError("--weights", "give three finite numbers, as in 1,-0.05,0");
  });
}

void define(CLI::App& app, Apply& apply) {
  // Each operator's options, with their defaults.
  static const std::map<std::string, std::map<std::string, double>> operators{
      {"hisq", {{"--naik-epsilon", 0}}},
      {"wilson", {{"--kappa", 0.135}}},
      {"twisted", {{"--kappa", 0.135}, {"--mu", 0.8}}},
      {"doublet", {{"--kappa", 0.135}, {"--mu", 0.8}, {"--epsilon", 0.35}}},
      {"domain-wall", {{"--kappa", 0.15625}, {"--mass", 0.04}}}};

  add_path(app, "FILE", apply.file, gauge_file_help)->required();
  add(app, "--operator", "hisq|wilson|twisted|doublet|domain-wall",
      "hisq, wilson, twisted, doublet or domain-wall", "The operator",
      [&apply](const std::string& text) { return operators.contains(apply.name = text); })
      ->required();
  add_path(app, "--in", apply.in, "Vectors for hisq, and otherwise spinors, as .npy")->required();
  add_path(app, "--out", apply.out, "Write the result, as .npy")->required();
  app.add_flag("--dagger", apply.dagger, "Apply the adjoint");
  const std::array<std::tuple<std::string, std::optional<double>*, const char*>, 5> parameters{
      {{"--naik-epsilon", &apply.naik_epsilon, "For hisq (default: 0)"},
       {"--kappa", &apply.kappa, "Hopping parameter (default: 0.135, or 0.15625 for domain-wall)"},
       {"--mu", &apply.mu, "Twisted mass, for twisted and doublet (default: 0.8)"},
       {"--epsilon", &apply.epsilon, "Mass splitting, for doublet (default: 0.35)"},
       {"--mass", &apply.mass, "Quark mass, for domain-wall (default: 0.04)"}}};
  for (const auto& [name, value, help] : parameters) add_real(app, name, *value, help);

  app.callback([&apply, parameters] {
    const auto& defaults = operators.at(apply.name);
    for (const auto& [name, value, help] : parameters) {
      if (defaults.contains(name)) {
        *value = value->value_or(defaults.at(name));
      } else if (*value) {
        throw CLI::ValidationError(name, "the " + apply.name + " operator has no such parameter");
      }
    }
  });
}

void define(CLI::App& app, Solve& solve) {
  add_path(app, "FILE", solve.file, gauge_file_help)->required();
  add_list(app, "--masses", solve.masses, "Quark masses", [] {
    return WholeNumbers::unusual;
  })->required();
  add_path(app, "--source", solve.source,
           "One vector as .npy, or several along a leading axis. Only the even sites count")
      ->required();
  add_path(app, "--out", solve.out,
           "Write the solutions, as .npy with leading axes over any sources and the masses")
      ->required();
  add_real(
      app, "--tolerance", solve.tolerance, "Relative residual (default: 1e-12, or 1e-4 in single)",
      {"a relative residual: that must be positive and below 1, which even a zero solution meets",
       [](double tolerance) { return 0 < tolerance && tolerance < 1; }});
  add(app, "--iterate-in", "double|single|half", "double, single or half",
      "Of the iteration, which changes the speed but not the accuracy (default: the fastest)",
      [&solve](const std::string& text) {
        if (text == "double") solve.iterate_in = Precision::float64;
        if (text == "single") solve.iterate_in = Precision::float32;
        if (text == "half") solve.iterate_in = Precision::half;
        return solve.iterate_in.has_value();
      });
  add_whole(app, "--max-iterations", solve.max_iterations, "Fail after so many (default: 100000)");
  add_real(app, "--naik-epsilon", solve.naik_epsilon, "Of the links (default: 0)");
  define(app, solve.deflate);
}

void define(CLI::App& app, Eigenpairs& eigen) {
  add_path(app, "FILE", eigen.file, gauge_file_help)->required();
  add_whole(app, "--count", eigen.options.count, "How many of the lowest")->required();
  add_real(app, "--tolerance", eigen.options.tolerance,
           "For each residual, which bounds the eigenvalue's error (default: 1e-10)", fraction);
  add_whole(app, "--max-iterations", eigen.options.max_iterations,
            "Fail after so many for a vector (default: 100000)");
  add_real(app, "--naik-epsilon", eigen.naik_epsilon, "Of the links (default: 0)");
  add_path(app, "--out", eigen.out, "Write the modes, for --deflate");
}

void define(CLI::App& app, Fit& fit) {
  const auto counted = [] { return WholeNumbers::counted; };
  add_list(app, "--masses", fit.masses, "The m of each factor (x + 4 m^2)^p", counted)->required();
  add(app, "--powers", "A,B,...", "a list of numbers or fractions, as in 0.5,-1/4",
      "The p of each factor",
      [&fit](const std::string& text) {
        refuse_decimal_comma("--powers", text, WholeNumbers::counted);
        return !(fit.powers = program::split_fractions(text)).empty();
      })
      ->required();
  add(app, "--range", "LO,HI", "two numbers, as in 0,32", "Of x; LO may be 0",
      [&fit](const std::string& text) {
        return (fit.range = program::split_numbers<double>(text, ",")).size() == 2;
      })
      ->required();
  auto* order = add_whole(app, "--order", fit.order, "The number of poles");
  add_real(app, "--error", fit.error, "Or the relative error that the fewest poles must reach")
      ->excludes(order);

  app.callback([&fit, order] {
    if (order->empty() && !fit.error) throw CLI::RequiredError("--order or --error");
    if (fit.powers.size() == fit.masses.size()) return;
    throw CLI::ValidationError("--powers", std::to_string(fit.powers.size()) +
                                               " numbers do not match " +
                                               std::to_string(fit.masses.size()) + " masses");
  });
}

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments, const std::string& version) {
  CLI::App program("Lattice QCD on Kokkos and MPI. Options that start with --kokkos- go to Kokkos.",
                   "quarkos");
  program.set_version_flag("--version", version);
  program.require_subcommand(0, 1);

  CommonOptions common;
  std::map<const CLI::App*, decltype(CommandLine::command)> commands;
  const auto offer = [&](auto command, const char* name, const char* help) {
    CLI::App& app = add_command(program, name, help, common);
    define(app, commands[&app].emplace<decltype(command)>());
  };
  offer(Generate{}, "generate", "Make an ensemble with HISQ sea quarks, or go on with one");
  offer(Flow{}, "flow", "Measure the gradient flow, t0 and w0");
  offer(GaugeFix{}, "gauge-fix", "Write a gauge file in Coulomb or Landau gauge");
  offer(Spectrum{}, "spectrum", "Measure meson correlators");
  offer(Condensates{}, "condensate", "Measure the chiral condensate");
  offer(Eigenpairs{}, "eigen", "Find the lowest modes of the HISQ operator's -D^2");
  offer(Info{}, "info", "Verify a gauge file and measure its links");
  offer(Convert{}, "convert", "Write a gauge file in another format");
  offer(Smear{}, "smear", "Build the HISQ links");
  offer(Force{}, "force", "Compute the HISQ fermion force");
  offer(GaugeForce{}, "gauge-force", "Compute the gauge action and its force");
  offer(Apply{}, "apply", "Apply a Dirac operator to an array");
  offer(Solve{}, "solve", "Solve the HISQ operator's even sites for several masses");
  offer(Fit{}, "rational", "Fit a rational function to powers of the staggered operator");

  try {
    std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them from the back
    program.parse(arguments);
    if (program.get_subcommands().empty()) throw CLI::RequiredError("A command");
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text);
    return {Help{text.str()}, common};
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    throw Error(std::string(error.what()) + "; see quarkos " +
                (chosen.empty() ? "" : chosen[0]->get_name() + ' ') + "--help");
  }
  return {commands.at(program.get_subcommands()[0]), common};
}

}  // namespace quarkos::cli

#pragma once

/// \file
/// What the user asked for, checked as far as it can be without opening a file.

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <quarkos/io/format.hpp>
#include <quarkos/lattice/transport.hpp>
#include <quarkos/md/ensemble_options.hpp>
#include <quarkos/measure/options.hpp>
#include <quarkos/runtime/context.hpp>
#include <quarkos/solver/eigenvalues.hpp>

namespace quarkos::cli {

using Four = std::array<int, 4>;
using OptionalPath = std::optional<std::string>;

struct CommonOptions {
  std::optional<Four> lattice;
  bool ignore_checksum = false;
  bool overwrite = false;
  Four grid = {};
  std::optional<FilePrecision> precision;
  bool half = false;  ///< in place of `precision`
  Transport transport = Transport::automatic;
  bool json = false;
  ContextOptions kernels;
  /// Made from `kernels` just before the command runs, and shared by its lattices.
  std::shared_ptr<Context> context;

  bool single() const { return precision == FilePrecision::float32; }
};

struct Info {
  std::string file;
};

struct Convert {
  std::string in;
  std::string out;
  FileFormat format = FileFormat::npy;
};

struct Smear {
  std::string file;
  double naik_epsilon = 0;
  OptionalPath v, w, fat, long_links;
};

struct Force {
  OptionalPath file;
  OptionalPath vectors;
  /// These two have the same length.
  std::vector<double> residues = {0.7, -0.3, 1.1};
  std::vector<double> naik_epsilons = {0, 0, -0.2};
  std::optional<double> filter;
  std::uint64_t seed = 1;
  OptionalPath out;
  bool check = false;
};

struct GaugeForce {
  std::string file;
  double beta = 0;
  /// Of plaquettes, rectangles and parallelograms.
  std::vector<double> weights = {1, 0, 0};
  OptionalPath out;
};

struct Apply {
  std::string file;
  std::string name;
  std::string in;
  std::string out;
  bool dagger = false;
  /// Those that the operator has are set, and the others are not.
  std::optional<double> naik_epsilon, kappa, mu, epsilon, mass;
};

/// From the highest.
enum class Precision { float64, float32, half };

/// So many low modes to find, or a file of them.
struct Deflate {
  int count = 0;
  OptionalPath file = {};
};

struct Eigenpairs {
  std::string file;
  EigenOptions options{};
  double naik_epsilon = 0;
  OptionalPath out;
};

struct Solve {
  std::string file;
  std::vector<double> masses;
  std::string source;
  std::string out;
  std::optional<double> tolerance;
  std::optional<Precision> iterate_in;
  int max_iterations = 100000;
  double naik_epsilon = 0;
  Deflate deflate;

  double tolerance_for(bool solution_in_single) const {
    return tolerance.value_or(solution_in_single ? 1e-4 : 1e-12);
  }
};

struct Generate {
  std::string folder;
  OptionalPath options_file;
  /// Those of the command line, but for the lattice.
  EnsembleOptions options;
  std::optional<double> time_limit;
};

/// `quarkos rational`
struct Fit {
  std::vector<double> masses, powers, range;
  int order = 0;
  std::optional<double> error;
};

struct Configurations {
  /// Gauge files, and folders of runs.
  std::vector<std::string> paths;
  OptionalPath out;
  std::optional<int> bins;
};

struct Flow {
  Configurations configurations;
  FlowOptions options;
  OptionalPath save;
  FileFormat format = FileFormat::nersc;
};

struct GaugeFix {
  Convert file;
  GaugeFixOptions options;
};

struct Spectrum {
  Configurations configurations;
  std::vector<ValenceQuark> quarks;
  SpectrumOptions options;
  Deflate deflate;
};

struct Condensates {
  Configurations configurations;
  std::vector<ValenceQuark> quarks;
  CondensateOptions options;
  Deflate deflate;
};

/// The text of --help or --version.
struct Help {
  std::string text;
};

struct CommandLine {
  std::variant<Help, Info, Convert, Smear, Force, GaugeForce, Apply, Solve, Generate, Fit, Flow,
               GaugeFix, Spectrum, Condensates, Eigenpairs>
      command;
  CommonOptions common;
};

/// `arguments` are those after the program's name, and `version` is the text for --version.
/// Throws an Error for bad ones.
CommandLine parse_command_line(std::vector<std::string> arguments, const std::string& version);

}  // namespace quarkos::cli

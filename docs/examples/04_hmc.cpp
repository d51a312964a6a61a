// Hybrid Monte Carlo with four degenerate HISQ flavours, or with none. Fields stay on the device.
//
//     example_04_hmc --lattice 8,8,8,8 --warmup 10 --last 50 --save run
//     example_04_hmc --start run.50 --first 51 --last 100 --save run

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include <quarkos/quarkos.hpp>

namespace {

struct Settings {
  quarkos::Coords lattice = {4, 4, 4, 4};  // of a cold start
  std::string start;                       // a gauge file to start from instead
  int first = 1;                           // trajectories are numbered from first to last
  int last = 2;
  int warmup = 0;      // trajectories up to this number are always accepted
  int skip = 0;        // and those up to this number, or the warm-up, are left out of the means
  std::string save;    // links go to this name, a dot, and the trajectory's number
  int save_every = 1;  // and after the last
  std::uint64_t seed = 1;

  quarkos::GaugeCouplings gauge = {.beta = 6};
  int flavors = 4;  // or 0
  double mass = 0.1;

  double length = 1;
  int steps = 10;
  int gauge_steps = 2;  // in each drift of the quarks' scale
};

/// Reads options of the form `--name value` or `--name value,value,...`.
class Options {
 public:
  Options(int argc, char** argv) {
    for (int i = 1; i < argc; i += 2) m_unread[argv[i]] = i + 1 < argc ? argv[i + 1] : "";
  }

  template <class... Values>
  void read(const std::string& name, Values&... values) {
    auto option = m_unread.extract(name);
    if (option.empty()) return;
    std::string& text = option.mapped();
    if constexpr ((std::is_same_v<Values, std::string> && ...)) {
      if (text.empty()) throw quarkos::Error(name + " needs a path");
      ((values = text), ...);
    } else {
      std::replace(text.begin(), text.end(), ',', ' ');
      std::istringstream words(text);
      if (!(words >> ... >> values) || !words.eof()) {
        throw quarkos::Error(name + " needs " + std::to_string(sizeof...(values)) + " number(s)");
      }
    }
  }

  void refuse_the_rest() const {
    if (!m_unread.empty()) throw quarkos::Error("unknown option " + m_unread.begin()->first);
  }

 private:
  std::map<std::string, std::string> m_unread;
};

Settings read_settings(Options options) {
  Settings s;
  options.read("--start", s.start);
  if (s.start.empty()) {
    options.read("--lattice", s.lattice[0], s.lattice[1], s.lattice[2], s.lattice[3]);
  }
  options.read("--first", s.first);
  options.read("--last", s.last);
  options.read("--warmup", s.warmup);
  options.read("--skip", s.skip);
  options.read("--save", s.save);
  options.read("--save-every", s.save_every);
  options.read("--seed", s.seed);
  options.read("--beta", s.gauge.beta);
  options.read("--weights", s.gauge.plaquette, s.gauge.rectangle, s.gauge.parallelogram);
  options.read("--flavors", s.flavors);
  if (s.flavors != 0) {
    options.read("--mass", s.mass);
    options.read("--gauge-steps", s.gauge_steps);
  }
  options.read("--length", s.length);
  options.read("--steps", s.steps);
  options.refuse_the_rest();
  if (s.flavors != 0 && s.flavors != 4) throw quarkos::Error("--flavors must be 0 or 4");
  if (s.first < 1 || s.last < s.first) throw quarkos::Error("--first must be from 1 to --last");
  if (s.save_every < 1) throw quarkos::Error("--save-every must be at least 1");
  return s;
}

/// Prints a mean and its error. Bins hide the correlation between trajectories if they are long.
void print_mean(const char* name, const std::vector<double>& series) {
  const auto mean_of = [&](std::size_t from, std::size_t to) {
    return std::accumulate(&series[from], series.data() + to, 0.0) / static_cast<double>(to - from);
  };
  const std::size_t count = series.size();
  const std::size_t bins = std::min<std::size_t>(count, 20);
  if (bins < 2) return;
  const double mean = mean_of(0, count);
  double squares = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    squares += std::pow(mean_of(bin * count / bins, (bin + 1) * count / bins) - mean, 2);
  }
  std::printf("mean %-10s %.6f +- %.6f  (%zu trajectories in %zu bins)\n", name, mean,
              std::sqrt(squares / static_cast<double>(bins * (bins - 1))), count, bins);
}

quarkos::TimeScales<double> time_scales(const Kokkos::DefaultExecutionSpace& exec,
                                        const quarkos::Lattice& lattice, const Settings& s) {
  const auto gauge = std::make_shared<quarkos::GaugeTerm<double>>(exec, lattice, s.gauge);
  if (s.flavors == 0) return {{.terms = {gauge}, .steps = s.steps}};
  using Quarks = quarkos::HisqTerm<double>;
  const auto quarks =
      std::make_shared<Quarks>(exec, lattice, quarkos::HisqTermOptions{.mass = s.mass});
  return {{.terms = {quarks}, .steps = s.steps}, {.terms = {gauge}, .steps = s.gauge_steps}};
}

void run(const Settings& s) {
  const Kokkos::DefaultExecutionSpace exec;
  const quarkos::Lattice lattice(
      s.start.empty() ? s.lattice : quarkos::inspect_gauge(MPI_COMM_WORLD, s.start).extents,
      MPI_COMM_WORLD);
  const quarkos::LinkField<double> links(exec, lattice);
  if (s.start.empty()) {
    quarkos::fill_random_links(exec, links, s.seed, /*roughness=*/0);
  } else {
    quarkos::read_gauge(exec, links, s.start);
  }
  const auto file_of = [&](int number) { return s.save + '.' + std::to_string(number); };
  if (!s.save.empty()) quarkos::check_writable(MPI_COMM_WORLD, file_of(s.last));

  quarkos::Hmc<double> hmc(exec, lattice, time_scales(exec, lattice, s),
                           {.length = s.length, .seed = s.seed});
  std::vector<double> plaquettes;
  std::vector<double> boltzmann_factors;
  std::vector<double> acceptances;
  for (int number = s.first; number <= s.last; ++number) {
    const auto accept = number <= s.warmup ? quarkos::Accept::always : quarkos::Accept::metropolis;
    const auto [delta_h, accepted] = hmc.run_trajectory(links, number, accept);
    const double plaquette = quarkos::measure_gauge(exec, links).plaquette();
    if (lattice.rank() == 0) {
      std::printf("trajectory %d  dH %+.6e  %s  plaquette %.12f\n", number, delta_h,
                  accepted ? "accepted" : "rejected", plaquette);
      std::fflush(stdout);
    }
    // The file holds doubles, so it is all that a later run needs beside the settings.
    if (!s.save.empty() && (number % s.save_every == 0 || number == s.last)) {
      quarkos::write_gauge(exec, links, file_of(number), quarkos::FileFormat::ildg);
    }
    if (number <= std::max(s.warmup, s.skip)) continue;
    plaquettes.push_back(plaquette);
    boltzmann_factors.push_back(std::exp(-delta_h));
    acceptances.push_back(accepted ? 1 : 0);
  }
  if (lattice.rank() != 0) return;
  print_mean("plaquette", plaquettes);
  print_mean("exp(-dH)", boltzmann_factors);
  print_mean("acceptance", acceptances);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = EXIT_SUCCESS;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    run(read_settings({argc, argv}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = EXIT_FAILURE;
  }
  MPI_Finalize();
  return status;
}

#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/polyakov.hpp>

#include "gauge_links.hpp"
#include "loop_traces.hpp"

namespace quarkos::milc {
namespace {

/// MILC's table of loops, and where their traces go.
struct LoopTable {
  double* traces;
  const int* const* steps;
  const int* lengths;
  const double* weights;
  int count;
  int max_length;
  double factor;
};

void write_complex(double* out, std::complex<double> value) {
  out[0] = value.real();
  out[1] = value.imag();
}

template <class Real>
void measure_plaquettes(double* out, const LinkField<Real>& links) {
  not_null(out, "plaquettes");
  const GaugeObservables measured = measure_gauge(session().exec, links);
  out[0] = measured.plaquette();
  out[1] = measured.plaquette_spatial;
  out[2] = measured.plaquette_temporal;
}

template <class Real>
void measure_polyakov_loop(double* out, const LinkField<Real>& links, int direction) {
  require(0 <= direction && direction < 4, "the direction is ", direction,
          " but must be from 0 to 3");
  // MILC does not divide this trace by 3.
  write_complex(not_null(out, "loop"),
                3.0 * polyakov_loop(session().exec, links, static_cast<Axis>(direction)));
}

template <class Real>
void measure_loops(const LoopTable& table, const LinkField<Real>& links) {
  require(table.count >= 0, "the number of loops is ", table.count);
  std::vector<Path> loops;
  for (int i = 0; i < table.count; ++i) {
    const int length = not_null(table.lengths, "lengths")[i];
    require(0 <= length && length <= table.max_length, "loop ", i, " has the length ", length,
            ", but the longest is said to have ", table.max_length);
    loops.emplace_back(std::span(not_null(not_null(table.steps, "steps")[i], "a loop"), length));
  }
  const auto& bare = gauge_field<Real>(false);
  if (links.conventions().staggered_phases) apply_conventions(session().exec, bare, links);
  const auto sums = path_traces(session().exec, bare, loops);
  for (int i = 0; i < table.count; ++i) {
    write_complex(not_null(table.traces, "traces") + 2 * i,
                  table.factor * not_null(table.weights, "weights")[i] * sums[i]);
  }
}

}  // namespace
}  // namespace quarkos::milc

using namespace quarkos::milc;

void qudaPlaquettePhased(int precision, double plaquettes[3], QudaMILCSiteArg_t* sites,
                         int phased) {
  serve(__func__, precision, [&](auto real) {
    measure_plaquettes(plaquettes,
                       load_links<decltype(real)>(links_in(precision, sites), phased != 0));
  });
}

void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, QudaMILCSiteArg_t* sites,
                            int phased) {
  serve(__func__, precision, [&](auto real) {
    measure_polyakov_loop(loop, load_links<decltype(real)>(links_in(precision, sites), phased != 0),
                          direction);
  });
}

void qudaGaugeLoopTracePhased(int precision, double* traces, int** steps, int* lengths,
                              double* weights, int count, int max_length, double factor,
                              QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    measure_loops({traces, steps, lengths, weights, count, max_length, factor},
                  load_links<decltype(real)>(links_in(precision, sites), phased != 0));
  });
}

void qudaGaugeMeasurementsPhased(int precision, double plaquettes[3], double loop[2], int direction,
                                 double* traces, int** steps, int* lengths, double* weights,
                                 int count, int max_length, double factor, QudaMILCSiteArg_t* sites,
                                 int phased) {
  serve(__func__, precision, [&](auto real) {
    const auto& links = load_links<decltype(real)>(links_in(precision, sites), phased != 0);
    measure_plaquettes(plaquettes, links);
    measure_polyakov_loop(loop, links, direction);
    measure_loops({traces, steps, lengths, weights, count, max_length, factor}, links);
  });
}

#include <algorithm>
#include <cstdlib>
#include <span>

#include <quarkos/gauge/observables.hpp>
#include <quarkos/gauge/polyakov.hpp>
#include <quarkos/kernel/sums.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

/// A closed path in MILC's notation: step μ goes forwards along that axis, and 7 − μ backwards.
class Path {
 public:
  static constexpr int max_length = 64;

  /// Throws unless the steps are such a path.
  explicit Path(std::span<const int> steps) : m_length(static_cast<int>(steps.size())) {
    require(2 <= m_length && m_length <= max_length, "a loop has ", m_length,
            " steps, but must have from 2 to ", max_length);
    Coords x{};
    for (int i = 0; i < m_length; ++i) {
      require(0 <= steps[i] && steps[i] < 8, "a loop has the step ", steps[i],
              ", but steps are from 0 to 7");
      m_steps[i] = static_cast<unsigned char>(steps[i]);
      x = hop(x, axis(i), goes_forwards(i) ? 1 : -1);
      m_reach = std::max(m_reach, std::abs(x[axis(i)]));
    }
    require(x == Coords{}, "a loop is not closed: it ends ", x, " from its start");
  }

  KOKKOS_FUNCTION int length() const { return m_length; }
  KOKKOS_FUNCTION bool goes_forwards(int i) const { return m_steps[i] < 4; }
  KOKKOS_FUNCTION int axis(int i) const { return goes_forwards(i) ? m_steps[i] : 7 - m_steps[i]; }
  /// How far from its start it goes along any axis.
  int reach() const { return m_reach; }

 private:
  unsigned char m_steps[max_length] = {};
  int m_length;
  int m_reach = 0;
};

struct TracePath {
  template <class X, class U>
  KOKKOS_FUNCTION auto operator()(X x, int number, const U& u, const Table<Path>& paths) const {
    const Path& path = paths[number];
    const auto cross_link = [&](int i) {
      const int axis = path.axis(i);
      const X from = x;
      x = hop(x, axis, path.goes_forwards(i) ? 1 : -1);
      const auto link = convert<double>(u(path.goes_forwards(i) ? from : x, axis));
      return path.goes_forwards(i) ? link : evaluate(adjoint(link));
    };
    auto product = cross_link(0);
    for (int i = 1; i + 1 < path.length(); ++i) product = product * cross_link(i);
    // tr(P L) = tr((L†)† P) takes a third of a product's work.
    return inner(adjoint(cross_link(path.length() - 1)), product);
  }
};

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
  if (loops.empty()) return;
  const auto& bare = gauge_field<Real>(false);
  if (links.conventions().staggered_phases) apply_conventions(session().exec, bare, links);
  const int depth = std::ranges::max(loops, {}, &Path::reach).reach();
  const auto sums = sum_each(session().exec, "quarkos::milc::path_traces",
                             all_indices(bare.lattice(), table.count),
                             read(bare, reach(depth, Corners::all)), read(loops), TracePath{});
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
    measure_plaquettes(plaquettes, load_links<decltype(real)>(sites, phased));
  });
}

void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, QudaMILCSiteArg_t* sites,
                            int phased) {
  serve(__func__, precision, [&](auto real) {
    measure_polyakov_loop(loop, load_links<decltype(real)>(sites, phased), direction);
  });
}

void qudaGaugeLoopTracePhased(int precision, double* traces, int** steps, int* lengths,
                              double* weights, int count, int max_length, double factor,
                              QudaMILCSiteArg_t* sites, int phased) {
  serve(__func__, precision, [&](auto real) {
    measure_loops({traces, steps, lengths, weights, count, max_length, factor},
                  load_links<decltype(real)>(sites, phased));
  });
}

void qudaGaugeMeasurementsPhased(int precision, double plaquettes[3], double loop[2], int direction,
                                 double* traces, int** steps, int* lengths, double* weights,
                                 int count, int max_length, double factor, QudaMILCSiteArg_t* sites,
                                 int phased) {
  serve(__func__, precision, [&](auto real) {
    const auto& links = load_links<decltype(real)>(sites, phased);
    measure_plaquettes(plaquettes, links);
    measure_polyakov_loop(loop, links, direction);
    measure_loops({traces, steps, lengths, weights, count, max_length, factor}, links);
  });
}

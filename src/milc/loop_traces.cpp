#include "loop_traces.hpp"

#include <algorithm>
#include <cstdlib>

#include <quarkos/kernel/sums.hpp>

#include "failure.hpp"

namespace quarkos::milc {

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

Path::Path(std::span<const int> steps) : m_length(static_cast<int>(steps.size())) {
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

template <class Real>
std::vector<std::complex<double>> path_traces(const Kokkos::DefaultExecutionSpace& exec,
                                              const LinkField<Real>& links,
                                              const std::vector<Path>& paths) {
  if (paths.empty()) return {};
  const int depth = std::ranges::max(paths, {}, &Path::reach).reach();
  return sum_each(exec, "quarkos::milc::path_traces",
                  all_indices(links.lattice(), static_cast<int>(paths.size())),
                  read(links, reach(depth, Corners::all)), read(paths), TracePath{});
}

template std::vector<std::complex<double>> path_traces(const Kokkos::DefaultExecutionSpace&,
                                                       const LinkField<double>&,
                                                       const std::vector<Path>&);
template std::vector<std::complex<double>> path_traces(const Kokkos::DefaultExecutionSpace&,
                                                       const LinkField<float>&,
                                                       const std::vector<Path>&);

}  // namespace quarkos::milc

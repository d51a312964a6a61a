#include "loop_traces.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <quarkos/core/su3.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/field/reduce.hpp>

#include "failure.hpp"

namespace quarkos::milc {
namespace {

using Traces = VectorField<double>::accessor_type;

struct SetFirstEntry {
  Traces vectors;
  Box sites;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    ColorVector<double> vector{};
    vector[0].re = 1;
    vectors.store(sites.site(site), 0, vector);
  }
};

template <class Links>
struct TraceLoop {
  Links links;
  Traces traces;
  Box sites;
  Loop loop;

  KOKKOS_FUNCTION void operator()(std::int64_t site) const {
    const Coords start = sites.site(site);
    Coords x = start;
    auto product = cross_link(x, 0);
    for (int i = 1; i + 1 < loop.length(); ++i) product = product * cross_link(x, i);
    // tr(P L) = tr((L†)† P) takes a third of a product's work.
    const auto last = cross_link(x, loop.length() - 1);
    ColorVector<double> vector{};
    vector[0] = inner(evaluate(adjoint(last)), product);
    traces.store(start, 0, vector);
  }

  /// The link of step i, which moves x along.
  KOKKOS_FUNCTION ColorMatrix<double> cross_link(Coords& x, int i) const {
    const int axis = loop.axis(i);
    const bool forwards = loop.goes_forwards(i);
    const Coords from = x;
    x = hop(x, axis, forwards ? 1 : -1);
    const ColorMatrix<double> link = convert<double>(links(forwards ? from : x, axis));
    return forwards ? link : evaluate(adjoint(link));
  }
};

template <class Kernel>
void for_all_sites(const Kokkos::DefaultExecutionSpace& exec, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for("quarkos::milc::loop_traces", Policy(exec, 0, kernel.sites.volume()),
                       kernel);
}

}  // namespace

Loop::Loop(std::span<const int> steps) : m_length(static_cast<int>(steps.size())) {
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
LoopTraces<Real>::LoopTraces(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice)
    : m_exec(exec), m_traces(exec, lattice), m_first_entry(exec, lattice) {
  for_all_sites(exec, SetFirstEntry{m_first_entry.accessor(), lattice.geometry().local_box()});
}

template <class Real>
std::vector<std::complex<double>> LoopTraces<Real>::sums(const Links& links,
                                                         const std::vector<Loop>& loops) {
  const Lattice& lattice = links.lattice();
  int depth = 0;
  for (const Loop& loop : loops) depth = std::max(depth, loop.reach());
  if (!m_extended || m_extended->depth < depth) {
    m_extended.reset();
    const Links field(m_exec, lattice, {.border = lattice.border(depth)});
    m_extended.emplace(Extended{field, Halo<Links>(m_exec, field), depth});
  }
  apply_conventions(m_exec, m_extended->links, links);
  m_extended->halo.exchange(m_extended->links);

  std::vector<std::complex<double>> totals;
  for (const Loop& loop : loops) {
    for_all_sites(m_exec, TraceLoop<typename Links::accessor_type>{
                              m_extended->links.accessor(), m_traces.accessor(),
                              lattice.geometry().local_box(), loop});
    totals.push_back(inner_product(m_exec, m_first_entry, m_traces));
  }
  return totals;
}

template class LoopTraces<double>;
template class LoopTraces<float>;

}  // namespace quarkos::milc

#pragma once

#include <complex>
#include <optional>
#include <span>
#include <vector>

#include <quarkos/halo/halo.hpp>

namespace quarkos::milc {

/// A closed path in MILC's notation: step μ goes forwards along that axis, and 7 − μ backwards.
class Loop {
 public:
  static constexpr int max_length = 64;

  /// Throws unless the steps are such a path.
  explicit Loop(std::span<const int> steps);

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

/// A plan for the traces of any loops. `Real` is double or float.
template <class Real>
class LoopTraces {
 public:
  using Links = LinkField<Real>;

  LoopTraces(const Kokkos::DefaultExecutionSpace& exec, const Lattice& lattice);

  /// For each loop, the sum over all starting sites, of the links without their conventions' signs.
  std::vector<std::complex<double>> sums(const Links& links, const std::vector<Loop>& loops);

 private:
  struct Extended {
    Links links;
    Halo<Links> halo;
    int depth;
  };

  Kokkos::DefaultExecutionSpace m_exec;
  /// The library's sums are inner products, so a trace is the first entry of a vector.
  VectorField<double> m_traces;
  VectorField<double> m_first_entry;
  std::optional<Extended> m_extended;
};

extern template class LoopTraces<double>;
extern template class LoopTraces<float>;

}  // namespace quarkos::milc

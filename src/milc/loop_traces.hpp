#pragma once

#include <complex>
#include <span>
#include <vector>

#include <quarkos/field/field.hpp>

namespace quarkos::milc {

/// A closed path in MILC's notation: step μ goes forwards along that axis, and 7 − μ backwards.
class Path {
 public:
  static constexpr int max_length = 64;

  /// Throws unless the steps are such a path.
  explicit Path(std::span<const int> steps);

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

/// For each path, the sum of its trace over all starting sites. Compiled for double and float.
template <class Real>
std::vector<std::complex<double>> path_traces(const Kokkos::DefaultExecutionSpace& exec,
                                              const LinkField<Real>& links,
                                              const std::vector<Path>& paths);

}  // namespace quarkos::milc

#pragma once

#include <quarkos/field/detail/coverage.hpp>
#include <quarkos/field/detail/raw_accessor.hpp>

namespace quarkos {

/// What a plain Kokkos kernel captures to read and write a field, or to read a halo's ghosts,
/// whatever the layout and format:
///
///     const ColorMatrix<double> u = links(hop(x, nu), mu);
///     staples.store(x, mu, u * adjoint(v));
///
/// Sites are local coordinates. They reach into the ghosts, and wrap around an axis that one rank
/// spans and that has none. Any other site, a parity that the field does not hold or a component
/// that it lacks ends the program with a message, in release builds too.
template <class Raw>
class Accessor {
 public:
  using Real = typename Raw::Real;
  using Value = typename Raw::Value;

  Accessor(const Raw& raw, const detail::Coverage& coverage) : m_raw(raw), m_coverage(coverage) {}

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Coords& x, int component = 0) const {
    m_coverage.require(x, component);
    return m_raw(x, component);
  }

  /// For a field's accessor. It converts a value of another precision.
  template <class Given>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component, const Given& value) const {
    m_coverage.require(x, component);
    m_raw.store(x, component, value);
  }

  /// For a halo's accessor: what its operation makes of the site `steps` away from the local site x
  /// along `axis`. It is the quicker way to a ghost.
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const Coords& x, int axis, int steps,
                                            int component = 0) const {
    if (!m_coverage.local.box.contains(x))
      Kokkos::abort("quarkos: neighbor() was given a site to start from that is not local\n");
    m_coverage.require(hop(x, axis, steps), component);
    return m_raw.neighbor(x, axis, steps, component);
  }

 private:
  Raw m_raw;
  detail::Coverage m_coverage;
};

}  // namespace quarkos

#pragma once

#include <cstdint>

#include <quarkos/field/detail/staging.hpp>

namespace quarkos {
namespace detail {
std::uint64_t fingerprint(const Kokkos::DefaultExecutionSpace& exec, Context& context,
                          const HostBytes& bytes);
}

/// A digest of this rank's values, for a program that keeps a copy of an array that others may
/// change. A GPU takes it if the array is pinned and has no gaps, and otherwise host threads do, as
/// fast as they can read. A change goes unnoticed with a chance of about 2⁻⁶⁴, unless it was
/// devised to.
template <class Kind, class Real>
inline std::uint64_t fingerprint(const Kokkos::DefaultExecutionSpace& exec,
                                 const HostArray<Kind, Real>& array) {
  return detail::fingerprint(exec, *array.lattice().context(), detail::bytes_of(array));
}

}  // namespace quarkos

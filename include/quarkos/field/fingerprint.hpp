#pragma once

#include <cstdint>

#include <quarkos/field/detail/staging.hpp>

namespace quarkos {
namespace detail {
std::uint64_t fingerprint(Context& context, const HostBytes& bytes);
}

/// A digest of this rank's values, for a program that keeps a copy of an array that others may
/// change. Host threads take it as fast as they can read. A change goes unnoticed with a chance of
/// about 2⁻⁶⁴, unless it was devised to.
template <class Kind, class Real>
inline std::uint64_t fingerprint(const HostArray<Kind, Real>& array) {
  return detail::fingerprint(*array.lattice().context(), detail::bytes_of(array));
}

}  // namespace quarkos

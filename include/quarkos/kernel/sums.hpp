#pragma once

/// \file
/// Loops that add up what their kernel returns: a number, a Complex, or a Kokkos::Array of either.
/// The totals are `double`s, `std::complex`es or `std::array`s of those, the same on all ranks.
///
/// Each takes one pass and one collective. Terms are added exactly, down to 78 bits below the
/// largest, so the bits do not depend on the rank grid or the threads. The arguments are those of
/// for_each_site(), and the kernel may also write fields.

#include <quarkos/kernel/declarations.hpp>
#include <quarkos/kernel/detail/totals.hpp>

namespace quarkos {

/// The total over all sites and indices.
template <class Exec, class Where, class... Arguments>
inline auto sum_sites(const Exec& exec, const Loop& loop, const Where& where,
                      const Arguments&... arguments) {
  return detail::totals_of<true>(
      exec, loop, detail::domain_of(where), {}, [](const double*) {}, arguments...)[0];
}

/// A vector with the total of each slice across `axis`, by its global coordinate.
template <class Exec, class Where, class... Arguments>
inline auto sum_slices(const Exec& exec, const Loop& loop, const Where& where, Axis axis,
                       const Arguments&... arguments) {
  const auto number = static_cast<int>(axis);
  detail::require(0 <= number && number < 4, loop.name(), ": the axis is ", number,
                  "; axes are x, y, z and t");
  return detail::totals_of<false>(
      exec, loop, detail::domain_of(where), {.axis = number}, [](const double*) {}, arguments...);
}

/// A vector with the total of each index, for a number of sums that is known only at run time.
template <class Exec, class... Arguments>
inline auto sum_each(const Exec& exec, const Loop& loop, const Domain<true>& domain,
                     const Arguments&... arguments) {
  return detail::totals_of<false>(
      exec, loop, domain, {.by_index = true}, [](const double*) {}, arguments...);
}

/// The largest of the real numbers that the kernel returns, or NaN if one is.
template <class Exec, class Where, class... Arguments>
inline double max_sites(const Exec& exec, const Loop& loop, const Where& where,
                        const Arguments&... arguments) {
  const auto& domain = detail::domain_of(where);
  const auto largest = detail::local_sums<detail::Largest>(exec, loop, domain, arguments...);
  static_assert(decltype(largest)::size == 1, "quarkos::max_sites takes one real number a site");
  return detail::largest_on_any_rank(domain.lattice, largest.sums[0].value);
}

}  // namespace quarkos

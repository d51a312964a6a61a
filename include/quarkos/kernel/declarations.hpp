#pragma once

/// \file
/// How a loop is told what its kernel touches. The kernel gets one accessor for each declaration,
/// in their order. A declaration borrows its field, so make it within the call.

#include <type_traits>
#include <vector>

#include <quarkos/halo/spin_projection.hpp>
#include <quarkos/kernel/detail/declared.hpp>

namespace quarkos {

/// How far a kernel goes from its site: `depth` steps either way along one axis or, with `corners`,
/// along two or all axes together. Other HaloOptions say more, such as the only parity that is
/// read.
inline HaloOptions reach(int depth, Corners corners = Corners::none) {
  return HaloOptions::around(detail::on_all_axes(depth), corners);
}

/// An input that may also be an output: each run of the kernel reads only what it then writes.
inline constexpr struct InPlace {
} in_place;

/// The field's border holds its ghosts already, so the loop sends nothing.
inline constexpr struct FromBorder {
} from_border;

/// Values at the kernel's own site.
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::read> read(const F& field) {
  return {field};
}
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::read_in_place> read(const F& field, InPlace) {
  return {field};
}

/// Values within `reach`. The loop is collective, and fetches those that lie on other ranks.
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::read_halo> read(const F& field,
                                                              const HaloOptions& reach) {
  return {field, reach};
}
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::read_border> read(const F& field,
                                                                const HaloOptions& reach,
                                                                FromBorder) {
  return {field, reach};
}

/// Spinors, whose `neighbor`s are projected to half spinors before they travel.
template <detail::AnyField F, detail::AnyOf<SpinProjection, TwistedProjection> Projection>
inline detail::DeclaredField<F, detail::Role::read_halo, Projection> read(
    const F& field, const HaloOptions& reach, const Projection& projection) {
  return {field, reach, projection};
}

/// Any number of fields with the same options, as an AccessorList.
template <detail::AnyField F>
inline detail::DeclaredList<F, detail::Role::read> read(const std::vector<F>& fields) {
  return {fields};
}
template <detail::AnyField F>
inline detail::DeclaredList<F, detail::Role::read_in_place> read(const std::vector<F>& fields,
                                                                 InPlace) {
  return {fields};
}

/// Numbers or small structs, as a Table.
template <class T>
requires std::is_trivially_copyable_v<T>
inline detail::DeclaredTable<T> read(const std::vector<T>& list) { return {list}; }

/// An output that the kernel does not read.
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::write> write(const F& field) {
  return {field};
}

/// An output that it also reads, at its own site.
template <detail::AnyField F>
inline detail::DeclaredField<F, detail::Role::update> update(const F& field) {
  return {field};
}
template <detail::AnyField F>
inline detail::DeclaredList<F, detail::Role::update> update(const std::vector<F>& fields) {
  return {fields};
}

}  // namespace quarkos

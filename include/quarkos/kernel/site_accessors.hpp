#pragma once

/// \file
/// What a loop hands to its kernel for each field. A read or write that the declaration does not
/// allow ends the program with a message, on any rank grid.

#include <algorithm>

#include <quarkos/field/detail/raw_accessor.hpp>
#include <quarkos/halo/options.hpp>
#include <quarkos/kernel/site.hpp>

namespace quarkos {
namespace detail {

/// `read(place)` in the loop's precision, from a field that computes in `Own`. Another precision
/// has other packs, so it is read lane by lane.
template <class Own, class Place, class Real, class Read>
KOKKOS_FORCEINLINE_FUNCTION auto in_precision(const Site<Place, Real>& x, const Read& read) {
  if constexpr (std::is_same_v<Own, Real>) {
    return read(x.place);
  } else {
    using Number = typename Site<Place, Real>::Number;
    typename WithNumber<decltype(read(Coords{})), Number>::type values{};
    for_each_lane(x.place, [&](int lane, const Coords& y) { set_lane(values, lane, read(y)); });
    return values;
  }
}

}  // namespace detail

/// A field's values at the kernel's own site, in the loop's precision. `component` is a direction
/// for links and momenta.
template <class Raw, bool Reads, bool Writes>
class SiteAccessor {
 public:
  /// \cond
  KOKKOS_FORCEINLINE_FUNCTION explicit SiteAccessor(const Raw& raw) : m_raw(raw) {}
  /// Made in place, as a host stalls on the copy of what it has just stored.
  template <class Like, class Pointer>
  KOKKOS_FORCEINLINE_FUNCTION SiteAccessor(const Like& like, Pointer data) : m_raw(like.at(data)) {}
  /// \endcond

  KOKKOS_FORCEINLINE_FUNCTION int components() const { return m_raw.storage.components; }

  template <class Place, class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site<Place, Real>& x, int component = 0) const {
    static_assert(Reads, "quarkos: a kernel that reads its output must declare update(field)");
    check(x.offset, component);
    if constexpr (std::is_same_v<Place, Coords> || Raw::template holds_packs_of<Real>) {
      return detail::in_precision<typename Raw::Real>(
          x, [&](const auto& at) { return detail::read_local(m_raw, at, component); });
    } else {
      return m_raw(x.place, component);
    }
  }

  template <class Place, class Real, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site<Place, Real>& x, int component,
                                         const Value& value) const {
    static_assert(Writes, "quarkos: a kernel's output must be declared with write or update");
    check(x.offset, component);
    using Wanted =
        typename detail::WithNumber<typename Raw::Value, typename Site<Place, Real>::Number>::type;
    if constexpr (!std::is_same_v<Value, Wanted>) {
      store(x, component, Wanted(convert<Real>(value)));
    } else if constexpr (Raw::template holds_packs_of<Real> && !std::is_same_v<Place, Coords> &&
                         !decltype(m_raw.codec)::restricted) {
      detail::write_local(m_raw, x.place, component, value);
    } else if constexpr (std::is_same_v<Place, Coords>) {
      detail::write_local(m_raw, x.place, component, convert<typename Raw::Real>(value));
    } else {
      m_raw.store(x.place, component, value);
    }
  }

  template <class Place, class Real, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site<Place, Real>& x, const Value& value) const {
    store(x, 0, value);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void check(const Coords& offset, int component) const {
    if (!(offset == Coords{})) detail::refuse(detail::Misuse::beyond_reach);
    detail::require_index(component, components());
  }

  Raw m_raw;
};

/// A field's values at any site within the declared reach, on whatever rank that lies.
template <class Raw>
class NeighborAccessor {
 public:
  /// \cond
  NeighborAccessor(const Raw& raw, const HaloOptions& reach, int components)
      : m_raw(raw),
        m_below(reach.below),
        m_span(reach.below + reach.above),
        m_most_axes(reach.corners == Corners::all ? 4 : 1 + static_cast<int>(reach.corners)),
        m_parity(reach.parity),
        m_along_axis_only(reach.along_axis_only),
        m_components(components) {}
  /// \endcond

  KOKKOS_FORCEINLINE_FUNCTION int components() const { return m_components; }

  template <class Place, class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site<Place, Real>& x, int component = 0) const {
    check(x, component);
    return detail::in_precision<typename Raw::Real>(
        x, [&](const auto& at) { return m_raw(at, component); });
  }

  /// The value at hop(x, axis, steps), for the kernel's own x, and after the declaration's
  /// projection if it has one. It is found more quickly.
  template <class Place, class Real>
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const Site<Place, Real>& x, AxisIndex axis, int steps,
                                            int component = 0) const {
    if (!(x.offset == Coords{})) detail::refuse(detail::Misuse::beyond_reach);
    check(hop(x, axis, steps), component);
    return detail::in_precision<typename Raw::Real>(
        x, [&](const auto& at) { return m_raw.neighbor(at, axis.value, steps, component); });
  }

 private:
  template <class Place, class Real>
  KOKKOS_FORCEINLINE_FUNCTION void check(const Site<Place, Real>& x, int component) const {
    int axes = 0;
    bool beyond = false;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const int moved = x.offset[axis];
      axes += moved != 0 ? 1 : 0;
      beyond |= static_cast<unsigned>(moved + m_below[axis]) > static_cast<unsigned>(m_span[axis]);
    }
    beyond |= axes > m_most_axes;
    if (m_along_axis_only) beyond |= axes > 0 && detail::along(x.offset, component) == 0;
    if (beyond) detail::refuse(detail::Misuse::beyond_reach);
    if (!covers(m_parity, x.parity())) detail::refuse(detail::Misuse::other_parity);
    detail::require_index(component, m_components);
  }

  Raw m_raw;
  Coords m_below;
  Coords m_span;
  int m_most_axes;
  Parity m_parity;
  bool m_along_axis_only;
  int m_components;
};

/// A list of numbers or small structs, where the kernel can read them.
template <class T>
struct Table {
  /// \cond
  const T* long_list;  // or null
  int count;
  /// A short list is part of the kernel's argument, which saves a GPU a launch.
  alignas(T) std::byte short_list[std::clamp<std::size_t>(32 * sizeof(T), 256, 768)];
  /// \endcond

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int i) const {
    detail::require_index(i, count, detail::Misuse::no_entry);
    return begin()[i];
  }
  KOKKOS_FORCEINLINE_FUNCTION const T* begin() const {
    return long_list != nullptr ? long_list : reinterpret_cast<const T*>(short_list);
  }
  KOKKOS_FORCEINLINE_FUNCTION const T* end() const { return begin() + count; }
};

/// A list of fields of one shape, each at the kernel's own site.
template <class Raw, bool Writes = false>
class AccessorList {
 public:
  /// \cond
  using Pointer = decltype(decltype(Raw::storage)::data);
  AccessorList(const Raw& first, const Table<Pointer>& memories)
      : m_first(first), m_memories(memories) {}
  /// \endcond

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return m_memories.size(); }
  KOKKOS_FORCEINLINE_FUNCTION auto operator[](int i) const {
    return SiteAccessor<decltype(m_first.at(Pointer{})), true, Writes>(m_first, m_memories[i]);
  }

 private:
  Raw m_first;
  Table<Pointer> m_memories;
};

}  // namespace quarkos

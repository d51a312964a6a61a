#pragma once

/// \file
/// How a stencil reads its neighbours, with no checks. The two accessors give a site's neighbours
/// the same values, so one kernel serves the interior and the boundary.

#include <type_traits>

#include <quarkos/field/detail/raw_accessor.hpp>
#include <quarkos/halo/detail/buffer.hpp>

namespace quarkos::detail {

/// A value as it is stored, from either accessor.
struct StoredRecord {
  template <class Accessor, class Site>
  KOKKOS_FORCEINLINE_FUNCTION static auto at(const Accessor& field, const Site& x, int component) {
    return field.record(x, component);
  }
};

/// Reads a field's local sites alone. Axes on which the halo has no depth wrap.
template <class Local, class Operation>
class InteriorAccessor {
 public:
  using Real = typename Local::Real;
  using Value = typename Local::Value;

  InteriorAccessor(const Local& field, const Operation& operation)
      : m_local(field), m_operation(operation) {}

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Site& x, int component = 0) const {
    return m_local(x, component);
  }

  /// What the halo's operation makes of the site `steps` away from the local site x along `axis`.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const Site& x, int axis, int steps,
                                            int component = 0) const {
    if constexpr (std::is_same_v<Operation, Unchanged>) {
      return m_local(step_from(x, axis, steps), component);
    } else {
      return m_operation(m_local, step_from(x, axis, steps), component, axis, steps);
    }
  }

 private:
  template <class, class, class, class>
  friend class GhostedAccessor;
  friend struct StoredRecord;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto record(const Site& x, int component) const {
    return m_local.storage.load(x, component);
  }

  Local m_local;
  Operation m_operation;
};

/// Reads a field's local sites, and the ghosts that a Halo holds. Axes on which the halo has no
/// depth wrap. Ghosts that the last start did not bring must not be read.
template <class Local, class Operation, class Codec, class Slots>
class GhostedAccessor {
  static constexpr bool unchanged = std::is_same_v<Operation, Unchanged>;

 public:
  using Real = typename Local::Real;
  using Value = typename Local::Value;

  GhostedAccessor(const InteriorAccessor<Local, Operation>& interior, const Codec& codec,
                  const Slots& incoming, const SlotMap& map, const FaceMap& faces)
      : m_interior(interior), m_codec(codec), m_incoming(incoming), m_map(map), m_faces(faces) {}

  /// Any local site or ghost, if the halo moves values as they are.
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Coords& x,
                                              int component = 0) const requires unchanged {
    return m_codec.decode(record(x, component), x, component);
  }
  template <class T>
  QUARKOS_CALL_ON_HOST auto operator()(const SitePack<T>& x,
                                       int component = 0) const requires unchanged {
    if (may_leave(x)) return m_codec.decode(record(x, component), x, component);
    return m_codec.decode(m_interior.record(x, component), x, component);
  }

  /// What the halo's operation makes of the site `steps` away from the local site x along `axis`.
  /// Quicker than the above, as it needs no table.
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const Coords& x, int axis, int steps,
                                            int component = 0) const {
    const Coords y = hop(x, axis, steps);
    const int side = steps < 0 ? 0 : 1;
    const bool is_ghost = m_faces.is_ghost(y, axis, side);
    using Storage = decltype(Local::storage);
    if constexpr (unchanged &&
                  std::is_same_v<typename Storage::layout_type, typename Slots::layout_type>) {
      // Without a branch, a GPU has the loads of several hops in flight.
      const auto in_field = m_interior.m_local.storage.place(step_from(x, axis, steps), component);
      const auto in_buffer = m_incoming.place(m_faces.slot(y, axis, side), in_slot(component));
      return m_codec.decode(Slots::load({is_ghost ? in_buffer.block : in_field.block,
                                         is_ghost ? in_buffer.lane : in_field.lane}),
                            y, component);
    } else {
      return is_ghost ? ghost(y, axis, side, component)
                      : m_interior.neighbor(x, axis, steps, component);
    }
  }

  // The library's host kernels read whole packs from the field, and single lanes from the buffer.

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const SitePack<T>& x, int axis, int steps,
                                            int component = 0) const {
    if (!may_be_ghost(x, axis, steps)) return m_interior.neighbor(x, axis, steps, component);
    return at_an_edge(x, axis, steps, component);
  }

 private:
  friend struct StoredRecord;

  KOKKOS_FORCEINLINE_FUNCTION auto record(const Coords& site, int component) const {
    Coords x = site;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (m_map.has_ghosts[axis] == 0) x[axis] = wrap(x[axis], m_faces.extents[axis].value());
    }
    if (m_map.geometry.local_box().contains(x)) return m_interior.record(x, component);
    return m_incoming.load(m_map.slot(x), in_slot(component));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto record(const SitePack<T>& x, int component) const {
    auto packs = m_interior.record(x, component);
    if (may_leave(x)) add_ghosts(packs, x, component);
    return packs;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool may_leave(const SitePack<T>& x) const {
    bool may = false;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) may |= may_be_ghost(x, axis, 0);
    return may;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool may_be_ghost(const SitePack<T>& x, int axis, int steps) const {
    const int end = x.limit[axis] > 0 ? x.limit[axis] : m_faces.extents[axis].value();
    return m_map.has_ghosts[axis] != 0 &&
           static_cast<unsigned>(x.position[axis] + steps) >= static_cast<unsigned>(end);
  }

  template <class Packs, class T>
  QUARKOS_RARE_FUNCTION void add_ghosts(Packs& packs, SitePack<T> x, int component) const {
    Box unghosted = m_map.geometry.local_box();
    for (int axis = 0; axis < 4; ++axis) {
      if (m_map.has_ghosts[axis] != 0) continue;
      unghosted.lower[axis] = INT32_MIN;
      unghosted.upper[axis] = INT32_MAX;
    }
    if (keep_outside(x, unghosted)) {
      for_each_lane(
          x, [&](int lane, const Coords& y) { set_lane(packs, lane, record(y, component)); });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION int in_slot(int component) const {
    return m_map.along_axis_only ? 0 : component;
  }

  KOKKOS_FORCEINLINE_FUNCTION auto ghost(const Coords& y, int axis, int side, int component) const {
    return m_codec.decode(m_incoming.load(m_faces.slot(y, axis, side), in_slot(component)), y,
                          component);
  }

  template <class T>
  QUARKOS_RARE_FUNCTION auto at_an_edge(const SitePack<T>& x, int axis, int steps,
                                        int component) const {
    decltype(m_interior.neighbor(x, axis, steps, component)) values{};
    if (x.limit[axis] > 0) values = m_interior.neighbor(x, axis, steps, component);
    const int side = steps < 0 ? 0 : 1;
    for_each_lane(hop(x, axis, steps), [&](int lane, const Coords& y) {
      if (m_faces.is_ghost(y, axis, side)) set_lane(values, lane, ghost(y, axis, side, component));
    });
    return values;
  }

  InteriorAccessor<Local, Operation> m_interior;
  Codec m_codec;
  Slots m_incoming;
  SlotMap m_map;
  FaceMap m_faces;
};

}  // namespace quarkos::detail

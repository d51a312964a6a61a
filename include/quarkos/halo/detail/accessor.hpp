#pragma once

/// \file
/// How a stencil reads its neighbours, with no checks. The two accessors give a site's neighbours
/// the same values, so one kernel serves the interior and the boundary.

#include <type_traits>

#include <quarkos/algebra/math.hpp>
#include <quarkos/field/detail/raw_accessor.hpp>
#include <quarkos/halo/detail/folded_buffer.hpp>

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
  static constexpr bool folded = Slots::layout_type::folded;
  using Stored = typename Slots::stored_type;
  using Packs = Record<Pack<Stored>, Slots::record_size>;

 public:
  using Real = typename Local::Real;
  using Value = typename Local::Value;

  GhostedAccessor(const InteriorAccessor<Local, Operation>& interior, const Codec& codec,
                  const Slots& incoming, const SlotMap& map, const HaloPattern& pattern)
      : m_interior(interior),
        m_codec(codec),
        m_incoming(incoming),
        m_map(map),
        m_faces(pattern.faces),
        m_face_reader(pattern, map.geometry.local_extents) {}

  /// Any local site or ghost, if the halo moves values as they are.
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Coords& x,
                                              int component = 0) const requires unchanged {
    return m_codec.decode(record(x, component), x, component);
  }
  template <class T>
  QUARKOS_CALL_ON_HOST auto operator()(const SitePack<T>& x,
                                       int component = 0) const requires unchanged {
    return m_codec.decode(record(x, component), x, component);
  }

  /// What the halo's operation makes of the site `steps` away from the local site x along `axis`.
  /// Quicker than the above, as it needs no table.
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const Coords& x, int axis, int steps,
                                            int component = 0) const {
    const Coords y = hop(x, axis, steps);
    const int side = steps < 0 ? 0 : 1;
    const bool is_ghost = m_faces.is_ghost(y, axis, side);
    using Storage = decltype(Local::storage);
    if constexpr (unchanged && !folded &&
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

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto neighbor(const SitePack<T>& x, int axis, int steps,
                                            int component = 0) const {
    if constexpr (unchanged) {
      Packs spare;
      return m_codec.decode(
          record_at<Slots::record_size>(find(x, axis, steps, component, spare.values)),
          hop(x, axis, steps), component);
    } else {
      if (leaves(x, axis, steps)) return operated_across_face(x, axis, steps, component);
      return m_interior.neighbor(x, axis, steps, component);
    }
  }

  /// For a kernel with its own table of where its neighbours lie.
  KOKKOS_FORCEINLINE_FUNCTION const Slots& incoming() const { return m_incoming; }
  KOKKOS_FORCEINLINE_FUNCTION const auto& storage() const { return m_interior.m_local.storage; }

 private:
  friend struct StoredRecord;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION bool leaves(const SitePack<T>& x, int axis, int steps) const {
    return m_map.has_ghosts[axis] != 0 && !x.stays_in_part(axis, steps);
  }

  /// A neighbour's packs: where they lie, or in `spare`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION const Pack<Stored>* find(const SitePack<T>& x, int axis, int steps,
                                                       int component, Pack<Stored>* spare) const {
    return leaves(x, axis, steps) ? across_face(x, axis, steps, component, spare)
                                  : storage().find(step_from(x, axis, steps), component, spare);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto record(const Coords& site, int component) const {
    Coords x = site;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      if (m_map.has_ghosts[axis] == 0) x[axis] = wrap(x[axis], m_faces.extents[axis].value());
    }
    if (m_map.geometry.local_box().contains(x)) return m_interior.record(x, component);
    return m_incoming.load(m_map.slot<folded>(x), in_slot(component));
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto record(const SitePack<T>& x, int component) const {
    Packs spare;
    return record_at<Slots::record_size>(
        x.stays_in_part() ? storage().find(step_from(x, 0, 0), component, nullptr)
                          : beyond_part(x, component, spare));
  }

  KOKKOS_FORCEINLINE_FUNCTION int in_slot(int component) const {
    return m_map.along_axis_only ? 0 : component;
  }

  KOKKOS_FORCEINLINE_FUNCTION auto ghost(const Coords& y, int axis, int side, int component) const {
    const int slot = folded ? m_map.slot<folded>(y) : m_faces.slot(y, axis, side);
    return m_codec.decode(m_incoming.load(slot, in_slot(component)), y, component);
  }

  /// Few packs leave their parts along several axes, and those take their ghosts lane by lane.
  template <class T>
  QUARKOS_RARE_FUNCTION const Pack<Stored>* beyond_part(SitePack<T> x, int component,
                                                        Packs& spare) const {
    unsigned axes = 0;
    bool has_ghosts = false;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      axes |= x.stays_in_part(axis) ? 0 : 1U << axis;
      has_ghosts |= !x.stays_in_part(axis) && m_map.has_ghosts[axis] != 0;
    }
    if (const int axis = lowest_bit(axes); has_ghosts && axes == 1U << axis) {
      const int steps = x.position[axis];
      return across_face(hop(x, axis, -steps), axis, steps, component, spare.values);
    }
    const Pack<Stored>* local = storage().find(x, component, spare.values);
    if (!has_ghosts || !keep_outside(x, m_map.geometry.local_box())) return local;
    spare = record_at<Slots::record_size>(local);
    for_each_lane(x,
                  [&](int lane, const Coords& y) { set_lane(spare, lane, record(y, component)); });
    return spare.values;
  }

  template <class T>
  QUARKOS_RARE_FUNCTION const Pack<Stored>* across_face(const SitePack<T>& x, int axis, int steps,
                                                        int component, Pack<Stored>* spare) const {
    const Pack<Stored>* packs = nullptr;
    if (m_map.fold.parts[axis] > 1)
      packs = storage().find(step_from(x, axis, steps), component, spare);
    m_face_reader.merge(packs, m_incoming, x, axis, steps, in_slot(component), spare);
    return packs;
  }

  template <class T>
  QUARKOS_RARE_FUNCTION auto operated_across_face(const SitePack<T>& x, int axis, int steps,
                                                  int component) const {
    Packs spare;
    const Pack<Stored>* packs = nullptr;
    const LaneMask lanes =
        m_face_reader.merge(packs, m_incoming, x, axis, steps, in_slot(component), spare.values);
    if (lanes == 0) return m_interior.neighbor(x, axis, steps, component);
    auto ghosts =
        m_codec.decode(record_at<Slots::record_size>(packs), hop(x, axis, steps), component);
    if ((x.active & ~lanes) == 0) return ghosts;
    return select(Mask<Pack<T>>(Blend<T>(lanes)(1, 0)), ghosts,
                  m_interior.neighbor(x, axis, steps, component));
  }

  InteriorAccessor<Local, Operation> m_interior;
  Codec m_codec;
  Slots m_incoming;
  SlotMap m_map;
  FaceMap m_faces;
  FaceReader m_face_reader;
};

}  // namespace quarkos::detail

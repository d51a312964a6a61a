#pragma once

#include <type_traits>

#include <quarkos/field/format.hpp>
#include <quarkos/lattice/detail/fold.hpp>

namespace quarkos::detail {

/// The library's own way to a field's values. It checks nothing: sites reach into the border, and
/// wrap around the stored box.
template <class Kind, class Storage, class Codec>
struct RawAccessor {
  using Real = typename Codec::Real;
  using Value = typename Kind::template Value<Real>;

  Storage storage;
  Codec codec;

  /// For the field of the same shape that lies at `data`, while this accessor lives.
  template <class Stored>
  KOKKOS_FORCEINLINE_FUNCTION auto at(Stored* data) const {
    return RawAccessor<Kind, decltype(storage.at(data)), Codec>{storage.at(data), codec};
  }

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(const Coords& x, int component = 0) const {
    return codec.decode(storage.load(x, component), x, component);
  }

  /// For the library's stencils, with sites or packs of the kind that the field holds.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Stepped<Site>& x, int component) const {
    return codec.decode(storage.load(x, component), Site(x), component);
  }

  /// Converts a value of another precision.
  template <class Given>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component, const Given& value) const {
    storage.store(x, component, codec.encode(convert<Real>(value), x, component));
  }

  // The library's host kernels pass packs of sites. Storage that does not hold such packs is
  // read and written one lane at a time.

  template <class T>
  using Values = typename Kind::template Value<Pack<T>>;

  template <class T>
  static constexpr bool holds_packs_of = Storage::has_packs&& std::is_same_v<T, Real>;

  template <class T>
  QUARKOS_CALL_ON_HOST Values<T> operator()(const SitePack<T>& x, int component = 0) const {
    if constexpr (holds_packs_of<T>) {
      return codec.decode(storage.load(x, component), x, component);
    } else if constexpr (Storage::has_packs) {
      if constexpr (Codec::plain) {
        if (x.stays_in_part()) return Kind::from_reals(storage.load_refolded(x, component));
      }
      Values<T> values{};
      storage.for_each_place(x, component, [&](int lane, const Coords& y, const auto& place) {
        set_lane(values, lane, codec.decode(Storage::load(place), y, component));
      });
      return values;
    } else {
      Values<T> values{};
      for_each_lane(
          x, [&](int lane, const Coords& y) { set_lane(values, lane, (*this)(y, component)); });
      return values;
    }
  }

  template <class T>
  QUARKOS_CALL_ON_HOST void store(const SitePack<T>& x, int component,
                                  const Values<T>& values) const {
    if constexpr (holds_packs_of<T> && !Codec::restricted) {
      storage.store(x, component, codec.encode(values, x, component));
    } else if constexpr (Storage::has_packs) {
      storage.for_each_place(x, component, [&](int lane, const Coords& y, const auto& place) {
        Storage::store(place, codec.encode(convert<Real>(get_lane(values, lane)), y, component));
      });
    } else {
      for_each_lane(
          x, [&](int lane, const Coords& y) { store(y, component, get_lane(values, lane)); });
    }
  }
};

// A light kernel reads and writes its own site through these, which make no call and so leave a
// host's packs in its registers. The site must be local, and of the kind that the field holds.

template <class Accessor, class Site>
KOKKOS_FORCEINLINE_FUNCTION auto read_local(const Accessor& field, const Site& x, int component) {
  return field(step_from(x, 0, 0), component);
}

template <class Accessor, class Site, class Value>
KOKKOS_FORCEINLINE_FUNCTION void write_local(const Accessor& field, const Site& x, int component,
                                             const Value& value) {
  field.storage.store(step_from(x, 0, 0), component, field.codec.encode(value, x, component));
}

/// `map(field(x, component))` for a linear map, which reads only the entries that it needs.
template <class Accessor, class Site, class Map>
KOKKOS_FORCEINLINE_FUNCTION auto read_mapped(const Accessor& field, const Site& x, int component,
                                             const Map& map) {
  if constexpr (std::is_convertible_v<Site, Coords>) {
    return field.codec.mapped(field.storage.load(x, component).values, map);
  } else {
    decltype(field.storage.load(x, component)) spare;
    return field.codec.mapped(field.storage.find(x, component, spare.values), map);
  }
}

}  // namespace quarkos::detail

#pragma once

#include <type_traits>

#include <quarkos/field/format.hpp>
#include <quarkos/lattice/fold.hpp>

namespace quarkos {

/// What a kernel captures to read and write a field, whatever its layout and format:
///
///     const ColorMatrix<double> u = links(hop(x, nu), mu);
///     staples.store(x, mu, u * adjoint(v));
///
/// Sites are local coordinates. They reach into the border, and wrap around axes that have none.
template <class Kind, class Storage, class Codec>
struct Accessor {
  using Real = typename Codec::Real;
  using Value = typename Kind::template Value<Real>;

  /// \cond
  // Like the calls that take the library's kinds of site, these are no part of the interface.
  Storage storage;
  Codec codec;
  /// \endcond

  KOKKOS_FORCEINLINE_FUNCTION Value operator()(const Coords& x, int component = 0) const {
    return codec.decode(storage.load(x, component), x, component);
  }

  /// For the library's stencils, with sites or packs of the kind that the field holds.
  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const detail::Stepped<Site>& x, int component) const {
    return codec.decode(storage.load(x, component), Site(x), component);
  }

  /// Converts a value of another precision.
  template <class T, int Rows, int Columns>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Coords& x, int component,
                                         const Tensor<T, Rows, Columns>& value) const {
    storage.store(x, component, codec.encode(convert<Real>(value), x, component));
  }

  // The library's host kernels pass packs of sites. Storage that does not hold such packs is
  // read and written one lane at a time.

  template <class T>
  using Values = typename Kind::template Value<detail::Pack<T>>;

  template <class T>
  static constexpr bool holds_packs_of = Storage::has_packs&& std::is_same_v<T, Real>;

  template <class T>
  QUARKOS_CALL_ON_HOST Values<T> operator()(const detail::SitePack<T>& x, int component = 0) const {
    if constexpr (holds_packs_of<T>) {
      return codec.decode(storage.load(x, component), x, component);
    } else {
      Values<T> values{};
      for_each_lane(x, [&](int lane, const Coords& y) {
        detail::set_lane(values, lane, (*this)(y, component));
      });
      return values;
    }
  }

  template <class T>
  QUARKOS_CALL_ON_HOST void store(const detail::SitePack<T>& x, int component,
                                  const Values<T>& values) const {
    if constexpr (holds_packs_of<T> && !Codec::restricted) {
      storage.store(x, component, codec.encode(values, x, component));
    } else {
      for_each_lane(x, [&](int lane, const Coords& y) {
        store(y, component, detail::get_lane(values, lane));
      });
    }
  }
};

namespace detail {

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

}  // namespace detail
}  // namespace quarkos

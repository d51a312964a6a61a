#pragma once

/// \file
/// What a copy does at one site.

#include <type_traits>

#include <quarkos/field/field.hpp>

namespace quarkos::detail {

struct KeepValue {
  template <class Site, class Value>
  KOKKOS_FORCEINLINE_FUNCTION const Value& operator()(const Site& /*x*/, int /*component*/,
                                                      const Value& value) const {
    return value;
  }
};

/// Component `first_read + c` goes through `change` to component `first + c`.
template <class To, class From, class Change = KeepValue>
struct CopyValues {
  To to;
  From from;
  Change change = {};
  int first = 0;
  int first_read = 0;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int component) const {
    to.store(x, first + component, change(x, component, from(x, first_read + component)));
  }
};

/// The slice that a component stands for on one parity of the five-dimensional checkerboard.
class SliceMap {
 public:
  explicit SliceMap(const FieldBase& field)
      : m_halved(field.parity_5d() == Parity::both ? 0 : 1),
        m_shift(field.lattice().geometry().sites().origin_parity +
                static_cast<int>(field.parity_5d())) {}

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION int slice(const Site& x, int component) const {
    return (component << m_halved) + ((position(x).sum() + m_shift) & m_halved);
  }
  KOKKOS_FORCEINLINE_FUNCTION int component(int slice) const { return slice >> m_halved; }

 private:
  int m_halved;
  int m_shift;
};

/// Between a field of all slices and one parity of the five-dimensional checkerboard.
template <class To, class From>
struct CopySlices {
  To to;
  From from;
  SliceMap halved;
  bool to_is_halved;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int component) const {
    const int slice = halved.slice(x, component);
    to.store(x, to_is_halved ? component : slice, from(x, to_is_halved ? slice : component));
  }
};

/// Between equal lossy formats, where decoding and encoding again would round twice.
template <class To, class From>
struct CopyRecords {
  To to;
  From from;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Coords& x, int component) const {
    to.store(x, component, from.load(x, component));
  }
};

/// How far a link of a format may be from the group that its conventions declare.
template <class Format>
inline constexpr double group_tolerance = std::is_same_v<Format, double>  ? 1e-12
                                          : std::is_same_v<Format, float> ? 2e-5
                                                                          : 2e-3;
template <class Precision, int Reals>
inline constexpr double group_tolerance<Compressed<Precision, Reals>> = group_tolerance<Precision>;

/// Counts the links that do not come back from a codec.
template <class Codec, class From, class Change>
struct CountMisfits {
  Codec codec;
  From from;
  Change change;
  double tolerance;

  KOKKOS_FUNCTION Kokkos::Array<double, 1> operator()(const Coords& x, int mu) const {
    const auto link = convert<typename Codec::Real>(change(x, mu, from(x, mu)));
    const double allowed = tolerance * codec.factor(x, mu);
    const auto error = codec.decode(codec.encode(link, x, mu), x, mu) - link;
    return {norm2((1 / allowed) * convert<double>(error)) <= 1 ? 0.0 : 1.0};
  }
};

/// Multiplies links by the ratio of two conventions' factors.
struct ChangeConventions {
  LinkFactor to;
  LinkFactor from;

  template <class Site, class T>
  KOKKOS_FORCEINLINE_FUNCTION ColorMatrix<T> operator()(const Site& x, int mu,
                                                        const ColorMatrix<T>& link) const {
    T ratio(0.0F);
    for_each_lane(
        x, [&](int lane, const Coords& y) { set_lane(ratio, lane, to(y, mu) / from(y, mu)); });
    return ratio * link;
  }
};

}  // namespace quarkos::detail

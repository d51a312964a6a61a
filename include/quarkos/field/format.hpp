#pragma once

/// \file
/// Storage formats. A codec turns a value into the record that is stored, and back.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>

#include <quarkos/field/conventions.hpp>
#include <quarkos/field/kind.hpp>

namespace quarkos {

/// 16-bit fixed point, computed with as float. A format is `double`, `float`, `Half`, or one of
/// them in `Compressed`.
struct Half;

/// The formats that the library's compiled kernels take. For any other, copy() to one of these.
template <class Format>
concept DoubleOrFloat = std::same_as<Format, double> || std::same_as<Format, float>;

namespace detail {

template <class T, class... Allowed>
concept AnyOf = (std::same_as<T, Allowed> || ...);

/// Stores numbers from −1 to 1.
template <class Precision>
struct UnitInterval {
  using Stored = Precision;
  using Real = Precision;

  KOKKOS_FORCEINLINE_FUNCTION static Stored encode(double value) {
    return static_cast<Stored>(value);
  }
  KOKKOS_FORCEINLINE_FUNCTION static Real decode(Stored value) { return value; }
};

template <>
struct UnitInterval<Half> {
  using Stored = std::int16_t;
  using Real = float;

  /// Numbers out of range, and NaN, become ±1.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Stored encode(T value) {
    const T clamped = value > -1 ? (value < 1 ? value : 1) : -1;
    return static_cast<Stored>(std::rint(clamped * INT16_MAX));
  }
  KOKKOS_FORCEINLINE_FUNCTION static Real decode(Stored value) {
    return static_cast<float>(value) / INT16_MAX;
  }
};

template <class Kind, class Format>
struct Codec;

template <class Kind, std::floating_point Precision>
struct Codec<Kind, Precision> {
  using Stored = Precision;
  using Real = Precision;
  static constexpr int size = Kind::reals;
  /// A plain codec works on SIMD packs too.
  static constexpr bool plain = true;
  /// A restricted codec holds only some values of its kind.
  static constexpr bool restricted = false;

  Codec() = default;
  Codec(const Geometry& /*geometry*/, const LinkConventions& /*conventions*/) {}

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION auto decode(const Record<T, size>& record, const Coords& /*x*/,
                                          int /*component*/) const {
    return Kind::from_reals(record);
  }

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION auto encode(const Value& value, const Coords& /*x*/,
                                          int /*component*/) const {
    return Kind::to_reals(value);
  }
};

/// The reals as fractions of the largest, which follows them as a float.
template <class Kind>
struct Codec<Kind, Half> {
  using Stored = std::int16_t;
  using Real = float;
  using Value = typename Kind::template Value<Real>;
  static constexpr int size = Kind::reals + sizeof(Real) / sizeof(Stored);
  static constexpr bool plain = false;
  static constexpr bool restricted = false;

  Codec(const Geometry& /*geometry*/, const LinkConventions& /*conventions*/) {}

  KOKKOS_FORCEINLINE_FUNCTION Value decode(const Record<Stored, size>& record, const Coords& /*x*/,
                                           int /*component*/) const {
    float largest = 0;
    std::memcpy(&largest, &record[Kind::reals], sizeof largest);
    const float step = largest * (1.0F / INT16_MAX);
    Record<Real, Kind::reals> reals;
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) reals[i] = step * static_cast<float>(record[i]);
    return Kind::from_reals(reals);
  }

  KOKKOS_FORCEINLINE_FUNCTION Record<Stored, size> encode(const Value& value, const Coords& /*x*/,
                                                          int /*component*/) const {
    const auto reals = Kind::to_reals(value);
    float largest = 0;  // NaN if any real is, so that it is not lost
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) {
      if (std::fabs(reals[i]) > largest || std::isnan(reals[i])) largest = std::fabs(reals[i]);
    }
    const float divisor = largest > 0 ? largest : 1;
    Record<Stored, size> record;
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i)
      record[i] = UnitInterval<Half>::encode(reals[i] / divisor);
    std::memcpy(&record[Kind::reals], &largest, sizeof largest);
    return record;
  }
};

}  // namespace detail
}  // namespace quarkos

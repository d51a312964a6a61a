#pragma once

/// \file
/// Storage formats. A codec turns a value into the record that is stored, and back.

#include <cfloat>
#include <cmath>
#include <concepts>
#include <cstdint>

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

/// A stored number, or a pack of them, as one to compute with.
template <class S>
KOKKOS_FORCEINLINE_FUNCTION auto as_real(const S& stored) {
  if constexpr (std::is_integral_v<LaneOf<S>>) {
    return cast<float>(cast<std::int32_t>(stored));  // in one step, GCC converts lane by lane
  } else {
    return stored;
  }
}

/// The same by additions: a 16-bit integer plus the bits of 1.5 × 2²³ is their sum as a float. A
/// GPU has few units that convert, so its busiest kernels take half of their numbers this way.
template <class S>
KOKKOS_FORCEINLINE_FUNCTION auto added_as_real(const S& stored) {
  if constexpr (on_device && std::is_integral_v<S>) {
    constexpr float offset = 0x1.8p23F;
    return bits_as<float>(bits_as<std::int32_t>(offset) + stored) - offset;
  } else {
    return as_real(stored);
  }
}

/// Stores numbers from −1 to 1 as multiples of a `step`.
template <class Precision>
struct UnitInterval {
  using Stored = Precision;
  using Real = Precision;
  static constexpr double step = 1;

  KOKKOS_FORCEINLINE_FUNCTION static Stored encode(double value) {
    return static_cast<Stored>(value);
  }
};

template <>
struct UnitInterval<Half> {
  using Stored = std::int16_t;
  using Real = float;
  static constexpr double step = 1.0 / INT16_MAX;

  /// Numbers out of range, and NaN, become ±1.
  KOKKOS_FORCEINLINE_FUNCTION static Stored encode(double value) {
    const double clamped = value > -1 ? (value < 1 ? value : 1) : -1;
    return static_cast<Stored>(std::rint(clamped * INT16_MAX));
  }
};

/// Reads a record as a tensor, an entry at a time, and so with few registers.
template <class Kind, class S>
struct RecordEntries {
  const S* stored;

  using Number = decltype(as_real(std::declval<S>()));
  static constexpr int rows = Kind::template Value<Number>::rows;
  static constexpr int columns = Kind::template Value<Number>::columns;

  KOKKOS_FORCEINLINE_FUNCTION Complex<Number> operator()(int row, int column) const {
    const int at = Kind::place_of(row, column);
    return {as_real(stored[at]), added_as_real(stored[at + 1])};
  }
};

template <class Kind, class Format>
struct Codec;

template <class Kind, std::floating_point Precision>
struct Codec<Kind, Precision> {
  using Stored = Precision;
  using Real = Precision;
  static constexpr int size = Kind::reals;
  /// A plain codec stores the reals as they are.
  static constexpr bool plain = true;
  /// A restricted codec holds only some values of its kind, and encodes no packs.
  static constexpr bool restricted = false;

  Codec() = default;
  Codec(const Geometry& /*geometry*/, const LinkConventions& /*conventions*/) {}

  template <class T, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto decode(const Record<T, size>& record, const Site& /*x*/,
                                          int /*component*/) const {
    return Kind::from_reals(record);
  }

  /// What a linear map makes of the value, for dense kinds.
  template <class T, class Map>
  KOKKOS_FORCEINLINE_FUNCTION auto mapped(const T* record, const Map& map) const {
    return map(RecordEntries<Kind, T>{record});
  }

  template <class Value, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto encode(const Value& value, const Site& /*x*/,
                                          int /*component*/) const {
    return Kind::to_reals(value);
  }
};

/// a b 2¹⁶, rounded: adding 1.5 × 2⁷ leaves that in the lowest bits.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto nearest_short(const T& a, const T& b) {
  return cast<std::int16_t>(bits_as<std::uint32_t>(fused(a, b, T(0x1.8p7F))));
}

/// The reals as fractions of the largest, whose bits follow them, the low half first.
template <class Kind>
struct Codec<Kind, Half> {
  using Stored = std::int16_t;
  using Real = float;
  static constexpr int size = Kind::reals + sizeof(Real) / sizeof(Stored);
  static constexpr bool plain = false;
  static constexpr bool restricted = false;

  Codec(const Geometry& /*geometry*/, const LinkConventions& /*conventions*/) {}

  template <class S, class Site>
  KOKKOS_FORCEINLINE_FUNCTION static auto decode(const Record<S, size>& record, const Site& /*x*/,
                                                 int /*component*/) {
    auto step = step_of(record.values);
    Record<decltype(step), Kind::reals> reals;
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) reals[i] = step * as_real(record[i]);
    return Kind::from_reals(reals);
  }

  template <class S, class Map>
  KOKKOS_FORCEINLINE_FUNCTION auto mapped(const S* record, const Map& map) const {
    return step_of(record) * map(RecordEntries<Kind, S>{record});
  }

  template <class Value, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto encode(const Value& value, const Site& /*x*/,
                                          int /*component*/) const {
    const auto reals = Kind::to_reals(value);
    using T = std::remove_cvref_t<decltype(reals[0])>;
    // Compared as integers, NaN is the largest, and so is not lost.
    auto largest = bits_as<std::uint32_t>(T(0.0F));
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) {
      largest = larger(largest, bits_as<std::uint32_t>(reals[i]) & std::uint32_t{INT32_MAX});
    }
    // In units of 2⁻¹⁶, which keeps the factor finite for the smallest normal float.
    const T steps = T(INT16_MAX * 0x1p-16F) /
                    bits_as<float>(larger(largest, bits_as<std::uint32_t>(T(FLT_MIN))));
    Record<decltype(cast<Stored>(largest)), size> record;
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) record[i] = nearest_short(reals[i], steps);
    record[Kind::reals] = cast<Stored>(largest);
    record[Kind::reals + 1] = cast<Stored>(largest / std::uint32_t{half_word});
    return record;
  }

 private:
  template <class S>
  KOKKOS_FORCEINLINE_FUNCTION static auto step_of(const S* record) {
    const auto low = cast<std::uint32_t>(record[Kind::reals]) & (half_word - 1);
    const auto high = cast<std::uint32_t>(record[Kind::reals + 1]) * std::uint32_t{half_word};
    return bits_as<float>(low + high) * (1.0F / INT16_MAX);
  }

  static constexpr std::uint32_t half_word = 1 << 16;
};

/// A private format: whole numbers that fit in 16 bits, for a field that keeps its scale elsewhere.
struct Shorts;

template <class Kind>
struct Codec<Kind, Shorts> {
  using Stored = std::int16_t;
  using Real = float;
  static constexpr int size = Kind::reals;
  static constexpr bool plain = false;
  static constexpr bool restricted = false;

  Codec(const Geometry& /*geometry*/, const LinkConventions& /*conventions*/) {}

  template <class S, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto decode(const Record<S, size>& record, const Site& /*x*/,
                                          int /*component*/) const {
    return evaluate(RecordEntries<Kind, S>{record.values});
  }

  template <class Value, class Site>
  KOKKOS_FORCEINLINE_FUNCTION auto encode(const Value& value, const Site& /*x*/,
                                          int /*component*/) const {
    using T = typename Value::Number;
    const auto reals = Kind::to_reals(value);
    Record<decltype(nearest_short(T(0), T(0))), size> record;
    QUARKOS_UNROLL
    for (int i = 0; i < size; ++i) record[i] = nearest_short(reals[i], T(0x1p-16F));
    return record;
  }
};

template <class Format>
struct Uncompressed {
  using type = Format;
};

}  // namespace detail
}  // namespace quarkos

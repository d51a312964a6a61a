#pragma once

#include <cmath>
#include <cstdint>

#include <quarkos/algebra/color.hpp>
#include <quarkos/algebra/detail/philox.hpp>
#include <quarkos/field/options.hpp>
#include <quarkos/lattice/detail/fold.hpp>

namespace quarkos {

/// Names a sequence of random numbers. To draw several times from one seed, number the streams:
/// `{seed, k}`. Adding k to the seed would repeat the numbers of the next seed. Each of the
/// library's functions, and each kind of field, has sequences of its own.
struct Seed {
  KOKKOS_FUNCTION Seed(std::uint64_t value, std::uint32_t stream = 0)
      : value(value), stream(stream) {}

  std::uint64_t value;
  std::uint32_t stream;
};

namespace detail {

/// Everything that numbers are drawn for. The order is part of every result.
enum class RandomUse : std::uint32_t {
  vectors,
  spinors,
  matrices,
  links,
  su3_links,
  momenta,
  reals,
  complexes,
  application
};

}  // namespace detail

/// One site's random numbers, from Site::random(). They are a function of the seed, the global
/// site, the index and how many were drawn before, so not of the rank grid or the threads.
template <class Place, class Number>
class RandomNumbers {
 public:
  /// \cond
  // NOLINTNEXTLINE(modernize-pass-by-value): a place has nothing to move
  KOKKOS_FUNCTION RandomNumbers(const Place& place, const Geometry& geometry, Seed seed, int index,
                                detail::RandomUse use)
      : m_place(place), m_geometry(geometry), m_seed(seed), m_index(index), m_use(use) {}
  /// \endcond

  /// In (0, 1].
  KOKKOS_FUNCTION Number uniform() {
    Number value(1);
    draw([&](int lane, double first, double /*second*/) { detail::set_lane(value, lane, first); });
    return value;
  }

  /// With mean 0 and variance 1.
  KOKKOS_FUNCTION Number gaussian() {
    Number value(0);
    fill_gaussian(value);
    return value;
  }

  /// Makes a real or complex number, or each entry of a tensor, Gaussian with ⟨|z|²⟩ = 1.
  template <class Value>
  KOKKOS_FUNCTION void fill_gaussian(Value& value) {
    if constexpr (detail::TensorLike<Value>) {
      QUARKOS_KEEP_LOOP
      for (int i = 0; i < Value::size; ++i) fill_gaussian(value[i]);
    } else {
      draw([&](int lane, double first, double second) {
        // Box-Muller
        const double radius = std::sqrt(-std::log(first));
        const double angle = 6.283185307179586 * second;
        const Complex<double> z{radius * std::cos(angle), radius * std::sin(angle)};
        if constexpr (requires { value.im; }) {
          detail::set_lane(value, lane, z);
        } else {
          detail::set_lane(value, lane, 1.4142135623730951 * z.re);
        }
      });
    }
  }

 private:
  static constexpr std::uint32_t limit = 0xFFFF;

  /// Calls `use(lane, first, second)` with two uniform numbers for each site. All that they depend
  /// on has bits of its own in the counter or the key, so no two draws coincide.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void draw(const Use& use) {
    static_assert(Lattice::max_volume <= std::int64_t{1} << 48);
    if (m_index >= limit || m_drawn >= limit)
      Kokkos::abort("quarkos: a site has 65535 indices with as many random numbers; use streams\n");
    detail::for_each_lane(m_place, [&](int lane, const Coords& x) {
      const auto site = static_cast<std::uint64_t>(m_geometry.global_index(x));
      const detail::PhiloxWords bits = detail::philox(
          {{static_cast<std::uint32_t>(site),
            static_cast<std::uint32_t>(site >> 32) | static_cast<std::uint32_t>(m_use) << 16,
            m_index | m_seed.stream << 16, m_drawn | (m_seed.stream & ~limit)}},
          m_seed.value);
      use(lane, unit(bits.v[0], bits.v[1]), unit(bits.v[2], bits.v[3]));
    });
    ++m_drawn;
  }

  /// From 53 of the bits.
  KOKKOS_FUNCTION static double unit(std::uint64_t upper, std::uint64_t lower) {
    return static_cast<double>((upper << 21 | lower >> 11) + 1) * 0x1p-53;
  }

  Place m_place;
  const Geometry& m_geometry;
  Seed m_seed;
  std::uint32_t m_index;
  detail::RandomUse m_use;
  std::uint32_t m_drawn = 0;
};

}  // namespace quarkos

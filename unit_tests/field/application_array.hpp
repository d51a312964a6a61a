#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <quarkos/field/host_array.hpp>

#include "support/fields.hpp"

namespace quarkos::test {

enum class Order { milc, qdp, lexicographic, site_structs };
inline constexpr std::array every_order{Order::milc, Order::qdp, Order::lexicographic,
                                        Order::site_structs};

/// Matrices as an application lays them out, numbered by walking through the sites and not by the
/// library's maps. All numbers start as NaN.
template <class Kind, class Real>
class ApplicationArray {
 public:
  ApplicationArray(const Lattice& lattice, Order order, const Coords& border = {},
                   bool pinned = false)
      : m_lattice(lattice),
        m_order(order),
        m_border(border),
        m_numbers(site_of(lattice.local_extents() + border + border), 1),
        m_gap(order == Order::site_structs ? 3 : 0) {
    number_sites();
    m_size = m_numbers.values.size() * (components * 18 + m_gap);
    if (pinned) {
      m_pinned = Kokkos::View<Real*, PinnedSpace>("pinned array", m_size);
    } else {
      m_pageable = Kokkos::View<Real*, Kokkos::HostSpace>("array", m_size);
    }
    for (std::size_t i = 0; i < m_size; ++i) data()[i] = std::numeric_limits<Real>::quiet_NaN();
  }

  HostArray<Kind, Real> described() const {
    const ArrayOptions options{
        .order = m_order == Order::lexicographic ? SiteOrder::lexicographic : SiteOrder::even_odd,
        .site_stride = m_gap == 0 ? 0 : (components * 18 + m_gap) * sizeof(Real),
        .border = m_border,
        .pinned = m_pinned.size() > 0};
    if constexpr (Kind::directed) {
      if (m_order == Order::qdp) {
        return {std::array{at(0, 0), at(0, 1), at(0, 2), at(0, 3)}, m_lattice, options};
      }
    }
    return {at(0, 0), m_lattice, options};
  }

  plain::Matrix get(const Coords& x, int component) const {
    const Real* reals = at(m_numbers(site_of(x + m_border)), component);
    plain::Matrix value;
    for (int i = 0; i < 9; ++i) value.entries[i] = {reals[2 * i], reals[2 * i + 1]};
    return value;
  }

  /// Sets the sites out to `border`.
  void fill(const plain::Links& values, const Coords& border = {}) {
    for_each_value(described(), border, [&](const Coords& x, const plain::Site& global, int c) {
      Real* reals = at(m_numbers(site_of(x + m_border)), c);
      for (const plain::Number& entry : values(global, c).entries) {
        *reals++ = static_cast<Real>(entry.real());
        *reals++ = static_cast<Real>(entry.imag());
      }
    });
  }

  /// The sites' worth of numbers that are no longer NaN, gaps included.
  double sites_written() const {
    double written = 0;
    for (std::size_t i = 0; i < m_size; ++i) written += std::isnan(data()[i]) ? 0 : 1;
    return written / (components * 18);
  }

 private:
  static constexpr int components = Kind::directed ? 4 : 1;

  void number_sites() {
    std::size_t next = 0;
    const int first_sum = (m_lattice.geometry().origin + m_border).sum();
    for (const int odd : {0, 1}) {
      for (const plain::Site& x : plain::all_sites(m_numbers.extents)) {
        const int pass = m_order == Order::lexicographic ? 0 : (coords_of(x).sum() + first_sum) % 2;
        if (pass == odd) m_numbers(x) = next++;
      }
    }
  }

  Real* data() const { return m_pinned.size() > 0 ? m_pinned.data() : m_pageable.data(); }

  Real* at(std::size_t site, int component) const {
    // The directions lie in falling order, so that nothing can take them for one array.
    if (m_order == Order::qdp) {
      return data() + ((components - 1 - component) * m_numbers.values.size() + site) * 18;
    }
    return data() + site * (components * 18 + m_gap) + m_gap + component * 18;
  }

  Lattice m_lattice;
  Order m_order;
  Coords m_border;
  plain::Array<std::size_t> m_numbers;
  std::size_t m_gap;
  std::size_t m_size = 0;
  Kokkos::View<Real*, PinnedSpace> m_pinned;
  Kokkos::View<Real*, Kokkos::HostSpace> m_pageable;
};

}  // namespace quarkos::test

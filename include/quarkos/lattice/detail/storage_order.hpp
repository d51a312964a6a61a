#pragma once

/// \file
/// A sweep over all packs in the order in which fields store them, with those beyond its box
/// masked. That is the quickest for a light kernel that reads no neighbours.

#include <quarkos/lattice/detail/fold.hpp>
#include <quarkos/lattice/detail/traversal.hpp>

namespace quarkos::detail {

class StorageOrder {
 public:
  StorageOrder(const Lattice& lattice, const Fold& fold, const Sweep& sweep);

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return m_size; }

  /// Of the pack that has a `number` among those of its parity.
  KOKKOS_FORCEINLINE_FUNCTION Coords position(int parity, int number) const {
    Coords x;
    QUARKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) x[axis] = m_extents[axis].pop_digit(number);
    x[3] = number;
    x[0] = 2 * x[0] + ((x[1] + x[2] + x[3] + parity + m_origin_parity) & 1);
    return x;
  }

 protected:
  QUARKOS_RARE_FUNCTION LaneMask lanes_at(int parity, int number) const {
    return m_frame.lanes_in(m_box, position(parity, number));
  }

  PackFrame m_frame;
  Box m_box;
  Divisor m_extents[3];  // of one parity's positions
  int m_origin_parity;
  int m_first_parity;
  int m_of_a_parity;
  int m_size;
  bool m_all_full;
};

/// A local pack that knows where fields without a border store it. A kernel that asks for nothing
/// else never has its position computed.
template <class Real>
struct NumberedPack : SitePack<Real> {
  int parity;
  int number;
  const StorageOrder* order;
};

template <class Real>
struct InStorageOrder : StorageOrder {
  using Place = NumberedPack<Real>;
  using StorageOrder::StorageOrder;

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int first, int end, const Visit& visit) const {
    for (int parity = m_first_parity; end > 0; ++parity) {
      const int last = end < m_of_a_parity ? end : m_of_a_parity;
      for (int n = larger(first, 0); n < last; ++n) {
        const LaneMask active = m_all_full ? Place::all_lanes : lanes_at(parity, n);
        if (active != 0) visit(Place{{m_frame, position(parity, n), active}, parity, n, this});
      }
      first -= m_of_a_parity;
      end -= m_of_a_parity;
    }
  }
};

}  // namespace quarkos::detail

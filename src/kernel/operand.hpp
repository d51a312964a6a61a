#pragma once

/// \file
/// Operands for the products of heavy kernels, which may be wanted as adjoints.
///
/// A GPU thread loads an operand into registers and swaps them for the adjoint, which lets one loop
/// serve both cases. A host has no registers to keep a matrix of packs in, so it multiplies it
/// where it lies in the field, and branches to the product that reads it as an adjoint.

#include <quarkos/field/accessor.hpp>

namespace quarkos::detail {

template <bool Value>
struct Known {
  KOKKOS_FORCEINLINE_FUNCTION constexpr operator bool() const { return Value; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr Known<!Value> operator!() const { return {}; }
};

/// Calls `body(flag)`, with a flag that is known at compile time if the site is a pack.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void branch(const Coords& /*x*/, bool flag, const Body& body) {
  body(flag);
}
template <class Real, class Body>
KOKKOS_FORCEINLINE_FUNCTION void branch(const SitePack<Real>& /*x*/, bool flag, const Body& body) {
  if (flag) {
    body(Known<true>{});
  } else {
    body(Known<false>{});
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void adjoin_if(bool wanted, ColorMatrix<T>& a) {
  if (wanted) a = evaluate(adjoint(a));
}

/// The packs of a field, or a copy if they need decoding or their lanes are not aligned.
template <class Value, bool Adjoined>
class WhereItLies {
 public:
  using Number = typename Value::Number;
  static constexpr int rows = Adjoined ? Value::columns : Value::rows;
  static constexpr int columns = Adjoined ? Value::rows : Value::columns;
  static constexpr bool adjoined = Adjoined;

  /// The value is stored at x, and belongs to the site `home`.
  template <class Accessor, class Site, class Home>
  KOKKOS_FORCEINLINE_FUNCTION WhereItLies(const Accessor& field, const Site& x, int component,
                                          const Home& home) {
    if constexpr (decltype(field.codec)::plain) {
      m_value = reinterpret_cast<const Value*>(field.storage.find(x, component, &m_gathered[0].re));
    } else {
      decode(field, x, component, home);
    }
  }
  WhereItLies(const WhereItLies&) = delete;
  WhereItLies& operator=(const WhereItLies&) = delete;

  KOKKOS_FORCEINLINE_FUNCTION const Value& stored() const { return *m_value; }
  KOKKOS_FORCEINLINE_FUNCTION Complex<Number> operator()(int row, int column) const {
    return Adjoined ? conj(stored()(column, row)) : stored()(row, column);
  }

 private:
  template <class Accessor, class Site, class Home>
  QUARKOS_CALL_ON_HOST void decode(const Accessor& field, const Site& x, int component,
                                   const Home& home) {
    m_gathered = field.codec.decode(field.storage.load(x, component), home, component);
  }

  Value m_gathered;
  const Value* m_value = &m_gathered;
};

/// A matrix or vector of a field, or its adjoint.
template <class Accessor, std::convertible_to<Coords> Site, class Flag = Known<false>>
KOKKOS_FORCEINLINE_FUNCTION auto operand(const Accessor& field, const Site& x, int component,
                                         Flag adjoined = {}) {
  auto value = field(x, component);
  if constexpr (!std::is_same_v<Flag, Known<false>>) adjoin_if(adjoined, value);
  return value;
}
template <class Accessor, std::derived_from<SitePack<typename Accessor::Real>> Sites,
          bool Adjoined = false>
KOKKOS_FORCEINLINE_FUNCTION auto operand(const Accessor& field, const Sites& x, int component,
                                         Known<Adjoined> /*adjoined*/ = {}) {
  static_assert(Accessor::template holds_packs_of<typename Accessor::Real>);
  using Value = typename Accessor::template Values<typename Accessor::Real>;
  return WhereItLies<Value, Adjoined>(field, x, component, x);
}

// A field's own loads and stores prefetch on a guess. A kernel with a member `prefetches` uses
// operand() and the functions below instead.

/// A host asks for the operand that its next call has in place of this one. Ask once for each value
/// that no call has just read, and for few between two products.
template <class Accessor>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_next(const Accessor& /*field*/, const Coords& /*x*/,
                                               int /*component*/) {}
template <class Accessor, class Real>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_next(const Accessor& field, const LookingPack<Real>& x,
                                               int component) {
  field.storage.prefetch_next(x, component);
}

template <class Accessor, class Site>
KOKKOS_FORCEINLINE_FUNCTION auto load_without_prefetch(const Accessor& field, const Site& x,
                                                       int component) {
  return evaluate(operand(field, x, component));
}

template <class Accessor, class Site, class Value>
KOKKOS_FORCEINLINE_FUNCTION void store_without_prefetch(const Accessor& field, const Site& x,
                                                        int component, const Value& value) {
  static_assert(decltype(field.codec)::plain);
  if constexpr (!std::is_same_v<Site, Coords>) {
    if (x.active == x.all_lanes && x.stays_in_part())
      return write_local(field, x, component, value);
  }
  field.store(x, component, value);
}

}  // namespace quarkos::detail

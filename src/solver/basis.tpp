#include "solver/basis.hpp"

namespace quarkos::detail {

/// The slots of a block that share each load of a column, as far as registers allow.
template <class F>
inline constexpr int slots_at_once = F::kind_type::reals == 6 ? 3 : 1;

/// The index runs over the groups of `N` slots first, and then over the columns.
template <int N>
struct FindOverlaps {
  Slots slots;
  int first_column;
  int width;

  template <class X, class Vectors>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const X& x, int index, const Vectors& vectors,
                                              const Vectors& block) const {
    const int groups = divide_up(width, N);
    Kokkos::Array<Complex<typename X::Number>, N> sums{};
    for (int c = 0; c < slots.size; ++c) {
      const auto v = vectors(x, slots.first(first_column + index / groups) + c);
      QUARKOS_UNROLL
      for (int k = 0; k < N; ++k) {
        const int slot = index % groups * N + k;
        if (slot < width) sums[k] = sums[k] + inner(v, block(x, slots.first(slot) + c));
      }
    }
    return sums;
  }
};

/// The index runs over a slot's components first, and then over the groups of `N` slots. The table
/// has each group's N coefficients for each column in turn.
template <class Real, int N>
struct Expand {
  Slots slots;
  Span columns;
  int width;

  template <class X, class Vectors, class Out>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int index,
                                              const Table<Complex<Real>>& coefficients,
                                              const Vectors& vectors, const Out& block) const {
    using T = typename X::Number;
    const int group = index / slots.size;
    const int c = index % slots.size;
    const Complex<Real>* factor = &coefficients[group * (columns.end - columns.first) * N];
    decltype(vectors(x)) sums[N]{};
    for (int column = columns.first; column < columns.end; ++column, factor += N) {
      const auto v = vectors(x, slots.first(column) + c);
      QUARKOS_UNROLL
      for (int k = 0; k < N; ++k) {
        const Complex<T> by{T(factor[k].re), T(factor[k].im)};
        QUARKOS_UNROLL
        for (int i = 0; i < v.size; ++i) add_product(sums[k][i], by, v[i]);
      }
    }
    QUARKOS_UNROLL
    for (int k = 0; k < N; ++k) {
      if (group * N + k < width) block.store(x, slots.first(group * N + k) + c, sums[k]);
    }
  }
};

template <class F>
Loop product_loop(const char* name, const Slots& slots, int columns, int width) {
  return {name,
          {4.0 * F::kind_type::reals * slots.size * columns * width,
           record_bytes<F> * slots.size * (columns + width)}};
}

template <class F>
Dense Basis<F>::overlaps(Span columns, const F& block, int width) const {
  constexpr int n = slots_at_once<F>;
  constexpr int columns_at_once = 48;  // whose sums stay in a core's cache
  const int groups = divide_up(width, n);
  Dense result(columns.size(), width);
  for (int first = columns.first; first < columns.end; first += columns_at_once) {
    const int count = std::min(columns_at_once, columns.end - first);
    const auto sums =
        sum_each(exec, product_loop<F>("quarkos::modes::overlaps", slots, count, width),
                 all_indices(vectors.lattice(), count * groups, slots.parity), read(vectors),
                 read(block), FindOverlaps<n>{slots, first, width});
    for (int i = 0; i < count; ++i) {
      for (int slot = 0; slot < width; ++slot)
        result(first - columns.first + i, slot) = sums[i * groups + slot / n][slot % n];
    }
  }
  return result;
}

template <class F>
void Basis<F>::expand(const F& block, Span columns, const Dense& coefficients) const {
  using Real = typename F::real_type;
  constexpr int n = slots_at_once<F>;
  const int width = coefficients.columns;
  const int groups = divide_up(width, n);
  std::vector<Complex<Real>> table(groups * columns.size() * n);
  for (int slot = 0; slot < width; ++slot) {
    for (int i = 0; i < columns.size(); ++i) {
      table[(slot / n * columns.size() + i) * n + slot % n] = {
          static_cast<Real>(coefficients(i, slot).real()),
          static_cast<Real>(coefficients(i, slot).imag())};
    }
  }
  for_each_site(exec, product_loop<F>("quarkos::modes::expand", slots, columns.size(), width),
                all_indices(vectors.lattice(), groups * slots.size, slots.parity), read(table),
                read(vectors), write(block), Expand<Real, n>{slots, columns, width});
}

template struct Basis<unit::Vector>;
#if QUARKOS_ENABLE_WILSON
template struct Basis<unit::Field<kind::Spinors>>;
#endif

}  // namespace quarkos::detail

#pragma once

/// \file
/// Colour vectors and matrices, over numbers or SIMD packs.

#include <type_traits>

#include <quarkos/algebra/complex.hpp>

namespace quarkos {

/// A small complex matrix, stored by rows. `Tensor{}` is zero.
template <class T, int Rows, int Columns>
struct Tensor {
  using Number = T;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int size = Rows * Columns;
  static constexpr bool adjoined = false;

  Complex<T> entries[size];

  /// Products take any type that reads a `stored()` tensor as it is or `adjoined`.
  KOKKOS_FORCEINLINE_FUNCTION const Tensor& stored() const { return *this; }

  KOKKOS_FORCEINLINE_FUNCTION Complex<T>& operator[](int i) { return entries[i]; }
  KOKKOS_FORCEINLINE_FUNCTION const Complex<T>& operator[](int i) const { return entries[i]; }
  KOKKOS_FORCEINLINE_FUNCTION Complex<T>& operator()(int row, int column) {
    return entries[row * Columns + column];
  }
  KOKKOS_FORCEINLINE_FUNCTION const Complex<T>& operator()(int row, int column) const {
    return entries[row * Columns + column];
  }
};

template <class T>
using ColorMatrix = Tensor<T, 3, 3>;

template <class T>
using ColorVector = Tensor<T, 3, 1>;

namespace detail {

/// Reads a tensor as its adjoint, without copying it.
template <class Of>
struct Adjoint {
  using Number = typename Of::Number;
  static constexpr int rows = Of::columns;
  static constexpr int columns = Of::rows;
  static constexpr bool adjoined = !Of::adjoined;

  const Of& of;

  KOKKOS_FORCEINLINE_FUNCTION const auto& stored() const { return of.stored(); }
  KOKKOS_FORCEINLINE_FUNCTION Complex<Number> operator()(int row, int column) const {
    return conj(of(column, row));
  }
};

template <class A>
concept TensorLike = requires(const A& a) {
  typename A::Number;
  a(A::rows, A::columns);
};

template <class A>
using TensorOf = Tensor<typename A::Number, A::rows, A::columns>;

template <class A, class B>
using ProductOf = Tensor<typename A::Number, A::rows, B::columns>;

/// The tensor whose entries are `entry(row, column)`.
template <class Result, class Entry>
KOKKOS_FORCEINLINE_FUNCTION Result tabulate(const Entry& entry) {
  Result result;
  QUARKOS_UNROLL
  for (int i = 0; i < Result::size; ++i) {
    result[i] = entry(i / Result::columns, i % Result::columns);
  }
  return result;
}

/// The rows of a product that are summed together. The 32 registers of AVX-512 hold all of a
/// matrix. Other hosts and a GPU thread take one row.
template <class Out>
inline constexpr int rows_together =
    NativePack<typename Out::Number>&& QUARKOS_SIMD_BYTES == 64 && Out::size <= 9 ? Out::rows : 1;

/// block += the entries of a b from a row and a column on, with each factor as it is or as its
/// adjoint. Each entry is loaded once, and those of a not at all if it is `Held` in registers.
template <bool AdjoinA, bool AdjoinB, bool Held = false, class Block, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION void add_block_product(Block& block, int row, int column, const A& a,
                                                   const B& b) {
  constexpr int inner = AdjoinA ? A::rows : A::columns;
  static_assert(inner == (AdjoinB ? B::columns : B::rows));
  QUARKOS_UNROLL
  for (int k = 0; k < inner; ++k) {
    Complex<typename Block::Number> left[Block::rows];
    QUARKOS_UNROLL
    for (int i = 0; i < Block::rows; ++i) {
      left[i] = AdjoinA ? a(k, row + i) : a(row + i, k);
      if (!Held) left[i] = in_register(left[i]);
    }
    QUARKOS_UNROLL
    for (int j = 0; j < Block::columns; ++j) {
      const auto right = in_register(AdjoinB ? b(column + j, k) : b(k, column + j));
      QUARKOS_UNROLL
      for (int i = 0; i < Block::rows; ++i) {
        add_product<AdjoinA, AdjoinB>(block(i, j), left[i], right);
        block(i, j) = in_register(block(i, j));  // or GCC finishes one entry after the other
      }
    }
  }
}

/// Sets the entries of `out` that a Block at that row and column covers to those of a b, or adds
/// those to them.
template <class Block, bool Add, bool AdjoinA, bool AdjoinB, bool Held = false, class Out, class A,
          class B>
KOKKOS_FORCEINLINE_FUNCTION void multiply_block(Out& out, int row, int column, const A& a,
                                                int row_of_a, const B& b) {
  Block block{};
  QUARKOS_UNROLL
  for (int n = 0; Add && n < Block::size; ++n)
    block[n] = out(row + n / Block::columns, column + n % Block::columns);
  add_block_product<AdjoinA, AdjoinB, Held>(block, row_of_a, column, a, b);
  QUARKOS_UNROLL
  for (int n = 0; n < Block::size; ++n)
    out(row + n / Block::columns, column + n % Block::columns) = block[n];
}

/// out = a b, or out += a b.
template <bool Add, bool AdjoinA, bool AdjoinB, class Out, class A, class B>
QUARKOS_CALL_ON_HOST void multiply(Out& out, const A& a, const B& b) {
  using Rows = Tensor<typename Out::Number, rows_together<Out>, Out::columns>;
  QUARKOS_UNROLL
  for (int i = 0; i < Out::rows; i += Rows::rows)
    multiply_block<Rows, Add, AdjoinA, AdjoinB>(out, i, 0, a, i, b);
}

/// out += a b c, with those rows of a b that stay in registers.
template <bool AdjoinA, bool AdjoinB, bool AdjoinC, class Matrix>
QUARKOS_CALL_ON_HOST void multiply(Matrix& out, const Matrix& a, const Matrix& b, const Matrix& c) {
  constexpr int rows = rows_together<Matrix>;
  using Block = Tensor<typename Matrix::Number, rows, rows == 1 ? Matrix::columns : 1>;
  QUARKOS_UNROLL
  for (int i = 0; i < Matrix::rows; i += rows) {
    Tensor<typename Matrix::Number, rows, Matrix::columns> half{};
    add_block_product<AdjoinA, AdjoinB>(half, i, 0, a, b);
    QUARKOS_UNROLL
    for (int j = 0; j < Matrix::columns; j += Block::columns)
      multiply_block<Block, true, false, AdjoinC, /*Held=*/true>(out, i, j, half, 0, c);
  }
}

}  // namespace detail

/// The tensor that an expression such as `adjoint(u)` stands for.
template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> evaluate(const A& a) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return a(i, j); });
}

/// a†. For a named tensor this is a view of it, and for a temporary it is a value.
template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION detail::Adjoint<A> adjoint(const A& a) {
  return {a};
}
template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION auto adjoint(const A&& a) {
  return evaluate(detail::Adjoint<A>{a});
}

template <detail::TensorLike A, detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION detail::ProductOf<A, B> operator*(const A& a, const B& b) {
  detail::ProductOf<A, B> product;
  detail::multiply<false, A::adjoined, B::adjoined>(product, a.stored(), b.stored());
  return product;
}

/// sum += a b, where `sum` is neither operand.
template <detail::TensorLike A, detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION void add_product(detail::ProductOf<A, B>& sum, const A& a, const B& b) {
  detail::multiply<true, A::adjoined, B::adjoined>(sum, a.stored(), b.stored());
}

/// sum += a b c for matrices, where `sum` is no operand. It needs fewer registers than two
/// products.
template <detail::TensorLike A, detail::TensorLike B, detail::TensorLike C>
KOKKOS_FORCEINLINE_FUNCTION void add_product(detail::TensorOf<A>& sum, const A& a, const B& b,
                                             const C& c) {
  detail::multiply<A::adjoined, B::adjoined, C::adjoined>(sum, a.stored(), b.stored(), c.stored());
}

template <detail::TensorLike A, detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> operator+(const A& a, const B& b) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return a(i, j) + b(i, j); });
}

template <detail::TensorLike A, detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> operator-(const A& a, const B& b) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return a(i, j) - b(i, j); });
}

template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> operator-(const A& a) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return -a(i, j); });
}

template <detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<B>& operator+=(detail::TensorOf<B>& a, const B& b) {
  return a = a + b;
}

template <detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<B>& operator-=(detail::TensorOf<B>& a, const B& b) {
  return a = a - b;
}

template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> operator*(const typename A::Number& factor,
                                                          const A& a) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return factor * a(i, j); });
}

template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION detail::TensorOf<A> operator*(const Complex<typename A::Number>& factor,
                                                          const A& a) {
  return detail::tabulate<detail::TensorOf<A>>([&](int i, int j) { return factor * a(i, j); });
}

/// sum += factor a, where `sum` is not `a`.
template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION void add_scaled(detail::TensorOf<A>& sum,
                                            const typename A::Number& factor, const A& a) {
  QUARKOS_UNROLL
  for (int i = 0; i < A::rows * A::columns; ++i) {
    const auto& entry = a(i / A::columns, i % A::columns);
    sum[i] = {detail::fused(factor, entry.re, sum[i].re),
              detail::fused(factor, entry.im, sum[i].im)};
  }
}

/// Σ conj(a_ij) b_ij, which is a†b for vectors and tr(a†b) for matrices.
template <detail::TensorLike A, detail::TensorLike B>
KOKKOS_FORCEINLINE_FUNCTION Complex<typename A::Number> inner(const A& a, const B& b) {
  Complex<typename A::Number> sum{};
  QUARKOS_UNROLL
  for (int i = 0; i < A::rows * A::columns; ++i) {
    add_product(sum, conj(a(i / A::columns, i % A::columns)), b(i / A::columns, i % A::columns));
  }
  return sum;
}

/// Σ |a_ij|²
template <detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION typename A::Number norm2(const A& a) {
  return inner(a, a).re;
}

/// The same tensor in another precision.
template <class To, detail::TensorLike A>
KOKKOS_FORCEINLINE_FUNCTION auto convert(const A& a) {
  using Result = Tensor<decltype(convert<To>(a(0, 0).re)), A::rows, A::columns>;
  return detail::tabulate<Result>([&](int i, int j) { return convert<To>(a(i, j)); });
}

namespace detail {

// Argument-dependent lookup for two views searches only this namespace.
using quarkos::operator*;
using quarkos::operator+;
using quarkos::operator-;

template <class T, int Rows, int Columns>
KOKKOS_FORCEINLINE_FUNCTION auto get_lane(const Tensor<T, Rows, Columns>& a, int lane) {
  return tabulate<Tensor<LaneOf<T>, Rows, Columns>>(
      [&](int i, int j) { return get_lane(a(i, j), lane); });
}

template <class T, class From, int Rows, int Columns>
KOKKOS_FORCEINLINE_FUNCTION void set_lane(Tensor<T, Rows, Columns>& a, int lane,
                                          const Tensor<From, Rows, Columns>& value) {
  QUARKOS_UNROLL
  for (int i = 0; i < Rows * Columns; ++i) set_lane(a[i], lane, value[i]);
}

/// A real number, a complex one or a tensor like `Value`, but made of `Number`s.
template <class Value, class Number>
struct WithNumber {
  using type = Number;
};
template <class T, class Number>
struct WithNumber<Complex<T>, Number> {
  using type = Complex<Number>;
};
template <class T, int Rows, int Columns, class Number>
struct WithNumber<Tensor<T, Rows, Columns>, Number> {
  using type = Tensor<Number, Rows, Columns>;
};

/// Flops of a product of two colour matrices, and of adding a multiple of one to another.
inline constexpr double product_flops = 216;
inline constexpr double scaled_sum_flops = 36;

}  // namespace detail
}  // namespace quarkos

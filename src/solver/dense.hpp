#pragma once

/// \file
/// The small matrices of an eigensolver. Their bits are the same on every rank.

#include <complex>
#include <cstddef>
#include <optional>
#include <vector>

namespace quarkos::detail {

/// Column by column.
struct Dense {
  Dense(int rows, int columns)
      : rows(rows), columns(columns), entries(static_cast<std::size_t>(rows) * columns) {}

  std::complex<double>& operator()(int row, int column) { return entries[index(row, column)]; }
  const std::complex<double>& operator()(int row, int column) const {
    return entries[index(row, column)];
  }
  std::size_t index(int row, int column) const {
    return static_cast<std::size_t>(column) * rows + row;
  }

  /// The part of that size which starts at this row and column.
  Dense corner(int row, int column, int height, int width) const;
  void set_corner(int row, int column, const Dense& part);

  int rows;
  int columns;
  std::vector<std::complex<double>> entries;
};

/// The solutions of H z = λ S z with z† S z = 1. The matrix Z of all z is factored, so that vectors
/// can be multiplied by it in place: its row `order[i]` is row i of `lower` × `upper`.
struct RitzPairs {
  std::vector<double> values;
  std::vector<int> order;
  Dense lower;
  Dense upper;
  /// Of S with a unit diagonal. Orthonormality is right to about this many roundings.
  double condition;
};

/// From the upper triangles, if they are finite and S is positive.
std::optional<RitzPairs> ritz_pairs(const Dense& h, const Dense& s);

}  // namespace quarkos::detail

#include "solver/dense.hpp"

// Eigen would otherwise order its sums by the machine's caches and threads.
#define EIGEN_NO_CPUID
#define EIGEN_DONT_PARALLELIZE
#define EIGEN_NO_CUDA
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>

namespace quarkos::detail {
namespace {

using Matrix = Eigen::MatrixXcd;

Dense dense_of(const Matrix& matrix) {
  Dense dense(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  std::copy_n(matrix.data(), matrix.size(), dense.entries.begin());
  return dense;
}

/// The whole matrix, with its rows and columns scaled.
Matrix hermitian(const Dense& upper, const std::vector<double>& scales) {
  Matrix matrix(upper.rows, upper.rows);
  for (int j = 0; j < upper.rows; ++j) {
    for (int i = 0; i <= j; ++i) {
      matrix(i, j) = scales[i] * scales[j] * (i == j ? upper(i, j).real() : upper(i, j));
      matrix(j, i) = std::conj(matrix(i, j));
    }
  }
  return matrix;
}

}  // namespace

Dense Dense::corner(int row, int column, int height, int width) const {
  Dense part(height, width);
  for (int j = 0; j < width; ++j) std::copy_n(&(*this)(row, column + j), height, &part(0, j));
  return part;
}

void Dense::set_corner(int row, int column, const Dense& part) {
  for (int j = 0; j < part.columns; ++j)
    std::copy_n(&part(0, j), part.rows, &(*this)(row, column + j));
}

std::optional<RitzPairs> ritz_pairs(const Dense& h, const Dense& s) {
  const int size = h.rows;
  std::vector<double> scales(size);
  for (int i = 0; i < size; ++i) scales[i] = 1 / std::sqrt(s(i, i).real());

  // With S = L L†, the z are L⁻† times the eigenvectors of L⁻¹ H L⁻†.
  const Eigen::LLT<Matrix> cholesky(hermitian(s, scales));
  Matrix reduced = hermitian(h, scales);
  cholesky.matrixL().solveInPlace(reduced);
  reduced.adjointInPlace();
  cholesky.matrixL().solveInPlace(reduced);
  if (cholesky.info() != Eigen::Success || !reduced.allFinite()) return std::nullopt;
  const Eigen::SelfAdjointEigenSolver<Matrix> spectrum(reduced);
  Matrix z = spectrum.eigenvectors();
  cholesky.matrixU().solveInPlace(z);
  for (int i = 0; i < size; ++i) z.row(i) *= scales[i];

  const Eigen::PartialPivLU<Matrix> factors(z);
  std::vector<int> order(size);
  for (int row = 0; row < size; ++row) order[factors.permutationP().indices()[row]] = row;
  const double* values = spectrum.eigenvalues().data();
  return RitzPairs{{values, values + size},
                   order,
                   dense_of(factors.matrixLU().triangularView<Eigen::UnitLower>()),
                   dense_of(factors.matrixLU().triangularView<Eigen::Upper>()),
                   1 / cholesky.rcond()};
}

}  // namespace quarkos::detail

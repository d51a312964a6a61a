#pragma once

#include <algorithm>

#include <quarkos/solver/control.hpp>

#include "solver/basis.hpp"
#include "solver/lanczos.hpp"
#include "solver/problem.hpp"

namespace quarkos::detail {

/// Vectors in double, and the approximate eigenpairs of an operator in their span. They go through
/// the operator in blocks, and are combined in place. They may lie in several fields, so that some
/// can be added or dropped with no copy. All calls are collective.
template <class F>
class Subspace {
  using Exec = typename F::execution_space;

 public:
  Subspace(const char* call, const Exec& exec, const Operator<F>& matrix, const Packing& packing,
           const F& vectors)
      : m_call(call),
        m_matrix(matrix),
        m_packing(packing),
        m_parts{{exec, vectors, packing.slots()}},
        m_block(make_collectively<F>(exec, vectors.lattice(), block_shape())),
        m_image(make_collectively<F>(exec, vectors.lattice(), block_shape())),
        m_spare(spare_for(matrix)) {
    // So many iterations leave the top 5% short with a chance below 1e-7, whatever the spectrum.
    constexpr int iterations = 60;
    const auto one = [&] {
      return make_collectively<F>(exec, vectors.lattice(), packing.shape(1));
    };
    const auto apply = [&](const F& out, const F& in) { matrix.apply(out, in, m_spare); };
    m_ends = spectrum_ends(exec, apply, iterations, one(), one(), one());
    m_pairs.operator_norm = 1.05 * m_ends.largest;
  }

  const Lattice& lattice() const { return m_block.lattice(); }
  const Slots& slots() const { return m_packing.slots(); }
  int size() const {
    int components = 0;
    for (const Basis<F>& part : m_parts) components += part.vectors.components();
    return components / slots().size;
  }
  const Eigenvalues& pairs() const { return m_pairs; }
  const SpectrumEnds& ends() const { return m_ends; }

  FieldOptions block_shape() const { return m_packing.shape(block_width()); }
  std::vector<Span> blocks() const {
    std::vector<Span> spans;
    for (int first = 0; first < size(); first += block_width())
      spans.push_back({first, std::min(first + block_width(), size())});
    return spans;
  }

  /// What an operator needs beside a block's fields.
  template <class G>
  typename G::memory_type spare_for(const Operator<G>& matrix) const {
    typename G::memory_type spare;
    if (matrix.built_in) field_in<G>(spare, exec(), lattice(), block_shape());
    return spare;
  }

  /// The pairs are then out of date.
  void append(const F& vectors) { m_parts.push_back({exec(), vectors, slots()}); }

  /// These vectors become a times themselves plus b times the slots of `block` from `slot` on.
  template <class G>
  void scatter(double a, Span vectors, double b, const G& block, int slot = 0) const {
    for_each_part(vectors, [&](const Basis<F>& part, Span own, int before) {
      combine(exec(), slots(), a, part.vectors, own.first, b, block, slot + before, own.size());
    });
  }

  /// Replaces the vectors by their Ritz vectors, and finds the pairs' numbers. Gives whether the
  /// vectors were far enough from dependent to be orthonormal now.
  bool rayleigh_ritz() {
    Dense h(size(), size());
    Dense s(size(), size());
    for (const Span block : blocks()) {
      apply_to(block);
      for_each_part({0, block.end}, [&](const Basis<F>& part, Span own, int before) {
        s.set_corner(before, block.first, part.overlaps(own, m_block, block.size()));
        h.set_corner(before, block.first, part.overlaps(own, m_image, block.size()));
      });
    }
    const std::optional<RitzPairs> ritz = ritz_pairs(h, s);
    if (!ritz) {
      throw NotConverged(concatenate(m_call,
                                     ": the vectors are not finite or not independent; "
                                     "check that the operator is finite and Hermitian"),
                         NotConverged::Cause::not_finite, {});
    }
    rotate(*ritz);
    m_pairs.eigenvalues = ritz->values;
    for (double& value : m_pairs.eigenvalues) {
      if (-32 * DBL_EPSILON * m_pairs.operator_norm < value && value < 0) value = 0;
    }
    m_pairs.residuals.clear();
    for (const Span block : blocks()) {
      const std::vector<double> lengths = norms(exec(), slots(), residuals_of(block));
      m_pairs.residuals.insert(m_pairs.residuals.end(), lengths.begin(),
                               lengths.begin() + block.size());
    }
    constexpr double well_conditioned = 100;
    return ritz->condition < well_conditioned;
  }

  /// A v − λ v, until the next call.
  const F& residuals_of(Span block) const {
    apply_to(block);
    for (int slot = 0; slot < block.size(); ++slot) {
      combine(exec(), slots(), 1, m_image, slot, -m_pairs.eigenvalues[block.first + slot], m_block,
              slot);
    }
    return m_image;
  }

 private:
  const Exec& exec() const { return m_parts[0].exec; }
  int block_width() const { return m_packing.is_one_source() ? 1 : EigenOptions::block; }

  /// Calls `visit(part, its own numbers for them, how many lie in earlier parts)`.
  template <class Visit>
  void for_each_part(Span vectors, const Visit& visit) const {
    int start = 0;
    for (const Basis<F>& part : m_parts) {
      const int count = part.vectors.components() / slots().size;
      const Span own{std::max(vectors.first - start, 0), std::min(vectors.end - start, count)};
      if (own.size() > 0) visit(part, own, start + own.first - vectors.first);
      start += count;
    }
  }

  void gather(const F& block, Span vectors) const {
    for_each_part(vectors, [&](const Basis<F>& part, Span own, int before) {
      combine(exec(), slots(), 0, block, before, 1, part.vectors, own.first, own.size());
    });
  }

  void apply_to(Span block) const {
    gather(m_block, block);
    m_matrix.apply(m_image, m_block, m_spare);
  }

  /// V ← V Z. A block of a triangular factor's product needs only columns that are still whole.
  void rotate(const RitzPairs& ritz) const {
    permute(ritz.order);
    std::vector<Span> spans = blocks();
    for (const Span block : spans) multiply(block, {block.first, size()}, ritz.lower);
    std::ranges::reverse(spans);
    for (const Span block : spans) multiply(block, {0, block.end}, ritz.upper);
  }

  void multiply(Span block, Span columns, const Dense& factor) const {
    for_each_part(columns, [&](const Basis<F>& part, Span own, int before) {
      part.expand(before == 0 ? m_block : m_image, own,
                  factor.corner(columns.first + before, block.first, own.size(), block.size()));
      if (before > 0) combine(exec(), 1, m_block, 1, m_image);
    });
    scatter(0, block, 1, m_block);
  }

  /// Vector i becomes vector `order[i]`, a cycle at a time.
  void permute(std::vector<int> order) const {
    for (int start = 0; start < size(); ++start) {
      if (order[start] == start) continue;
      gather(m_block, {start, start + 1});
      int i = start;
      for (; order[i] != start; i = std::exchange(order[i], i)) {
        gather(m_image, {order[i], order[i] + 1});
        scatter(0, {i, i + 1}, 1, m_image);
      }
      scatter(0, {i, i + 1}, 1, m_block);
      order[i] = i;
    }
  }

  const char* m_call;
  const Operator<F>& m_matrix;
  Packing m_packing;
  std::vector<Basis<F>> m_parts;
  F m_block;
  F m_image;
  typename F::memory_type m_spare;
  SpectrumEnds m_ends{};
  Eigenvalues m_pairs;
};

}  // namespace quarkos::detail

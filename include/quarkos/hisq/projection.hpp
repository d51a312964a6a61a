#pragma once

#include <cstdint>

#include <quarkos/field/field.hpp>

namespace quarkos {

struct ProjectionOptions {
  /// δ. Where V†V has an eigenvalue below it, the force is that of V (V†V + δ)^(−1/2). W itself is
  /// never changed. 0 turns the filter off.
  double filter = 5e-5;
  /// A link goes to a singular value decomposition if |det V|² is below this, taken relative to
  /// (tr V†V / 3)³ where that is above 1.
  double svd_threshold = 1e-8;
};

/// Counts over all ranks.
struct ProjectionReport {
  std::int64_t svd_links = 0;       ///< below `svd_threshold`
  std::int64_t filtered_links = 0;  ///< in a force
};

/// A plan for W = V (V†V)^(−1/2), the nearest matrix in U(3), and for its derivative. Calls are
/// collective, and throw on all ranks if a link is singular or not finite. `Real` is double or
/// float.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Projection {
  static_assert(DoubleOrFloat<Real>, "quarkos: this plan computes in double or float");

 public:
  using Links = LinkField<Real, Space>;

  Projection(const ExecutionSpace<Space>& exec, const Lattice& lattice,
             const ProjectionOptions& options = {});

  /// `w` may be `v`.
  ProjectionReport project(const Links& w, const Links& v);

  /// Turns an outer-product field for W, as Smearing defines them, into the one for V.
  ProjectionReport pull_back_force(const Links& force, const Links& v);

 private:
  ProjectionReport collect(const char* call);

  ExecutionSpace<Space> m_exec;
  Lattice m_lattice;
  ProjectionOptions m_options;
  detail::Buffer<std::int64_t, typename Links::memory_space> m_counters;
};

}  // namespace quarkos

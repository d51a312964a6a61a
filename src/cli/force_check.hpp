#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include <quarkos/hisq/hisq.hpp>

namespace quarkos::cli {

template <class Real>
std::vector<double> distinct_naik_epsilons(const std::vector<ForceTerm<Real>>& terms) {
  std::set<double> epsilons;
  for (const auto& term : terms) epsilons.insert(term.naik_epsilon);
  return {epsilons.begin(), epsilons.end()};
}

/// dΦ(e^{hA} U)/dh at h = 0, along a random traceless anti-Hermitian A, in two ways.
struct ForceCheck {
  double from_force;         ///< Σ tr(A P)
  double finite_difference;  ///< of Φ through the smearing and the Dirac operator, in double
  /// Their difference, over |Σ tr(A P)| or over its root mean square for random A if that is more.
  double mismatch;
};

/// `force` is the unfiltered P. `Real` is double or float.
template <class Real>
ForceCheck check_force(const Kokkos::DefaultExecutionSpace& exec, const LinkField<Real>& links,
                       const std::vector<ForceTerm<Real>>& terms, const MomentumField<Real>& force,
                       std::uint64_t seed);

}  // namespace quarkos::cli

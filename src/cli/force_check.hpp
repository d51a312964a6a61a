#pragma once

#include <set>
#include <type_traits>
#include <vector>

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/kernel/random.hpp>

#include "exec.hpp"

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

template <class Real>
inline constexpr double mismatch_bound = std::is_same_v<Real, double> ? 1e-7 : 1e-4;

/// `force` is the unfiltered P, in whichever precision it was computed.
ForceCheck check_force(const Exec& exec, const LinkField<double>& links,
                       const std::vector<ForceTerm<double>>& terms,
                       const MomentumField<double>& force, Seed seed);

}  // namespace quarkos::cli

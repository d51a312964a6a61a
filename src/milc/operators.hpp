#pragma once

/// \file
/// The Dirac operators of MILC's fat and long links, in each precision that a solver asks for.

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include <quarkos/kernel/reduce.hpp>
#include <quarkos/solver/staggered.hpp>

#include "smearer.hpp"

namespace quarkos::milc {

struct AnnouncedLinks {
  int precision = 0;
  const void* fat = nullptr;
  const void* lng = nullptr;
  std::array<std::uint64_t, 2> fingerprints = {};
  std::int64_t version = 0;
};

template <class Format>
struct Operator {
  std::optional<StaggeredDslash<Format>> plan;
  std::int64_t version = 0;

  template <class Links>
  void set(const Links& fat, const Links& lng, std::int64_t their_version) {
    if (std::exchange(version, their_version) == their_version) return;
    if (plan) return plan->set_links(fat, lng);
    plan.emplace(session().exec, fat, lng);
  }
};

/// Starts a call to a solver or to the operator. It reads the links to learn if they have changed,
/// as MILC rephases them in place and does not say so.
inline void announce_links(int precision, const void* fat, const void* lng) {
  auto& last = session().kept<AnnouncedLinks>();
  const std::array fingerprints{fingerprint_of_links({"fat", precision, fat}),
                                fingerprint_of_links({"lng", precision, lng})};
  int changed = precision != last.precision || fingerprints != last.fingerprints ? 1 : 0;
  // Copying the links is collective, so all ranks must decide alike.
  MPI_Allreduce(MPI_IN_PLACE, &changed, 1, MPI_INT, MPI_MAX, session().comm());
  last = {precision, fat, lng, fingerprints, last.version + changed};
}

/// The operator in `Format` of the links last announced, which stays where it is. If they are new
/// to it, one copy of them serves it and that in `Real`. `Format` is double, float or Half.
template <class Real, class Format = Real>
StaggeredDslash<Format>& dslash() {
  const auto& links = session().kept<AnnouncedLinks>();
  auto& wanted = session().kept<Operator<Format>>();
  if (wanted.version == links.version) return *wanted.plan;

  // The smearing's fields are free between its calls.
  const auto& spare = session().kept<Smearer<Real>>();
  load(spare.v, {"fat", links.precision, links.fat});
  load(spare.w, {"lng", links.precision, links.lng});
  require(norm2(session().exec, spare.v) != 0,
          "the fat links are all zero, as MILC of 2025 leaves them for a Naik epsilon other than 0:"
          " build it with KSCGSTORE=\"-DDBLSTORE_FN -DFEWSUMS\", or update it");
  session().kept<Operator<Real>>().set(spare.v, spare.w, links.version);
  wanted.set(spare.v, spare.w, links.version);
  return *wanted.plan;
}

/// With the links last announced.
template <class Real, class Sloppy>
StaggeredSolver<Real, Sloppy>& solver() {
  auto& sloppy = dslash<Real, Sloppy>();
  return session().kept<StaggeredSolver<Real, Sloppy>>(0, dslash<Real>(), sloppy);
}

inline Parity parity_from(const QudaInvertArgs_t& args) {
  const int parity = args.evenodd;
  require(parity == QUDA_EVEN_PARITY || parity == QUDA_ODD_PARITY, "evenodd is ", parity,
          " but must be QUDA_EVEN_PARITY or QUDA_ODD_PARITY");
  return parity == QUDA_EVEN_PARITY ? Parity::even : Parity::odd;
}

}  // namespace quarkos::milc

#pragma once

/// \file
/// The Dirac operators of MILC's fat and long links, in each precision that a solver asks for.

#include <array>
#include <cstdint>
#include <optional>

#include <quarkos/dirac/staggered.hpp>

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

/// The operator of the links last announced, which stays where it is. It copies them if it has not
/// since they changed. `Format` is double, float or Half.
template <class Format>
StaggeredDslash<Format>& dslash() {
  const auto& links = session().kept<AnnouncedLinks>();
  auto& [plan, version] = session().kept<Operator<Format>>();
  if (version == links.version) return *plan;

  // The smearing's fields are free between its calls.
  using Real = typename LinkField<Format>::real_type;
  const auto& spare = session().kept<Smearer<Real>>();
  load(spare.v, {"fat", links.precision, links.fat});
  load(spare.w, {"lng", links.precision, links.lng});
  if (plan) {
    plan->set_links(spare.v, spare.w);
  } else {
    plan.emplace(session().exec, spare.v, spare.w);
  }
  version = links.version;
  return *plan;
}

}  // namespace quarkos::milc

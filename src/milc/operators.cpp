#include "operators.hpp"

#include <array>
#include <cstdint>
#include <optional>

#include "links.hpp"
#include "vectors.hpp"

namespace quarkos::milc {
namespace {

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

}  // namespace

void announce_links(int precision, const void* fat, const void* lng) {
  auto& last = session().kept<AnnouncedLinks>();
  const std::array fingerprints{fingerprint_of_links({"fat", precision, fat}),
                                fingerprint_of_links({"lng", precision, lng})};
  int changed = precision != last.precision || fingerprints != last.fingerprints ? 1 : 0;
  // Copying the links is collective, so all ranks must decide alike.
  MPI_Allreduce(MPI_IN_PLACE, &changed, 1, MPI_INT, MPI_MAX, session().comm());
  last = {precision, fat, lng, fingerprints, last.version + changed};
}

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

template StaggeredDslash<double>& dslash();
template StaggeredDslash<float>& dslash();
template StaggeredDslash<Half>& dslash();

Parity parity_from(const QudaInvertArgs_t& args) {
  const int parity = args.evenodd;
  require(parity == QUDA_EVEN_PARITY || parity == QUDA_ODD_PARITY, "evenodd is ", parity,
          " but must be QUDA_EVEN_PARITY or QUDA_ODD_PARITY");
  return parity == QUDA_EVEN_PARITY ? Parity::even : Parity::odd;
}

}  // namespace quarkos::milc

using namespace quarkos;
using namespace quarkos::milc;

void qudaDslash(int precision, int working_precision, QudaInvertArgs_t args, const void* fat,
                const void* lng, void* in, void* out, int* iterations) {
  serve(__func__, working_precision, [&](auto real) {
    using Real = decltype(real);
    announce_links(precision, fat, lng);
    const Parity parity = parity_from(args);
    const auto source = spare_vector<Real>(opposite(parity), source_vector);
    const auto result = spare_vector<Real>(parity, first_solution);
    load(source, {"in", precision, in});
    dslash<Real>().apply(result, source);
    store({"out", precision, out}, result);
    *not_null(iterations, "iterations") = 0;
  });
}

#include "gauge_links.hpp"

#include <optional>

namespace quarkos::milc {
namespace {

template <class Real>
struct GaugeFields {
  std::optional<LinkField<Real>> bare, phased;
};

}  // namespace

template <class Real>
const LinkField<Real>& gauge_field(bool phased) {
  auto& fields = session().kept<GaugeFields<Real>>();
  auto& field = phased ? fields.phased : fields.bare;
  if (!field) {
    FieldOptions options;
    if (phased) options.conventions = {true, TimeBoundary::antiperiodic};
    field.emplace(session().exec, session().lattice, options);
  }
  return *field;
}

template <class Real>
LinkField<Real> load_links(const Array& links, bool phased) {
  const auto& field = gauge_field<Real>(phased);
  load(field, links);
  return field;
}

#define INSTANTIATE(Real)                            \
  template const LinkField<Real>& gauge_field(bool); \
  template LinkField<Real> load_links(const Array&, bool);
INSTANTIATE(double)
INSTANTIATE(float)

}  // namespace quarkos::milc

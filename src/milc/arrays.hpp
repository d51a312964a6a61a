#pragma once

/// \file
/// Between MILC's arrays and the library's fields.

#include <cstddef>
#include <cstdint>

#include "session.hpp"

namespace quarkos::milc {

/// One of the caller's arrays, which is only read.
struct Input {
  const char* name;
  int precision;
  const void* data;
  std::size_t site_stride = 0;
};

/// One that can also be written.
struct Array {
  const char* name;
  int precision;
  void* data;
  std::size_t site_stride = 0;

  operator Input() const { return {name, precision, data, site_stride}; }
};

/// Both queue a copy of the sites that the field holds. Compiled for links, vectors and momenta.
template <class Kind, class Real>
void load(const Field<Kind, Real>& field, const Input& array);
template <class Kind, class Real>
void store(const Array& array, const Field<Kind, Real>& field);

std::uint64_t fingerprint_of_links(const Input& links);

/// The links or the momenta of MILC's sites.
template <class Kind, class Real>
Array member_of(const QudaMILCSiteArg_t* sites) {
  not_null(sites, "the site argument");
  constexpr bool links = std::is_same_v<Kind, kind::Links>;
  constexpr int precision = std::is_same_v<Real, float> ? 1 : 2;
  const char* name = links ? "the links" : "the momenta";
  if (sites->site == nullptr) return {name, precision, links ? sites->link : sites->mom};
  const std::size_t offset = links ? sites->link_offset : sites->mom_offset;
  require(offset % sizeof(Real) == 0 && offset <= sites->size &&
              4 * Kind::reals * sizeof(Real) <= sites->size - offset,
          name, " at offset ", offset, " are not aligned, or do not fit in a site of ", sites->size,
          " bytes");
  return {name, precision, static_cast<char*>(sites->site) + offset, sites->size};
}

template <class Kind, class Real>
void store(QudaMILCSiteArg_t* sites, const Field<Kind, Real>& field) {
  store(member_of<Kind, Real>(sites), field);
}

// All calls share the fields below, whose values last for one call.

template <class Real>
VectorField<Real> spare_vector(Parity parity, int number) {
  return session().kept<VectorField<Real>>(3 * number + static_cast<int>(parity),
                                           FieldOptions{.parity = parity});
}

/// The field for links with the staggered phases and the antiperiodic boundary, or without.
template <class Real>
LinkField<Real> gauge_field(bool phased) {
  FieldOptions options;
  if (phased) options.conventions = {true, TimeBoundary::antiperiodic};
  return session().kept<LinkField<Real>>(phased ? 1 : 0, options);
}

template <class Real>
LinkField<Real> load_links(const QudaMILCSiteArg_t* sites, int phased) {
  auto field = gauge_field<Real>(phased != 0);
  load(field, member_of<kind::Links, Real>(sites));
  return field;
}

template <class Real>
MomentumField<Real> load_momenta(const QudaMILCSiteArg_t* sites) {
  const auto& field = session().kept<MomentumField<Real>>();
  load(field, member_of<kind::Momenta, Real>(sites));
  return field;
}

}  // namespace quarkos::milc

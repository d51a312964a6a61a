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

Array links_in(int precision, const QudaMILCSiteArg_t* sites);
Array momenta_in(int precision, const QudaMILCSiteArg_t* sites);

/// Both queue a copy of the sites that the field holds. Compiled for links, vectors and momenta.
template <class Kind, class Real>
void load(const Field<Kind, Real>& field, const Input& array);
template <class Kind, class Real>
void store(const Array& array, const Field<Kind, Real>& field);

/// The session's field for momenta, loaded from the sites.
template <class Real>
MomentumField<Real> load_momenta(const Array& momenta) {
  const auto& field = session().kept<MomentumField<Real>>();
  load(field, momenta);
  return field;
}

std::uint64_t fingerprint_of_links(const Input& links);

}  // namespace quarkos::milc

#pragma once

/// \file
/// Between MILC's arrays and the library's fields.

#include <cstddef>

#include "session.hpp"

namespace quarkos::milc {

/// One of the caller's arrays. `Void` is void or const void.
template <class Void>
struct Array {
  const char* name;
  int precision;
  Void* data;
  std::size_t site_stride = 0;

  operator Array<const void>() const requires(!std::is_const_v<Void>) {
    return {name, precision, data, site_stride};
  }
};

Array<void> links_in(int precision, const QudaMILCSiteArg_t* sites);
Array<void> momenta_in(int precision, const QudaMILCSiteArg_t* sites);

/// Both queue a copy of the sites that the field holds. Compiled for links, vectors and momenta.
template <class Kind, class Real>
void load(const Field<Kind, Real>& field, const Array<const void>& array);
template <class Kind, class Real>
void store(const Array<void>& array, const Field<Kind, Real>& field);

}  // namespace quarkos::milc

#include "arrays.hpp"

#include <quarkos/field/fingerprint.hpp>

namespace quarkos::milc {
namespace {

/// The part of an array that holds the sites of `parity`.
template <class Kind, class Element, class Description>
HostArray<Kind, Element> described(const Description& array, Parity parity) {
  const Session& current = session();
  auto* first = static_cast<Element*>(not_null(array.data, array.name));
  // Only vectors come by parity, and those have no gaps.
  if (parity == Parity::odd) {
    first += current.lattice.geometry().sites().count(Parity::even) * Kind::reals;
  }
  return {first,
          current.lattice,
          {.site_stride = array.site_stride,
           .pinned = current.memory.holds(array.data),
           .parity = parity}};
}

}  // namespace

template <class Kind, class Real>
void load(const Field<Kind, Real>& field, const Input& array) {
  in_precision(array.precision, [&](auto stored) {
    session().transfer.load(field, described<Kind, const decltype(stored)>(array, field.parity()));
  });
}

template <class Kind, class Real>
void store(const Array& array, const Field<Kind, Real>& field) {
  in_precision(array.precision, [&](auto stored) {
    session().transfer.store(described<Kind, decltype(stored)>(array, field.parity()), field);
  });
}

std::uint64_t fingerprint_of_links(const Input& links) {
  return in_precision(links.precision, [&](auto stored) {
    return fingerprint(session().exec,
                       described<kind::Links, const decltype(stored)>(links, Parity::both));
  });
}

#define INSTANTIATE(Kind, Real)                               \
  template void load(const Field<Kind, Real>&, const Input&); \
  template void store(const Array&, const Field<Kind, Real>&);
INSTANTIATE(kind::Links, double)
INSTANTIATE(kind::Links, float)
INSTANTIATE(kind::Vectors, double)
INSTANTIATE(kind::Vectors, float)
INSTANTIATE(kind::Momenta, double)
INSTANTIATE(kind::Momenta, float)

}  // namespace quarkos::milc

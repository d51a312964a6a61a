#include "arrays.hpp"

#include <quarkos/field/fingerprint.hpp>

namespace quarkos::milc {
namespace {

Array member_of(const QudaMILCSiteArg_t& sites, Array plain, std::size_t offset,
                std::size_t reals) {
  if (sites.site == nullptr) return plain;
  const std::size_t real_bytes = plain.precision == 1 ? sizeof(float) : sizeof(double);
  require(
      offset % real_bytes == 0 && offset <= sites.size && reals * real_bytes <= sites.size - offset,
      plain.name, " at offset ", offset, " are not aligned, or do not fit in a site of ",
      sites.size, " bytes");
  return {plain.name, plain.precision, static_cast<char*>(sites.site) + offset, sites.size};
}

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

Array links_in(int precision, const QudaMILCSiteArg_t* sites) {
  not_null(sites, "the site argument");
  return member_of(*sites, {"the links", precision, sites->link}, sites->link_offset,
                   4 * kind::Links::reals);
}

Array momenta_in(int precision, const QudaMILCSiteArg_t* sites) {
  not_null(sites, "the site argument");
  return member_of(*sites, {"the momenta", precision, sites->mom}, sites->mom_offset,
                   4 * kind::Momenta::reals);
}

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
  std::uint64_t digest = 0;
  in_precision(links.precision, [&](auto stored) {
    digest = fingerprint(described<kind::Links, const decltype(stored)>(links, Parity::both));
  });
  return digest;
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

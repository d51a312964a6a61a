#include "arrays.hpp"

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

template <class Kind, class Stored, class Description>
HostArray<Kind, Stored> described(const Description& array) {
  const Session& current = session();
  return {static_cast<Stored*>(const_cast<void*>(not_null(array.data, array.name))),
          current.lattice,
          {.site_stride = array.site_stride, .pinned = current.memory.holds(array.data)}};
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
    session().transfer.load(field, described<Kind, decltype(stored)>(array));
  });
}

template <class Kind, class Real>
void store(const Array& array, const Field<Kind, Real>& field) {
  in_precision(array.precision, [&](auto stored) {
    session().transfer.store(described<Kind, decltype(stored)>(array), field);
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

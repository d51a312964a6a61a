// The argument checks that all field types share.

#include <algorithm>
#include <cmath>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/options.hpp>

namespace quarkos::detail {

void check(const LinkConventions& conventions) {
  require(std::isfinite(conventions.anisotropy) && conventions.anisotropy > 0,
          "LinkConventions: the anisotropy is ", conventions.anisotropy, " but must be positive");
  require(std::isfinite(conventions.scale) && conventions.scale != 0,
          "LinkConventions: the scale is ", conventions.scale, " but must be finite and not zero");
  require(conventions.hops == 1 || conventions.hops == 3, "LinkConventions: hops is ",
          conventions.hops, " but must be 1 or 3");
}

void require_lattice(const char* call, const Lattice& lattice, const FieldBase& field) {
  require(field.lattice() == lattice, call, ": a field lives on another Lattice (extents ",
          field.lattice().extents(), " beside ", lattice.extents(),
          "); make all fields from copies of one Lattice");
}

void require_sites(const char* call, const Lattice& lattice, const FieldBase& field,
                   Parity parity) {
  require_lattice(call, lattice, field);
  require(covers(field.parity(), parity), call, ": a field holds only the ", field.parity(),
          " sites, but the ", parity, " ones are needed");
}

void require_same_components(const char* call, const FieldBase& a, const FieldBase& b) {
  require_lattice(call, a.lattice(), b);
  require(a.options().components == b.options().components, call, ": the fields have ",
          a.options().components, " and ", b.options().components,
          " components; give them the same number");
}

namespace {

Sweep sites_of_both(const char* call, const FieldBase& a, const FieldBase& b) {
  const Parity parity = a.parity() == Parity::both ? b.parity() : a.parity();
  require_sites(call, a.lattice(), b, parity);
  require_same_components(call, a, b);
  return {a.lattice().geometry().local_box(), parity, std::min(a.components(), b.components())};
}

}  // namespace

Sweep common_sites(const char* call, const FieldBase& a, const FieldBase& b) {
  require(a.parity_5d() == b.parity_5d(), call, ": the fields hold the ", a.parity_5d(),
          " and the ", b.parity_5d(),
          " sites of the five-dimensional checkerboard; they must hold the same");
  return sites_of_both(call, a, b);
}

Sweep copy_sweep(const char* call, const FieldBase& to, const FieldBase& from, Region region) {
  const bool one_is_whole = to.parity_5d() == Parity::both || from.parity_5d() == Parity::both;
  Sweep sweep = one_is_whole ? sites_of_both(call, to, from) : common_sites(call, to, from);
  if (region == Region::with_border) {
    require(at_least(from.border(), to.border()), call, ": the source's border ", from.border(),
            " cannot fill the border ", to.border(), "; copy the interior and use a Halo");
    sweep.box = sweep.box.grown(to.border());
  }
  return sweep;
}

}  // namespace quarkos::detail

#include <quarkos/field/options.hpp>

#include <utility>

namespace quarkos {

FieldBase::FieldBase(Lattice lattice, const FieldOptions& options, bool directed, bool links,
                     bool spinors)
    : m_lattice(std::move(lattice)),
      m_options(options),
      m_components(directed ? 4 : options.components) {
  using detail::require;
  require(detail::at_least(options.border, {}) &&
              detail::at_least(detail::on_all_axes(max_border), options.border),
          "Field: the border ", options.border, " must be from 0 to ", max_border, " on each axis");
  require(!directed || options.components == 1, "Field: components is ", options.components,
          ", but links and momenta always have one for each direction; leave it unset");
  require(1 <= m_components && m_components <= max_components, "Field: components is ",
          options.components, " but must be from 1 to ", max_components);
  require(options.padding >= 0, "Field: the padding is ", options.padding,
          " but cannot be negative");
  require(links || options.conventions == LinkConventions{},
          "Field: only links have conventions; leave them unset");
  detail::check(options.conventions);
  if (options.parity_5d != Parity::both) {
    require(spinors && options.parity == Parity::both,
            "Field: parity_5d is for spinors whose parity is left unset");
    require(m_components % 2 == 0, "Field: parity_5d needs an even number of slices, not ",
            m_components,
            ", or the hop between the walls would join sites of one parity; "
            "use the four-dimensional checkerboard");
    m_components /= 2;
  }

  const std::int64_t sites = m_lattice.geometry().local_box().grown(options.border).volume();
  require(sites <= max_field_sites, "Field: local extents ", m_lattice.local_extents(),
          " with border ", options.border, " have ", sites, " sites, and the limit on a rank is ",
          max_field_sites, "; use more ranks");
}

}  // namespace quarkos

#pragma once

#include <cstdint>
#include <type_traits>

#include <quarkos/field/conventions.hpp>
#include <quarkos/field/kind.hpp>
#include <quarkos/lattice/lattice.hpp>

namespace quarkos {

struct FieldOptions {
  /// Layers of ghost sites on both sides of each axis, corners included.
  Coords border = {};
  /// The sites that the field holds.
  Parity parity = Parity::both;
  /// Values at each site: domain-wall slices, flavours or sources. Links and momenta always have
  /// one for each direction.
  int components = 1;
  /// Unused sites after each parity, to move the two off a common power-of-two stride.
  int padding = 0;
  /// For links only.
  LinkConventions conventions = {};
  /// For spinors on the five-dimensional checkerboard: the field holds only the slices s for which
  /// x + y + z + t + s has this parity. It stores half of `components`, slice s as s / 2.
  Parity parity_5d = Parity::both;

  friend bool operator==(const FieldOptions&, const FieldOptions&) = default;
};

/// The most sites that one rank's field can store, border and padding included.
inline constexpr std::int64_t max_field_sites = std::int64_t{1} << 30;
inline constexpr int max_border = 64;
inline constexpr int max_components = 1 << 12;

/// The part of a field or a host array that does not depend on its type.
class FieldBase {
 public:
  const Lattice& lattice() const { return m_lattice; }
  const FieldOptions& options() const { return m_options; }
  const Coords& border() const { return m_options.border; }
  Parity parity() const { return m_options.parity; }
  Parity parity_5d() const { return m_options.parity_5d; }
  /// As many as are stored at a site.
  int components() const { return m_components; }
  const LinkConventions& conventions() const { return m_options.conventions; }

 protected:
  /// Checks the options.
  template <class Kind>
  FieldBase(const Lattice& lattice, const FieldOptions& options, Kind /*kind*/)
      : FieldBase(lattice, options, Kind::directed, std::is_same_v<Kind, kind::Links>,
                  std::is_same_v<Kind, kind::Spinors>) {}

 private:
  FieldBase(Lattice lattice, const FieldOptions& options, bool directed, bool links, bool spinors);

  Lattice m_lattice;
  FieldOptions m_options;
  int m_components;
};

namespace detail {

void require_lattice(const char* call, const Lattice& lattice, const FieldBase& field);

/// Requires a field that lives on `lattice` and holds the sites of `parity`.
void require_sites(const char* call, const Lattice& lattice, const FieldBase& field,
                   Parity parity = Parity::both);

/// Requires two fields on one lattice that were given as many components.
void require_same_components(const char* call, const FieldBase& a, const FieldBase& b);

}  // namespace detail
}  // namespace quarkos

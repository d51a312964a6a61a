#pragma once

/// \file
/// Fields in an application's own memory and order.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <quarkos/field/detail/array_storage.hpp>
#include <quarkos/field/field.hpp>

namespace quarkos {

enum class SiteOrder {
  even_odd,       ///< even sites, then odd ones, each numbered as by Checkerboard
  lexicographic,  ///< x fastest
};

enum class SpinOrder {
  spin_color,  ///< [spin][colour]
  color_spin,  ///< [colour][spin]
};

struct ArrayOptions {
  SiteOrder order = SiteOrder::even_odd;
  /// Bytes from one site to the next, for arrays of site structs. 0 means no gaps.
  std::size_t site_stride = 0;
  /// The array covers the local sites and this border, corners included, as one larger box.
  Coords border = {};
  /// Whether the memory is page-locked, so that a GPU can read and write it directly. Views in
  /// PinnedSpace need not say so.
  bool pinned = false;
  /// The sites that the array holds. One parity is numbered as by Checkerboard, in either order.
  Parity parity = Parity::both;
  /// Slices, flavours or sources, as [component][site]. Links and momenta leave it unset.
  int components = 1;
  /// For spinors.
  SpinOrder spin_order = SpinOrder::spin_color;
};

namespace detail {

/// The reals that an element of a View stands for.
template <class T>
struct RealsIn {
  using type = T;
};
template <class T>
struct RealsIn<Kokkos::complex<T>> {
  using type = T;
};

/// Some versions of Kokkos answer with an enum, which a concept does not take for a bool.
template <class Memory>
inline constexpr bool host_can_reach =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

template <class View, class Real>
concept HostViewOf = Kokkos::is_view<View>::value &&
    std::is_same_v<typename RealsIn<typename View::non_const_value_type>::type,
                   std::remove_const_t<Real>> &&
    (std::is_const_v<Real> ||
     !std::is_const_v<typename View::value_type>)&&host_can_reach<typename View::memory_space>;

}  // namespace detail

/// Describes a field in host memory that the caller owns and keeps alive. Matrices are stored by
/// rows and complex numbers with the real part first. An array of const elements can only be read.
template <class Kind, std::floating_point Element>
class HostArray : public FieldBase {
  using Real = std::remove_const_t<Element>;

 public:
  using kind_type = Kind;
  using format_type = Real;
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using memory_space = Kokkos::HostSpace;
  using real_type = Real;
  using stored_type = Real;
  static constexpr int record_size = Kind::reals;
  static constexpr bool read_only = std::is_const_v<Element>;
  /// \cond
  using raw_accessor_type =
      detail::RawAccessor<Kind, detail::ArrayStorage<Real, Kind>, detail::Codec<Kind, Real>>;
  /// \endcond
  using accessor_type = Accessor<raw_accessor_type>;

  /// One array as [site][direction][value]. The default options make it MILC's order. For site
  /// structs, pass the address of the first site's member and set `site_stride`.
  HostArray(Element* data, const Lattice& lattice, const ArrayOptions& options = {})
      : HostArray(lattice, options, true) {
    detail::require(data != nullptr, "HostArray: the pointer is null");
    for (int mu = 0; mu < directions; ++mu) {
      m_storage.first[mu] = const_cast<Real*>(data) + mu * record_size;
    }
  }

  /// One array for each direction, as [site][value]. The default options make it QDP's order.
  HostArray(const std::array<Element*, 4>& data, const Lattice& lattice,
            const ArrayOptions& options = {}) requires Kind::directed
      : HostArray(lattice, options, false) {
    for (int mu = 0; mu < 4; ++mu) {
      detail::require(data[mu] != nullptr, "HostArray: the pointer of direction ", mu, " is null");
      m_storage.first[mu] = const_cast<Real*>(data[mu]);
    }
  }

  /// The same for contiguous host Views, whose sizes are checked.
  template <detail::HostViewOf<Element> View>
  HostArray(const View& view, const Lattice& lattice, const ArrayOptions& options = {})
      : HostArray(reals_of(view), lattice, options) {
    inspect(view);
  }

  template <detail::HostViewOf<Element> View>
  HostArray(const std::array<View, 4>& views, const Lattice& lattice,
            const ArrayOptions& options = {})
      : HostArray(std::array{reals_of(views[0]), reals_of(views[1]), reals_of(views[2]),
                             reals_of(views[3])},
                  lattice, options) {
    for (const View& view : views) inspect(view);
  }

  /// For kernels on the host.
  accessor_type accessor() const { return {raw_accessor(), detail::Coverage(*this)}; }

  /// \cond
  raw_accessor_type raw_accessor() const { return {m_storage, {}}; }
  /// \endcond

  SiteOrder order() const {
    return m_storage.odd_offset < 0 ? SiteOrder::lexicographic : SiteOrder::even_odd;
  }
  bool pinned() const { return m_pinned; }
  /// Sites, with the border, and once for each component that is not a direction.
  std::int64_t sites() const {
    return m_storage.sites.count(parity()) * (components() / directions);
  }
  /// 1, or 4 if each direction has its own.
  int arrays() const { return m_arrays; }
  /// A site's reals in each of the arrays.
  int reals_per_site() const { return record_size * directions / m_arrays; }
  bool has_gaps() const { return m_storage.site_stride != reals_per_site(); }

 private:
  static constexpr int directions = Kind::directed ? 4 : 1;

  HostArray(const Lattice& lattice, const ArrayOptions& options, bool one_array)
      : FieldBase(
            lattice,
            {.border = options.border, .parity = options.parity, .components = options.components},
            Kind{}),
        m_arrays(one_array ? 1 : 4),
        m_pinned(options.pinned) {
    const std::size_t site_bytes = reals_per_site() * sizeof(Real);
    const std::size_t stride = options.site_stride == 0 ? site_bytes : options.site_stride;
    detail::require(stride >= site_bytes && stride % sizeof(Real) == 0, "HostArray: site_stride ",
                    stride, " must be a multiple of ", sizeof(Real), " and at least ", site_bytes,
                    " bytes");
    const Geometry& geometry = lattice.geometry();
    m_storage.site_stride = static_cast<std::int64_t>(stride / sizeof(Real));
    m_storage.sites = geometry.sites(geometry.local_box().grown(border()));
    m_storage.odd_offset = parity() != Parity::both ? 0
                           : options.order == SiteOrder::even_odd
                               ? m_storage.sites.count(Parity::even)
                               : -1;
    m_storage.component_stride = m_storage.sites.count(parity()) * m_storage.site_stride;
    m_storage.color_before_spin = options.spin_order == SpinOrder::color_spin;
    detail::require(std::is_same_v<Kind, kind::Spinors> || !m_storage.color_before_spin,
                    "HostArray: only spinors have a spin_order; leave it unset");
  }

  template <class View>
  static Element* reals_of(const View& view) {
    return reinterpret_cast<Element*>(view.data());
  }

  template <class View>
  void inspect(const View& view) {
    const std::size_t given =
        view.size() * (std::is_same_v<typename View::non_const_value_type, Real> ? 1 : 2);
    const std::size_t needed = sites() * m_storage.site_stride;
    detail::require(given == needed, "HostArray: the View holds ", given, " reals but ", sites(),
                    " sites need ", needed);
    detail::require(view.span_is_contiguous() &&
                        (view.extent(0) == view.size() ||
                         std::is_same_v<typename View::array_layout, Kokkos::LayoutRight>),
                    "HostArray: the View must be contiguous, and LayoutRight or one-dimensional");
    m_pinned = m_pinned || std::is_same_v<typename View::memory_space, PinnedSpace>;
  }

  detail::ArrayStorage<Real, Kind> m_storage{};
  int m_arrays;
  bool m_pinned;
};

template <class Real>
using HostLinks = HostArray<kind::Links, Real>;
template <class Real>
using HostMatrices = HostArray<kind::Matrices, Real>;
template <class Real>
using HostVectors = HostArray<kind::Vectors, Real>;
template <class Real>
using HostSpinors = HostArray<kind::Spinors, Real>;
template <class Real>
using HostMomenta = HostArray<kind::Momenta, Real>;

namespace detail {

/// Kernels read host arrays site by site, and GhostedAccessor wraps those sites itself.
template <class Kind, class Real>
inline auto wrapping_accessor(const HostArray<Kind, Real>& array, const Coords& /*axes*/) {
  return array.raw_accessor();
}

}  // namespace detail
}  // namespace quarkos

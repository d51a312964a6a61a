#pragma once

#include <cstdint>
#include <type_traits>

#include <quarkos/field/copy.hpp>
#include <quarkos/field/detail/staging.hpp>
#include <quarkos/field/host_array.hpp>

namespace quarkos {

/// Loads host arrays into fields and stores fields into host arrays, converting on the way.
///
/// Calls queue work on the instance. Leave an array alone until wait() returns, or until the
/// transfer is destroyed. On a GPU the transfer keeps a device buffer as large as the largest
/// array so far, and a pinned one too unless the arrays are pinned.
template <class Space = Kokkos::DefaultExecutionSpace>
class Transfer {
  using Exec = ExecutionSpace<Space>;

 public:
  explicit Transfer(const Exec& exec) : m_exec(exec), m_staging(exec) {}
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { wait(); }

  /// A load into compressed links is collective and waits: it refuses links that they cannot
  /// hold, and then leaves them as they were.
  template <class Kind, class Format, class Real>
  void load(const Field<Kind, Format, Space>& field, const HostArray<Kind, Real>& array,
            Region region = Region::interior) {
    const auto sweep = detail::copy_sweep("Transfer::load", field, array, region);
    const auto read = image_of(array, true);
    detail::copy_sites("Transfer::load", m_exec, sweep, field, field.raw_accessor(), array, read);
  }

  /// Sites of the array that the field or the region does not cover keep their values.
  template <class Kind, class Real, class Format>
  void store(const HostArray<Kind, Real>& array, const Field<Kind, Format, Space>& field,
             Region region = Region::interior) {
    static_assert(!std::is_const_v<Real>, "quarkos: an array of const elements cannot be written");
    const auto sweep = detail::copy_sweep("Transfer::store", array, field, region);
    const bool partial = sweep.parity != array.parity() || sweep.tasks < array.components() ||
                         (region == Region::interior && array.border() != Coords{});
    const auto write = image_of(array, partial);
    detail::copy_sites("Transfer::store", m_exec, sweep, array, write, field, field.raw_accessor());
    if constexpr (staged) m_staging.download(array.lattice().context(), detail::bytes_of(array));
  }

  /// Completes all loads and stores.
  void wait() { m_staging.wait(); }

 private:
  /// Folded fields are the host's. Any other goes the GPU's way, so that a host can test that.
  static constexpr bool staged = !detail::LayoutOf<Space>::type::folded;

  /// An accessor for the array that kernels on the instance can use.
  template <class Kind, class Real>
  auto image_of(const HostArray<Kind, Real>& array, [[maybe_unused]] bool with_values) {
    auto accessor = array.raw_accessor();
    if constexpr (staged) {
      const auto host = detail::bytes_of(array);
      auto* image = reinterpret_cast<std::remove_const_t<Real>*>(m_staging.reserve(host));
      if (with_values) m_staging.upload(*array.lattice().context(), host);
      const std::int64_t step = array.arrays() == 1 ? Kind::reals : array.sites() * Kind::reals;
      for (int mu = 0; mu < (Kind::directed ? 4 : 1); ++mu)
        accessor.storage.first[mu] = image + mu * step;
      accessor.storage.site_stride = array.reals_per_site();
      accessor.storage.component_stride = array.sites() / array.components() * Kind::reals;
    }
    return accessor;
  }

  Exec m_exec;
  detail::Staging<Exec> m_staging;
};

template <class Exec>
Transfer(const Exec&) -> Transfer<Exec>;

}  // namespace quarkos

#pragma once

/// \file
/// The one kernel that moves values between layouts, formats, borders and memory spaces.

#include <algorithm>
#include <type_traits>

#include <quarkos/field/detail/copy_kernels.hpp>
#include <quarkos/field/detail/order.hpp>
#include <quarkos/field/field.hpp>
#include <quarkos/lattice/detail/sum_sweep.hpp>

namespace quarkos {

/// The sites that a copy writes.
enum class Region {
  interior,
  with_border,  ///< also the destination's border, from a source that has one as deep
};

namespace detail {

/// Checks that two fields match, and gives the interior sites that both hold.
Sweep common_sites(const char* call, const FieldBase& a, const FieldBase& b);

/// Checks that `from` has what `to` needs, and gives the sites to copy.
Sweep copy_sweep(const char* call, const FieldBase& to, const FieldBase& from, Region region);

/// Copies through accessors that `exec` can use. `to` and `from` are the fields or host arrays
/// that they stand for.
template <class Exec, class To, class From, class Change = KeepValue>
void copy_sites(const char* call, const Exec& exec, const Sweep& sweep, const To& to,
                const typename To::raw_accessor_type& write, const From& from,
                const typename From::raw_accessor_type& read, const Change& change = {}) {
  static_assert(std::is_same_v<typename To::kind_type, typename From::kind_type>,
                "quarkos: a copy needs two fields of one kind");
  using Codec = decltype(write.codec);
  const KernelInfo info{"quarkos::copy",
                        {0, sweep.tasks * (record_bytes<To> + record_bytes<From>)}};
  const auto run = [&](const auto& kernel) {
    if constexpr (decltype(write.storage)::has_packs) {
      sweep_field(exec, to, info, sweep, kernel);
    } else {
      sweep_field(exec, from, info, sweep, kernel);
    }
  };

  if constexpr (std::is_same_v<typename To::kind_type, kind::Spinors>) {
    if (to.parity_5d() != from.parity_5d()) {
      const bool to_is_halved = to.parity_5d() != Parity::both;
      run(CopySlices<typename To::raw_accessor_type, typename From::raw_accessor_type>{
          write, read, to_is_halved ? SliceMap(to) : SliceMap(from), to_is_halved});
      return;
    }
  }

  if constexpr (!Codec::plain && std::is_same_v<Codec, decltype(read.codec)> &&
                std::is_same_v<Change, KeepValue>) {
    if (!Codec::restricted || to.conventions() == from.conventions()) {
      using Kernel = CopyRecords<decltype(write.storage), decltype(read.storage)>;
      run_sweep<OneByOne>(exec, to.lattice(), unfolded(to.lattice()), info, sweep,
                          Kernel{write.storage, read.storage});
      return;
    }
  }

  if constexpr (Codec::restricted) {
    const double tolerance = std::max(group_tolerance<typename To::format_type>,
                                      group_tolerance<typename From::format_type>);
    auto found = sum_sweep<Sums<1>, OneByOne>(
        exec, to.lattice(), unfolded(to.lattice()),
        {"quarkos::check_compression", {4 * 2 * product_flops, 4 * record_bytes<From>}}, sweep,
        CountMisfits<Codec, typename From::raw_accessor_type, Change>{write.codec, read, change,
                                                                      tolerance});
    communicator_of(to.lattice()).add_up(found.sums);
    const double misfits = found.sums[0].value();
    require(misfits == 0, call, ": ", static_cast<std::int64_t>(misfits), " links do not fit in ",
            Codec::size, " reals, as they are not within ", tolerance, " of ", Codec::group,
            " times the factor of the field's conventions; correct the conventions, reunitarise, "
            "or keep more reals");
  }

  run(CopyValues<typename To::raw_accessor_type, typename From::raw_accessor_type, Change>{
      write, read, change});
}

/// A field's bytes where `Exec` can reach them: its own, or a temporary copy.
template <class Exec, class F>
class Reachable {
  using Here = typename Exec::memory_space;
  using Home = typename F::memory_space;
  static constexpr bool at_home = Kokkos::SpaceAccessibility<Exec, Home>::accessible;

 public:
  Reachable(const Exec& exec, const F& field) : m_exec(exec), m_field(field) {
    if constexpr (!at_home) {
      m_copy = allocate<typename F::stored_type, Here>("quarkos::mirror", field.view().size());
      copy_bytes<Here, Home>(exec, m_copy.data(), field.view().data(), bytes());
    }
  }

  auto raw_accessor() const {
    return FieldInternals::accessor_at(m_field, at_home ? m_field.view().data() : m_copy.data());
  }

  /// Waits for the kernels that use the copy, after sending it home if they wrote to it.
  void release([[maybe_unused]] bool written) const {
    if constexpr (!at_home) {
      if (written) copy_bytes<Home, Here>(m_exec, m_field.view().data(), m_copy.data(), bytes());
      fence(m_exec, "quarkos::copy");
    }
  }

 private:
  std::size_t bytes() const { return m_copy.size() * sizeof(typename F::stored_type); }

  const Exec& m_exec;
  const F& m_field;
  Buffer<typename F::stored_type, Here> m_copy;
};

}  // namespace detail

/// Copies the sites that both fields hold, converting precision, compression and layout.
///
/// One field may be on the host and the other on the device; `exec` is then the device's, and the
/// call waits for it. A copy into compressed links is collective: it refuses links that they cannot
/// hold, and then leaves them as they were.
template <class Exec, class Kind, class ToFormat, class ToSpace, class FromFormat, class FromSpace>
inline void copy(const Exec& exec, const Field<Kind, ToFormat, ToSpace>& to,
                 const Field<Kind, FromFormat, FromSpace>& from, Region region = Region::interior) {
  static_assert(std::is_same_v<Exec, ExecutionSpace<ToSpace>> ||
                    std::is_same_v<Exec, ExecutionSpace<FromSpace>>,
                "quarkos::copy runs on the execution space of one of its fields");
  static_assert(!detail::is_host<Exec> || (detail::is_host<ExecutionSpace<ToSpace>> &&
                                           detail::is_host<ExecutionSpace<FromSpace>>),
                "quarkos::copy between host and device runs on the device's execution space");
  const auto sweep = detail::copy_sweep("copy", to, from, region);
  // Compressed links check each value against their conventions instead.
  detail::require(detail::Codec<Kind, ToFormat>::restricted ||
                      to.conventions() == LinkConventions{} ||
                      to.conventions() == from.conventions(),
                  "copy: the destination declares conventions that the source does not have; use "
                  "apply_conventions to put them on");
  const detail::Reachable target(exec, to);
  const detail::Reachable source(exec, from);
  detail::copy_sites("copy", exec, sweep, to, target.raw_accessor(), from, source.raw_accessor());
  target.release(true);
  source.release(false);
}

/// Copies links, taking off the phases, signs and scales of `from`'s conventions and putting on
/// those of `to`.
template <class ToFormat, class FromFormat, class Space>
inline void apply_conventions(const ExecutionSpace<Space>& exec,
                              const LinkField<ToFormat, Space>& to,
                              const LinkField<FromFormat, Space>& from) {
  const char* call = "apply_conventions";
  const Geometry& geometry = to.lattice().geometry();
  detail::copy_sites(
      call, exec, detail::copy_sweep(call, to, from, Region::interior), to, to.raw_accessor(), from,
      from.raw_accessor(),
      detail::ChangeConventions{{geometry, to.conventions()}, {geometry, from.conventions()}});
}

}  // namespace quarkos

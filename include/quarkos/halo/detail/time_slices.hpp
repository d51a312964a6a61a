#pragma once

/// \file
/// The time slices of a field or a host array as runs of bytes, which travel with no packing.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/field/host_array.hpp>

namespace quarkos::detail {

using ByteRuns = std::vector<std::span<std::byte>>;

/// Whether the sites of `parity` in a time slice are a few runs of bytes that hold nothing else.
template <class Kind, class Format, class Space>
inline bool has_contiguous_time_slices(const Field<Kind, Format, Space>& field, Parity /*parity*/) {
  return blocks_in_time_slice(FieldInternals::shape(field)) > 0;
}

/// Appends the runs that hold the time slices from `first` to before `last`.
template <class Kind, class Format, class Space>
inline void append_time_slices(ByteRuns& runs, const Field<Kind, Format, Space>& field,
                               Parity parity, int first, int last) {
  const auto view = field.view();
  const StorageShape& shape = FieldInternals::shape(field);
  const std::size_t slice = blocks_in_time_slice(shape) * view.stride(1);
  for (std::size_t half = 0; half < view.extent(0); ++half) {
    if (view.extent(0) == 2 && !covers(parity, static_cast<Parity>(half))) continue;
    auto* start = view.data() + half * view.stride(0) + shape.position_of_time(first) * slice;
    runs.push_back(std::as_writable_bytes(std::span(start, (last - first) * slice)));
  }
}

template <class Kind, class Real>
inline bool has_contiguous_time_slices(const HostArray<Kind, Real>& array, Parity parity) {
  const bool whole_slices = array.order() == SiteOrder::lexicographic
                                ? parity == Parity::both
                                : Box{{}, array.lattice().local_extents()}.volume() /
                                          array.lattice().local_extents()[3] % 2 ==
                                      0;
  const bool one_box = array.sites() == array.raw_accessor().storage.sites.box.volume() &&
                       array.parity() == Parity::both;
  return whole_slices && one_box && !array.has_gaps() &&
         array.border() == Coords{0, 0, 0, array.border()[3]};
}

template <class Kind, class Real>
inline void append_time_slices(ByteRuns& runs, const HostArray<Kind, Real>& array, Parity parity,
                               int first, int last) {
  const auto storage = array.raw_accessor().storage;
  const int halves = array.order() == SiteOrder::even_odd ? 2 : 1;
  const std::int64_t slice = array.sites() / storage.sites.box.extents()[3] / halves;
  for (int which = 0; which < array.arrays(); ++which) {
    for (int half = 0; half < halves; ++half) {
      if (!covers(parity, static_cast<Parity>(half))) continue;
      const std::int64_t site = half * storage.odd_offset + (first + array.border()[3]) * slice;
      runs.push_back(
          std::as_writable_bytes(std::span(storage.first[which] + site * storage.site_stride,
                                           (last - first) * slice * storage.site_stride)));
    }
  }
}

}  // namespace quarkos::detail

#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <quarkos/algebra/su3.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/field/detail/order.hpp>

#include "io/chunks.hpp"

namespace quarkos::detail {

/// An accessor for a chunk of `Stored` numbers, which gives matrices or vectors of `Real`.
template <class Kind, class Real, class Stored>
struct ChunkAccessor {
  Stored* data;
  Coords strides;  ///< in sites
  Coords first_site;
  Divisor time_step;
  int components;
  int stored_reals;  ///< of one component: fewer than Kind::reals if the third row is left out

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Coords& x, int component) const {
    const Stored* lanes[] = {address(x, component)};
    return gather<Real>(lanes);
  }

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const SitePack<Real>& x, int component) const {
    const Stored* lanes[Pack<Real>::lanes];
    for (const Stored*& idle : lanes) idle = data;
    for_each_lane(x, [&](int lane, const Coords& y) { lanes[lane] = address(y, component); });
    return gather<Pack<Real>>(lanes);
  }

  template <class Site, class Value>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& x, int component, const Value& value) const {
    for_each_lane(x, [&](int lane, const Coords& y) {
      const auto reals = Kind::to_reals(convert<Stored>(get_lane(value, lane)));
      ScalarLayout::store<1>(reals, address(y, component), 0);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Stored* address(const Coords& x, int component) const {
    const Coords at = x - first_site;
    const std::int64_t site = at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2] +
                              time_step.quotient(at[3]) * strides[3];
    return data + (site * components + component) * stored_reals;
  }

  /// Number by number over all lanes, so that packs are built in registers.
  template <class T, int Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto gather(const Stored* (&lanes)[Lanes]) const {
    constexpr int two_rows = 12;
    Record<T, Kind::reals> reals;
    QUARKOS_UNROLL
    for (int i = 0; i < Kind::reals; ++i) {
      T number(0.0F);
      if (i < two_rows || stored_reals > two_rows) {
        QUARKOS_UNROLL
        for (int lane = 0; lane < Lanes; ++lane) set_lane(number, lane, lanes[lane][i]);
      }
      reals[i] = number;
    }
    auto value = Kind::from_reals(reals);
    if constexpr (Kind::directed) {
      if (stored_reals == two_rows) {
        value = from_rows(row(value, 0), row(value, 1), third_row(row(value, 0), row(value, 1)));
      }
    }
    return value;
  }
};

/// Copies between a field, from its component `first`, and a chunk in pinned memory, by way of
/// device memory on a GPU.
template <class F>
class ChunkCopier {
  using Exec = typename F::execution_space;
  using Memory = typename F::memory_space;

 public:
  ChunkCopier(const Exec& exec, const Payload& payload) : m_exec(exec), m_payload(payload) {}

  void to_field(const F& field, int first, const FileChunk& chunk, std::span<std::byte> numbers) {
    std::byte* data = reachable(numbers);
    if constexpr (staged)
      copy_bytes<Memory, PinnedSpace>(m_exec, data, numbers.data(), numbers.size());
    launch<true>(field, first, chunk, data);
    fence(m_exec, "quarkos::io::read");
  }

  void from_field(const F& field, int first, const FileChunk& chunk, std::span<std::byte> numbers) {
    std::byte* data = reachable(numbers);
    if (field.parity() != Parity::both) {
      Kokkos::deep_copy(m_exec,
                        Borrowed<char, Memory>(reinterpret_cast<char*>(data), numbers.size()), 0);
    }
    launch<false>(field, first, chunk, data);
    if constexpr (staged)
      copy_bytes<PinnedSpace, Memory>(m_exec, numbers.data(), data, numbers.size());
    fence(m_exec, "quarkos::io::write");
  }

 private:
  /// As in Transfer: any layout but the host's goes the GPU's way, so that a host can test that.
  static constexpr bool staged = !decltype(F::raw_accessor_type::storage)::has_packs;

  /// The first chunk is the largest.
  std::byte* reachable(std::span<std::byte> numbers) {
    if (staged && m_staging.size() < numbers.size()) {
      m_staging = allocate<std::byte, Memory>("quarkos::io::staging", numbers.size());
    }
    return staged ? m_staging.data() : numbers.data();
  }

  template <bool ToField>
  void launch(const F& field, int first, const FileChunk& chunk, std::byte* data) const {
    if (m_payload.precision == FilePrecision::float32) {
      launch_on<ToField>(field, first, chunk, reinterpret_cast<float*>(data));
    } else {
      launch_on<ToField>(field, first, chunk, reinterpret_cast<double*>(data));
    }
  }

  template <bool ToField, class Stored>
  void launch_on(const F& field, int first, const FileChunk& chunk, Stored* data) const {
    // Files hold momenta as whole matrices.
    using Kind = std::conditional_t<F::kind_type::directed, kind::Links, typename F::kind_type>;
    using InChunk = ChunkAccessor<Kind, typename F::real_type, Stored>;
    using InField = typename F::raw_accessor_type;
    const Coords n = chunk.packed().upper;
    const Box box{reordered(chunk.box.lower, m_payload), reordered(chunk.box.upper, m_payload)};
    const InChunk in_chunk{data,
                           reordered({1, n[0], n[0] * n[1], n[0] * n[1] * n[2]}, m_payload),
                           box.lower,
                           Divisor(chunk.time_step),
                           m_payload.components(),
                           m_payload.component_reals()};
    Sweep sweep{box, field.parity(), m_payload.components(),
                Slices{.axis = 3, .first = box.lower[3], .count = 1}};
    sweep.box.lower[3] = 0;
    const KernelInfo info{"quarkos::io::copy_chunk",
                          {0, m_payload.site_bytes() + sweep.tasks * record_bytes<F>}};
    if constexpr (ToField) {
      sweep_field(m_exec, field, info, sweep,
                  CopyValues<InField, InChunk>{field.raw_accessor(), in_chunk, {}, first});
    } else {
      sweep_field(m_exec, field, info, sweep,
                  CopyValues<InChunk, InField>{in_chunk, field.raw_accessor(), {}, 0, first});
    }
  }

  Exec m_exec;
  Payload m_payload;
  Buffer<std::byte, Memory> m_staging;
};

template <class F>
int time_step_of(const F& field) {
  return FieldInternals::shape(field).fold.span[3];
}

}  // namespace quarkos::detail

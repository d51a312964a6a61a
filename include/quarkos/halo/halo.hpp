#pragma once

#include <climits>
#include <cstddef>
#include <type_traits>

#include <quarkos/field/field.hpp>
#include <quarkos/field/host_array.hpp>
#include <quarkos/halo/buffer.hpp>
#include <quarkos/halo/transport.hpp>

namespace quarkos {

/// Reads a field's local sites, and the ghosts that a Halo holds, through one call. Axes on which
/// the halo has no depth wrap. Ghosts that the halo does not bring must not be read.
template <class Local, class Storage>
struct GhostedAccessor {
  Local local;
  Storage storage;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Coords& x, int component = 0) const {
    return local.codec.decode(storage.load(x, component), x, component);
  }

  /// For the library's host kernels: whole packs from the field, and single lanes from the buffer.
  template <class T>
  KOKKOS_INLINE_FUNCTION auto operator()(detail::SitePack<T> x, int component = 0) const {
    auto values = local(x, component);
    Box unghosted = storage.map.geometry.local_box();
    for (int axis = 0; axis < 4; ++axis) {
      if (storage.has_ghosts[axis] != 0) continue;
      unghosted.lower[axis] = INT_MIN;
      unghosted.upper[axis] = INT_MAX;
    }
    if (keep_outside(x, unghosted)) {
      for_each_lane(x, [&](int lane, const Coords& y) {
        detail::set_lane(values, lane, (*this)(y, component));
      });
    }
    return values;
  }
};

/// A plan that fetches the ghosts of a Field or a HostArray of type `F` from the ranks that own
/// them. It moves records as they are stored, so ghosts equal their sites exactly.
///
/// Call exchange() to fill a field's border. Or call start() and finish(), with other work between
/// them, and then unpack() or read through accessor(). Making a halo and starting one are
/// collective, and all ranks must start their halos in one order.
template <class F>
class Halo {
  using Exec = typename F::execution_space;
  using Memory = typename Exec::memory_space;
  using Stored = typename F::stored_type;
  using Local = typename F::accessor_type;
  using Storage = decltype(Local::storage);
  using Slots = detail::SlotBuffer<
      Stored, F::record_size,
      std::conditional_t<detail::is_host<Exec>, detail::ScalarLayout, detail::WarpLayout>>;

 public:
  using accessor_type = GhostedAccessor<Local, detail::GhostedStorage<Storage, Slots>>;

  /// Serves every field on the lattice of `like` that has as many components.
  Halo(const Exec& exec, const F& like, const HaloOptions& options)
      : Halo(detail::collectively(like.lattice(), [&] { return Halo(exec, like, options, {}); })) {
    detail::require_same_on_all_ranks(m_lattice, options, slot_bytes());
  }

  /// For the whole border of `like`.
  Halo(const Exec& exec, const F& like)
      : Halo(exec, like, {like.border(), like.border(), Corners::all, like.parity()}) {}

  /// Fills the border. Time faces that are contiguous travel from field to field, with no packing.
  void exchange(const F& field) {
    require_border("Halo::exchange", field);
    const bool in_place =
        !m_options.along_axis_only && detail::has_contiguous_time_slices(field, m_options.parity);
    send("Halo::exchange", field, in_place);
    m_transport.finish();
    m_state = State::empty;
    scatter(field, in_place ? m_pattern.slots_before_time_faces : m_pattern.slots);
  }

  /// Packs the faces and sends them. Later work on the instance may change the field.
  void start(const F& field) { send("Halo::start", field, false); }

  /// Waits for the ghosts.
  void finish() {
    detail::require(m_state == State::in_flight, "Halo::finish: call start first");
    m_transport.finish();
    m_state = State::arrived;
  }

  /// Copies the ghosts into the border. The rest of the border keeps its values.
  void unpack(const F& field) const {
    require_ghosts("Halo::unpack", field);
    require_border("Halo::unpack", field);
    scatter(field, m_pattern.slots);
  }

  /// Valid until the next start.
  accessor_type accessor(const F& field) const {
    require_ghosts("Halo::accessor", field);
    const Coords depth = m_options.below + m_options.above;
    Coords wrapping{};
    for (int axis = 0; axis < 4; ++axis) wrapping[axis] = depth[axis] == 0 ? 1 : 0;
    const Local local = detail::wrapping_accessor(field, wrapping);
    return {local, {local.storage, slots(m_incoming), map(), depth}};
  }

  /// The bytes that this rank receives in an exchange, padding included.
  std::size_t bytes() const { return m_pattern.slots * slot_bytes(); }

 private:
  enum class State { empty, in_flight, arrived };
  struct OnThisRank {};

  Halo(const Exec& exec, const F& like, const HaloOptions& options, OnThisRank /*tag*/)
      : m_exec(exec),
        m_lattice(like.lattice()),
        m_options(options),
        m_field_components(like.components()),
        m_pattern(like, F::kind_type::directed, options),
        m_segments(detail::upload(exec, "quarkos::halo::map", m_pattern.segments)),
        m_chunks(detail::upload(exec, "quarkos::halo::map", m_pattern.chunks)),
        m_segment_of_offset(
            detail::upload(exec, "quarkos::halo::map", m_pattern.segment_of_offset)),
        m_outgoing(new_buffer(remote_bytes() > 0 ? bytes() : 0)),
        m_incoming(new_buffer(bytes())),
        m_transport(exec, m_lattice, remote_bytes()) {}

  std::size_t slot_bytes() const { return sizeof(Stored) * F::record_size * m_pattern.components; }

  std::size_t remote_bytes() const {
    std::size_t total = 0;
    for (const detail::Segment& segment : m_pattern.segments) {
      if (!segment.to_this_rank) total += segment.slots * slot_bytes();
    }
    return total;
  }

  auto new_buffer(std::size_t size) const {
    return detail::allocate_zeroed<Stored>(m_exec, "quarkos::halo::buffer", size / sizeof(Stored));
  }

  Slots slots(const detail::Buffer<Stored, Memory>& buffer) const {
    return {buffer.data(), m_pattern.components};
  }

  detail::SlotMap map() const {
    return {m_segments.data(),    m_chunks.data(),  m_segment_of_offset.data(), m_pattern.offsets,
            m_lattice.geometry(), m_options.parity, m_options.along_axis_only};
  }

  void require_match(const char* call, const F& field) const {
    detail::require_sites(call, m_lattice, field, m_options.parity);
    detail::require(field.components() == m_field_components, call, ": the field has ",
                    field.components(), " components, but the halo was made for ",
                    m_field_components);
  }

  void require_ghosts(const char* call, const F& field) const {
    require_match(call, field);
    detail::require(m_state == State::arrived, call, ": call start and finish first");
  }

  void require_border(const char* call, const F& field) const {
    detail::require(detail::at_least(field.border(), m_options.below) &&
                        detail::at_least(field.border(), m_options.above),
                    call, ": the field's border ", field.border(), " cannot hold ghosts ",
                    m_options.below, " deep below and ", m_options.above,
                    " above; give it a deeper border, or read them through Halo::accessor");
  }

  void send(const char* call, const F& field, bool time_faces_in_place) {
    require_match(call, field);
    detail::require(m_state != State::in_flight, call, ": finish the last start first");
    const int packed = time_faces_in_place ? m_pattern.slots_before_time_faces : m_pattern.slots;
    run("quarkos::halo::pack", packed,
        detail::PackHalo<Storage, Slots>{field.accessor().storage, slots(m_outgoing),
                                         slots(m_incoming), map()});
    for (const detail::Segment& segment : m_pattern.segments) {
      if (segment.first_slot >= packed) {
        add_in_place(field, segment);
      } else if (!segment.to_this_rank) {
        m_transport.add({slots(m_outgoing).block(segment.first_slot, 0),
                         slots(m_incoming).block(segment.first_slot, 0),
                         segment.slots * slot_bytes(), segment.receiver, segment.sender});
      }
    }
    m_transport.start();
    m_state = State::in_flight;
  }

  void add_in_place(const F& field, const detail::Segment& segment) {
    const int first = segment.ghosts.lower[3];
    const int last = segment.ghosts.upper[3];
    const int shift = segment.shift[3];
    m_runs.clear();
    detail::append_time_slices(m_runs, field, m_options.parity, first - shift, last - shift);
    const std::size_t count = m_runs.size();
    detail::append_time_slices(m_runs, field, m_options.parity, first, last);
    for (std::size_t i = 0; i < count; ++i) {
      m_transport.add({m_runs[i].data(), m_runs[count + i].data(), m_runs[i].size(),
                       segment.receiver, segment.sender});
    }
  }

  void scatter(const F& field, int slot_count) const {
    run("quarkos::halo::unpack", slot_count,
        detail::UnpackHalo<Storage, Slots>{field.accessor().storage, slots(m_incoming), map()});
  }

  template <class Kernel>
  void run(const char* name, int slot_count, const Kernel& kernel) const {
    const Work work{0, 2.0 * static_cast<double>(slot_count * slot_bytes())};
    detail::launch(m_exec, *m_lattice.context(), name, work, slot_count, kernel);
  }

  Exec m_exec;
  Lattice m_lattice;
  HaloOptions m_options;
  int m_field_components;
  detail::HaloPattern m_pattern;
  detail::Buffer<detail::Segment, Memory> m_segments;
  detail::Buffer<detail::Chunk, Memory> m_chunks;
  detail::Buffer<int, Memory> m_segment_of_offset;
  detail::Buffer<Stored, Memory> m_outgoing;
  detail::Buffer<Stored, Memory> m_incoming;
  detail::ByteRuns m_runs;
  State m_state = State::empty;
  detail::Transport<Exec> m_transport;  // last, so that it waits before the buffers go
};

template <class Exec, class F, class... Options>
Halo(const Exec&, const F&, const Options&...) -> Halo<F>;
template <class Exec, class F>
Halo(const Exec&, const F&, const HaloOptions&) -> Halo<F>;

/// Fills the whole border of a field or a host array, once. Collective.
template <class F>
void fill_border(const typename F::execution_space& exec, const F& field) {
  Halo<F> halo(exec, field);
  halo.exchange(field);
  detail::fence(exec, "quarkos::fill_border");  // the kernels use the halo's buffers
}

}  // namespace quarkos

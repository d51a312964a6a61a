#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include <quarkos/field/detail/order.hpp>
#include <quarkos/field/field.hpp>
#include <quarkos/halo/detail/accessor.hpp>
#include <quarkos/halo/detail/exchange.hpp>
#include <quarkos/halo/detail/time_slices.hpp>

namespace quarkos {
namespace detail {
struct HaloInternals;
}

/// A plan that fetches the ghosts of a Field or a HostArray of type `F` from the ranks that own
/// them. It moves records as they are stored, so ghosts equal their sites exactly, unless it has an
/// `Operation` such as SpinProjection to apply as it packs.
///
/// Call exchange() to fill a field's border. Or call start() and finish(), with other work between
/// them, and then unpack() or read through accessor(). Making a halo and starting one are
/// collective, and all ranks must start their halos in one order and for the same faces.
template <class F, class Operation = detail::Unchanged>
class Halo {
  using Exec = typename F::execution_space;
  using Local = typename F::raw_accessor_type;
  using Codec = typename detail::GhostCodec<F, Operation>::type;
  using Stored = typename Codec::Stored;
  using Storage = decltype(Local::storage);
  static constexpr bool folded = Storage::has_packs;
  using HostLayout = std::conditional_t<folded, detail::SimdLayout, detail::ScalarLayout>;
  using Slots =
      detail::SlotBuffer<Stored, Codec::size,
                         std::conditional_t<detail::is_host<Exec>, HostLayout, detail::WarpLayout>>;
  using Ghosted = detail::GhostedAccessor<Local, Operation, Codec, Slots>;
  static constexpr bool unchanged = std::is_same_v<Operation, detail::Unchanged>;

 public:
  using accessor_type = Accessor<Ghosted>;
  using interior_accessor_type = Accessor<detail::InteriorAccessor<Local, Operation>>;

  /// Serves every field on the lattice of `like` that has as many components.
  Halo(const Exec& exec, const F& like, const HaloOptions& options)
      : Halo(exec, like, options, {}, {}) {
    detail::require(unchanged || options.corners == Corners::none,
                    "Halo: projected ghosts cannot have corners, which lie beyond several axes");
  }

  /// For the whole border of `like`.
  Halo(const Exec& exec, const F& like) requires unchanged
      : Halo(exec, like, {like.border(), like.border(), Corners::all, like.parity()}) {}

  /// Fills the border. Time faces that are contiguous travel from field to field, with no packing.
  void exchange(const F& field, Faces faces = Faces::all()) requires unchanged {
    m_exchange.require_border("Halo::exchange", field);
    m_exchange.begin("Halo::exchange", field, faces);
    const bool in_place = m_exchange.takes_runs() && pattern().components == field.components() &&
                          detail::has_contiguous_time_slices(field, m_exchange.options().parity);
    const int packed = in_place ? pattern().slots_before_time_faces : pattern().slots;
    pack(field, packed);
    if (in_place) add_time_faces(field, faces);
    send();
    finish();
    m_exchange.forget_ghosts();
    scatter(field, packed);
  }

  /// Packs the sites that the neighbours need as their ghosts beyond `faces`, and sends them. Later
  /// work on the instance may change the field.
  void start(const F& field, const Operation& operation = {}, Faces faces = Faces::all()) {
    begin("Halo::start", field, operation, faces);
    send();
  }
  void start(const F& field, Faces faces) { start(field, Operation{}, faces); }

  /// Waits for the ghosts.
  void finish() { m_exchange.finish(); }

  /// start(), `work()` and finish(). The kernels of `work` are queued before the host waits for the
  /// packing, so a GPU never idles.
  template <class Work>
  void overlap(const F& field, const Work& work, const Operation& operation = {},
               Faces faces = Faces::all()) {
    begin("Halo::overlap", field, operation, faces);
    detail::exchange_around(detail::InstanceOf<Exec>(m_exec), detail::is_host<Exec>,
                            std::array{&m_exchange}, work);
  }
  template <class Work>
  void overlap(const F& field, const Work& work, Faces faces) {
    overlap(field, work, Operation{}, faces);
  }

  /// Copies the ghosts into the border. The rest of the border keeps its values.
  void unpack(const F& field) const requires unchanged {
    m_exchange.require_ghosts("Halo::unpack", field);
    m_exchange.require_border("Halo::unpack", field);
    scatter(field, pattern().slots);
  }

  /// For kernels that are queued before the next start.
  accessor_type accessor(const F& field) const {
    m_exchange.require_ghosts("Halo::accessor", field);
    return {ghosted(field), m_exchange.coverage(field, m_exchange.map().travelling)};
  }

  /// For kernels that run while the ghosts travel. It applies the last start's operation.
  interior_accessor_type interior_accessor(const F& field) const {
    return {interior(field), m_exchange.coverage(field, Faces{})};
  }

  /// The bytes that this rank receives in an exchange of all faces, padding included.
  std::size_t bytes() const { return pattern().slots * m_exchange.slot_bytes(); }

  /// How the nearest ghosts beyond a face reach this rank.
  Route route(Axis axis, Side side) const { return m_exchange.route(axis, side); }

 private:
  friend struct detail::HaloInternals;

  Halo(const Exec& exec, const F& like, const HaloOptions& options, const Coords& displacement,
       const detail::ComponentsAcross& components_across)
      : m_exec(exec),
        m_exchange(detail::gpu_of(exec), like,
                   {F::kind_type::directed, sizeof(Stored) * Codec::size,
                    detail::fold_for<detail::OrderFor<Exec, F>>(like), components_across},
                   options, displacement) {}

  const detail::HaloPattern& pattern() const { return m_exchange.pattern(); }
  Context& context() const { return *m_exchange.lattice().context(); }
  Slots incoming() const {
    return {static_cast<Stored*>(m_exchange.inbox()), pattern().components};
  }

  static Codec codec_for(const F& field) {
    return {field.lattice().geometry(), field.conventions()};
  }

  detail::InteriorAccessor<Local, Operation> interior(const F& field) const {
    Coords wrapping{};
    for (int axis = 0; axis < 4; ++axis) wrapping[axis] = 1 - pattern().has_ghosts[axis];
    return {detail::wrapping_accessor(field, wrapping), m_operation};
  }

  Ghosted ghosted(const F& field) const {
    return {interior(field), codec_for(field), incoming(), m_exchange.map(), pattern()};
  }

  void begin(const char* call, const F& field, const Operation& operation, Faces faces) {
    if constexpr (!unchanged) operation.check(call, field);
    m_exchange.begin(call, field, faces);
    m_operation = operation;
    pack(field, pattern().slots);
  }

  void pack(const F& field, int slots) const {
    using Kernel =
        std::conditional_t<folded, detail::PackFoldedHalo<Local, Operation, Codec, Slots>,
                           detail::PackHalo<Local, Operation, Codec, Slots>>;
    const char* name = "quarkos::halo::pack";
    const double bytes = detail::record_bytes<F> * pattern().components +
                         static_cast<double>(m_exchange.slot_bytes());
    // The operation's size tells a plain projection from a twisted one.
    m_exchange.run_tuned_pack(
        detail::InstanceOf<Exec>(m_exec), name,
        detail::Tuning()
            .with("precision", static_cast<int>(8 * sizeof(typename F::stored_type)))
            .with("reals", F::record_size)
            .with("components", field.components())
            .with("operation", static_cast<int>(sizeof(Operation))),
        slots, detail::team_limits<Exec, Kernel>,
        [&](const detail::SlotMap& map, const detail::TeamShape& shape) {
          detail::launch(m_exec, context(), name, {0, slots * bytes},
                         slots / Kernel::slots_in_a_call,
                         Kernel{field.raw_accessor(), m_operation, codec_for(field),
                                m_exchange.targets(), pattern().components, map},
                         shape);
        });
  }

  void send() {
    detail::send(detail::InstanceOf<Exec>(m_exec), detail::is_host<Exec>, std::array{&m_exchange});
  }

  void add_time_faces(const F& field, Faces faces) {
    using Memory = typename Exec::memory_space;
    const Parity parity = m_exchange.options().parity;
    for (int i = 0; i < static_cast<int>(pattern().segments.size()); ++i) {
      const detail::Segment& segment = pattern().segments[i];
      if (segment.first_slot < pattern().slots_before_time_faces || !faces.contains(segment.faces))
        continue;
      const int first = segment.ghosts.lower[3];
      const int last = segment.ghosts.upper[3];
      m_runs.clear();
      detail::append_time_slices(m_runs, field, parity, first - segment.shift[3],
                                 last - segment.shift[3]);
      const std::size_t count = m_runs.size();
      detail::append_time_slices(m_runs, field, parity, first, last);
      for (std::size_t run = 0; run < count; ++run) {
        std::byte* to = m_runs[count + run].data();
        if (m_exchange.stays_on_this_rank(i)) {
          detail::copy_bytes<Memory, Memory>(m_exec, to, m_runs[run].data(), m_runs[run].size());
        } else {
          m_exchange.add({i, m_runs[run], to});
        }
      }
    }
  }

  void scatter(const F& field, int slots) const {
    const Work work{0, 2.0 * slots * static_cast<double>(m_exchange.slot_bytes())};
    using Kernel = std::conditional_t<folded, detail::UnpackFoldedHalo<Storage, Slots>,
                                      detail::UnpackHalo<Storage, Slots>>;
    detail::launch(m_exec, context(), "quarkos::halo::unpack", work,
                   slots / Kernel::slots_in_a_call,
                   Kernel{field.raw_accessor().storage, incoming(), m_exchange.map()});
  }

  Exec m_exec;
  detail::Exchange m_exchange;
  Operation m_operation{};
  detail::ByteRuns m_runs;
};

template <class Exec, class F, class... Options>
Halo(const Exec&, const F&, const Options&...) -> Halo<F>;
template <class Exec, class F>
Halo(const Exec&, const F&, const HaloOptions&) -> Halo<F>;

/// Fills the whole border of a field or a host array, once. Collective.
template <class F>
inline void fill_border(const typename F::execution_space& exec, const F& field) {
  Halo<F> halo(exec, field);
  halo.exchange(field);
  detail::fence(exec, "quarkos::fill_border");  // the kernels use the halo's buffers
}

namespace detail {

/// What the library needs of a halo beyond its public interface.
struct HaloInternals {
  /// For the ghosts of the local box moved by `displacement`.
  template <class F>
  static Halo<F> displaced(const typename F::execution_space& exec, const F& like,
                           const Coords& displacement) {
    return {exec, like, {.parity = like.parity()}, displacement, {}};
  }

  /// For exchange() alone, which then leaves a ghost's other components as they are.
  template <class F>
  static Halo<F> of_some_components(const typename F::execution_space& exec, const F& like,
                                    const HaloOptions& options, const ComponentsAcross& across) {
    return {exec, like, options, {}, across};
  }

  /// An accessor that may be made before the ghosts have arrived.
  template <class Halo, class F>
  static auto ghosted(const Halo& halo, const F& field) {
    return halo.ghosted(field);
  }

  template <class Halo, class F>
  static auto interior(const Halo& halo, const F& field) {
    return halo.interior(field);
  }

  template <class Halo>
  static auto& exchange(Halo& halo) {
    return halo.m_exchange;
  }

  /// Packs, and leaves the sending to the caller.
  template <class Halo, class F, class Operation>
  static void begin(const char* call, Halo& halo, const F& field, const Operation& operation) {
    halo.begin(call, field, operation, Faces::all());
  }
};

}  // namespace detail
}  // namespace quarkos

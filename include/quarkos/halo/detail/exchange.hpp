#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <quarkos/field/detail/coverage.hpp>
#include <quarkos/halo/detail/pattern.hpp>

namespace quarkos::detail {

class Courier;

/// The instance of a halo whose buffers are on a GPU.
using Gpu = std::optional<Kokkos::DefaultExecutionSpace>;

template <class Exec>
inline Gpu gpu_of([[maybe_unused]] const Exec& exec) {
  if constexpr (is_host<Exec>) {
    return {};
  } else {
    return exec;
  }
}

/// Bytes of a segment that travel from field to field.
struct Run {
  int segment;
  std::span<std::byte> from;
  std::byte* to;
};

/// The part of a halo that does not depend on the field's type: its pattern, buffers and messages.
/// A round is begin(), the pack kernel, dispatch(), send() and finish().
class Exchange {
 public:
  /// Collective.
  Exchange(const Gpu& gpu, const FieldBase& like, const Cargo& cargo, const HaloOptions& options,
           const Coords& displacement);
  Exchange(Exchange&&) noexcept;
  Exchange& operator=(Exchange&&) noexcept;
  ~Exchange();

  const Lattice& lattice() const { return m_lattice; }
  const HaloOptions& options() const { return m_options; }
  const HaloPattern& pattern() const { return m_pattern; }
  /// The local sites whose stencil, or whose displaced source, lies on this rank.
  const Box& interior() const { return m_interior; }
  std::size_t slot_bytes() const { return m_slot_bytes; }
  Route route(Axis axis, Side side) const;
  /// Whether a round waits for anything but its own kernel.
  bool has_messages() const;
  /// Adds what sets a round's speed, which is the same on all ranks.
  void add_to_key(Tuning& tuning) const;

  // These three belong to the round that began last.
  const SlotMap& map() const { return m_map; }
  void* const* targets() const;
  void* inbox() const;

  void begin(const char* call, const FieldBase& field, Faces faces);
  /// Calls `pack`, which fills the first `slots`, with the order and the teams that the tuner finds
  /// fastest.
  void run_tuned_pack(const Instance& instance, const char* name, Tuning tuning, int slots,
                      const TeamLimits& limits,
                      FunctionRef<void(const SlotMap&, const TeamShape&)> pack) const;
  /// Whether time faces can travel as runs, and whether a segment's are for the instance to copy.
  bool takes_runs() const;
  bool stays_on_this_rank(int segment) const;
  void add(const Run& run);
  /// Queues a GPU's copies behind the work on its instance so far.
  void dispatch();
  /// Waits for that work alone, and starts the messages that have yet to go beyond `faces`. A
  /// host's instance must be idle.
  void send(Faces faces = Faces::all());
  /// Waits for the messages so far.
  void receive();
  void finish();
  /// For ghosts that went straight to a border.
  void forget_ghosts() { m_state = State::empty; }

  /// What can be read of `field` once the ghosts beyond `faces` have arrived.
  Coverage coverage(const FieldBase& field, Faces faces) const;

  void require_match(const char* call, const FieldBase& field) const;
  void require_ghosts(const char* call, const FieldBase& field) const;
  void require_border(const char* call, const FieldBase& field) const;

 private:
  enum class State { empty, in_flight, arrived };

  Lattice m_lattice;
  HaloOptions m_options;
  Box m_interior;
  int m_field_components;
  HaloPattern m_pattern;
  std::size_t m_slot_bytes;
  std::unique_ptr<Courier> m_courier;
  SlotMap m_map{};
  State m_state = State::empty;
};

/// Sends what the exchanges have packed.
void send(const Instance& instance, bool on_host, std::span<Exchange* const> exchanges);

/// The same, and then waits for the ghosts, with `work` running while they travel. The neighbours
/// wait for this rank's faces, so they are sent whatever becomes of the work. Those of the `early`
/// faces arrive before it.
void exchange_around(const Instance& instance, bool on_host, std::span<Exchange* const> exchanges,
                     FunctionRef<void()> work, Faces early = {});

}  // namespace quarkos::detail

#include <quarkos/halo/detail/exchange.hpp>

#include <algorithm>
#include <bit>
#include <exception>

#include <quarkos/lattice/detail/tuned_sweep.hpp>

#include "halo/courier.hpp"
#include "halo/route.hpp"

namespace quarkos::detail {
namespace {

/// Ranks with different patterns would wait for messages that never come.
void require_same_on_all_ranks(const Lattice& lattice, const HaloOptions& options,
                               std::size_t slot_bytes, const Fold& fold) {
  std::vector<double> arguments{
      static_cast<double>(options.corners), static_cast<double>(options.parity),
      static_cast<double>(options.along_axis_only), static_cast<double>(slot_bytes)};
  for (int axis = 0; axis < 4; ++axis) {
    arguments.push_back(fold.parts[axis]);
    arguments.push_back(options.below[axis]);
    arguments.push_back(options.above[axis]);
    for (const Transport transport : options.transports[axis]) {
      arguments.push_back(static_cast<double>(transport));
    }
  }
  communicator_of(lattice).require_same(
      "Halo: the options, the field's components or the SIMD width", arguments);
}

void dispatch(const Instance& instance, bool on_host, std::span<Exchange* const> exchanges) {
  for (Exchange* exchange : exchanges) exchange->dispatch();
  if (on_host && std::ranges::any_of(exchanges, &Exchange::has_messages)) instance.fence();
}

}  // namespace

Exchange::Exchange(const Gpu& gpu, const FieldBase& like, const Cargo& cargo,
                   const HaloOptions& options, const Coords& displacement)
    : m_lattice(without_kept(like.lattice())),
      m_options(options),
      m_interior(m_lattice.geometry().local_box()),
      m_field_components(like.components()),
      m_pattern(
          collectively(m_lattice, [&] { return HaloPattern(like, cargo, options, displacement); })),
      m_slot_bytes(cargo.record_bytes * m_pattern.components) {
  require_same_on_all_ranks(m_lattice, options, m_slot_bytes, cargo.fold);
  for (int axis = 0; axis < 4; ++axis) {
    m_interior.lower[axis] += options.below[axis] + std::max(-displacement[axis], 0);
    m_interior.upper[axis] -= options.above[axis] + std::max(displacement[axis], 0);
  }
  m_courier = std::make_unique<Courier>(gpu, m_lattice, m_pattern, options, m_slot_bytes);
  m_map = collectively(m_lattice, [&] {
    return SlotMap{m_courier->upload(m_pattern.segments),
                   m_courier->upload(m_pattern.chunks),
                   m_courier->upload(m_pattern.segment_of_offset),
                   m_pattern.chosen_components.empty()
                       ? nullptr
                       : m_courier->upload(m_pattern.chosen_components),
                   m_pattern.sent.data(),
                   m_pattern.offsets,
                   m_lattice.geometry(),
                   cargo.fold,
                   m_pattern.has_ghosts,
                   options.parity,
                   options.along_axis_only,
                   {}};
  });
}

Exchange::Exchange(Exchange&&) noexcept = default;
Exchange& Exchange::operator=(Exchange&&) noexcept = default;
Exchange::~Exchange() = default;

Route Exchange::route(Axis axis, Side side) const {
  for (std::size_t i = 0; i < m_pattern.segments.size(); ++i) {
    if (Faces::beyond(axis, side).contains(m_pattern.segments[i].faces)) {
      return m_courier->route(static_cast<int>(i));
    }
  }
  fail("Halo::route: the halo has no ghosts beyond that face");
}

bool Exchange::has_messages() const { return m_courier->has_messages(); }
void* const* Exchange::targets() const { return m_courier->targets(); }
void* Exchange::inbox() const { return m_courier->inbox(); }
bool Exchange::takes_runs() const { return m_courier->takes_runs(); }
bool Exchange::stays_on_this_rank(int segment) const {
  return m_courier->stays_on_this_rank(segment);
}

void Exchange::begin(const char* call, const FieldBase& field, Faces faces) {
  require_match(call, field);
  require(m_state != State::in_flight, call, ": finish the last start first");
  m_courier->begin(faces);
  m_map.travelling = faces;
  m_state = State::in_flight;
}

void Exchange::add_to_key(Tuning& tuning) const {
  int routes = 0;  // a decimal digit for each face
  for (const auto& sides : m_options.transports) {
    for (const Transport wanted : sides) {
      routes = 10 * routes + static_cast<int>(wanted_transport(wanted, m_lattice.transport()));
    }
  }
  detail::add_to_key(tuning, m_lattice);
  tuning.with("grid", m_lattice.grid().values)
      .with("below", m_options.below.values)
      .with("above", m_options.above.values)
      .with("slots", m_pattern.slots)
      .with("slot_bytes", static_cast<int>(m_slot_bytes))
      .with("transports", routes);
}

void Exchange::run_tuned_pack(const Instance& instance, const char* name, Tuning tuning, int slots,
                              const TeamLimits& limits,
                              FunctionRef<void(const SlotMap&, const TeamShape&)> pack) const {
  if (slots == 0) return;
  add_to_key(tuning);
  tuning.with("packed", slots)
      .with("faces", std::bit_cast<int>(m_map.travelling))
      .with("bounds", limits.usual);
  const auto parameters = [&] {
    Parameter order{"pack_order", {static_cast<int>(PackOrder::by_source)}};
    if (m_pattern.segments.size() > 1) {
      order.candidates.push_back(static_cast<int>(PackOrder::face_by_face));
      if (slots == m_pattern.slots)
        order.candidates.push_back(static_cast<int>(PackOrder::interleaved));
    }
    Parameters all = limits.parameters();
    all.push_back(order);
    return all;
  };
  run_tuned(instance, *m_lattice.context(), name, tuning, parameters, [&](const Choice& choice) {
    SlotMap ordered = m_map;
    ordered.chunks += choice[2] * (m_pattern.slots / chunk_slots);
    pack(ordered, {choice[0], choice[1]});
  });
}

void Exchange::add(const Run& run) { m_courier->add(run); }
void Exchange::dispatch() { m_courier->dispatch(); }
void Exchange::send(Faces faces) { m_courier->send(faces); }
void Exchange::receive() { m_courier->receive(); }

void Exchange::finish() {
  require(m_state == State::in_flight, "Halo::finish: call start first");
  receive();
  m_state = State::arrived;
}

Coverage Exchange::coverage(const FieldBase& field, Faces faces) const {
  Coverage covered(field, m_options.below, m_options.above);
  for (int axis = 0; axis < 4; ++axis) {
    if (covered.wraps[axis] != 0) continue;
    const auto arrived = [&](Side side) {
      return faces.contains(Faces::beyond(static_cast<Axis>(axis), side));
    };
    if (!arrived(Side::lower)) covered.reached.lower[axis] = covered.local.box.lower[axis];
    if (!arrived(Side::upper)) covered.reached.upper[axis] = covered.local.box.upper[axis];
  }
  covered.ghost_parity = m_options.parity;
  if (m_options.corners != Corners::all)
    covered.most_faces = m_options.corners == Corners::diagonal ? 2 : 1;
  covered.along_axis_only = m_options.along_axis_only;
  return covered;
}

void Exchange::require_match(const char* call, const FieldBase& field) const {
  require_sites(call, m_lattice, field, m_options.parity);
  require(field.components() == m_field_components, call, ": the field has ", field.components(),
          " components, but the halo was made for ", m_field_components);
}

void Exchange::require_ghosts(const char* call, const FieldBase& field) const {
  require_match(call, field);
  require(m_state == State::arrived, call, ": call start and finish first");
}

void Exchange::require_border(const char* call, const FieldBase& field) const {
  require(at_least(field.border(), m_options.below) && at_least(field.border(), m_options.above),
          call, ": the field's border ", field.border(), " cannot hold ghosts ", m_options.below,
          " deep below and ", m_options.above,
          " above; give it a deeper border, or read them through Halo::accessor");
}

void send(const Instance& instance, bool on_host, std::span<Exchange* const> exchanges) {
  dispatch(instance, on_host, exchanges);
  for (Exchange* exchange : exchanges) exchange->send();
}

void exchange_around(const Instance& instance, bool on_host, std::span<Exchange* const> exchanges,
                     FunctionRef<void()> work, Faces early) {
  const auto send_beyond = [&](Faces faces) {
    for (Exchange* exchange : exchanges) exchange->send(faces);
  };
  dispatch(instance, on_host, exchanges);
  if (!Faces().contains(early)) {
    send_beyond(early);
    for (Exchange* exchange : exchanges) exchange->receive();
  }
  // A host's kernels return when they are done, and a GPU's as soon as they are queued.
  if (on_host) send_beyond(Faces::all());
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  if (!on_host) send_beyond(Faces::all());
  for (Exchange* exchange : exchanges) exchange->finish();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace quarkos::detail

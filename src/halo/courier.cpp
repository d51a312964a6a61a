#include "halo/courier.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace quarkos::detail {
namespace {

bool passes_pinned_memory(const Route& route) {
  return route.transport == Transport::staged || route.transport == Transport::pinned;
}

Tag tag_for(Faces faces) { return Faces::along(Axis::x).contains(faces) ? Tag::early : Tag::usual; }

}  // namespace

Courier::Courier(const Gpu& gpu, Lattice lattice, const HaloPattern& pattern,
                 const HaloOptions& options, std::size_t slot_bytes)
    : m_lattice(std::move(lattice)),
      m_bytes(pattern.slots * slot_bytes),
      m_device(collectively(m_lattice,
                            [&] { return gpu ? make_gpu_device(*gpu) : make_host_device(); })) {
  for (const Segment& segment : pattern.segments) {
    const Transport wanted = options.transports[segment.axis][segment.side];
    m_parcels.push_back({segment.first_slot * slot_bytes, segment.slots * slot_bytes,
                         segment.sender, segment.receiver, segment.faces,
                         wanted_transport(wanted, m_lattice.transport())});
  }
  choose_routes();
  collectively(m_lattice, [&] { allocate_buffers(); });
  open_channels();
  m_has_messages =
      !std::ranges::all_of(m_parcels, [&](const Parcel& parcel) { return stays(parcel); });
}

void Courier::choose_routes() {
  Machine machine = m_device->machine();
  std::set<int> peers;
  const auto route_to = [&](const Parcel& parcel, int rank) {
    const Neighbor neighbor = rank == m_lattice.rank() ? Neighbor::this_rank
                              : communicator_of(m_lattice).shares_node_with(rank)
                                  ? Neighbor::this_node
                                  : Neighbor::other_node;
    Route route = choose_route(parcel.wanted, neighbor, machine);
    if (route.transport == Transport::peer && neighbor == Neighbor::this_node) peers.insert(rank);
    return route;
  };
  const auto choose = [&] {
    for (Parcel& parcel : m_parcels) {
      parcel.out = route_to(parcel, parcel.receiver);
      parcel.in = route_to(parcel, parcel.sender);
    }
  };
  collectively(m_lattice, choose);

  int any_peers = peers.empty() ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &any_peers, 1, MPI_INT, MPI_MAX, communicator_of(m_lattice).handle());
  if (any_peers == 0) return;
  try {
    m_peers.emplace(*m_device, m_lattice, peers, m_bytes);
  } catch (const Error& error) {
    machine.sharing_failure = error.what();
    collectively(m_lattice, choose);
  }
}

void Courier::allocate_buffers() {
  m_inbox = m_peers && m_peers->own_inbox() != nullptr ? m_peers->own_inbox()
                                                       : keep(m_device->allocate(m_bytes));
  // The first pass adds up the sizes, and the second hands out the memory.
  std::byte* on_device = nullptr;
  std::byte* pinned = nullptr;
  for (const bool placing : {false, true}) {
    std::size_t device_bytes = 0;
    std::size_t pinned_bytes = 0;
    for (Parcel& parcel : m_parcels) {
      const auto take = [&](std::byte* memory, std::size_t& used) {
        used += parcel.bytes;
        return placing ? memory + (used - parcel.bytes) : nullptr;
      };
      if (passes_pinned_memory(parcel.in)) parcel.pinned_in = take(pinned, pinned_bytes);
      if (passes_pinned_memory(parcel.out)) parcel.pinned_out = take(pinned, pinned_bytes);
      if (parcel.out.transport == Transport::peer) continue;
      parcel.packed = parcel.out.transport == Transport::pinned ? parcel.pinned_out
                                                                : take(on_device, device_bytes);
    }
    if (placing) break;
    on_device = keep(m_device->allocate(device_bytes));
    pinned = keep(allocate_bytes<PinnedSpace>("quarkos::halo::pinned", pinned_bytes));
    if (pinned_bytes > 0) std::memset(pinned, 0, pinned_bytes);
  }

  std::vector<void*> targets;
  for (const int half : {0, 1}) {
    for (const Parcel& parcel : m_parcels) {
      targets.push_back(parcel.packed != nullptr ? parcel.packed
                        : stays(parcel)
                            ? inbox_half(half) + parcel.offset
                            : m_peers->inbox_of(parcel.receiver) + half * m_bytes + parcel.offset);
    }
  }
  m_targets = upload(targets);
}

void Courier::open_channels() {
  for (Parcel& parcel : m_parcels) {
    for (const int half : {0, 1}) {
      parcel.channels.emplace_back(
          communicator_of(m_lattice).handle(),
          Message{parcel.pinned_out != nullptr ? parcel.pinned_out : parcel.packed,
                  parcel.pinned_in != nullptr ? parcel.pinned_in : inbox_half(half) + parcel.offset,
                  parcel.bytes,
                  parcel.out.transport == Transport::peer ? MPI_PROC_NULL : parcel.receiver,
                  parcel.in.transport == Transport::peer ? MPI_PROC_NULL : parcel.sender,
                  tag_for(parcel.faces)});
    }
  }
}

std::byte* Courier::inbox_half(int half) const {
  return m_inbox + (m_peers && m_peers->own_inbox() != nullptr ? half * m_bytes : 0);
}

void Courier::begin(Faces faces) {
  m_half = 1 - m_half;
  m_peers_stage = Stage::packed;
  for (Parcel& parcel : m_parcels) {
    parcel.stage = faces.contains(parcel.faces) ? Stage::packed : Stage::idle;
    parcel.runs.clear();
  }
}

void Courier::dispatch() {
  if (m_has_messages) m_device->follow_instance();
}

void Courier::send(Faces faces) {
  if (!m_has_messages) return;
  const auto is_due = [&](const Parcel& parcel) {
    return parcel.stage == Stage::packed && faces.contains(parcel.faces);
  };
  for (const Parcel& parcel : m_parcels) {
    if (!is_due(parcel) || parcel.pinned_out == nullptr) continue;
    std::byte* to = parcel.pinned_out;
    if (parcel.runs.empty() && parcel.packed != to) m_device->copy(to, parcel.packed, parcel.bytes);
    for (const Run& run : parcel.runs) {
      m_device->copy(to, run.from.data(), run.from.size());
      to += run.from.size();
    }
  }
  m_device->wait();

  if (m_peers && m_peers_stage == Stage::packed) {
    m_peers->signal();
    m_peers_stage = Stage::sent;
  }
  for (Parcel& parcel : m_parcels) {
    if (!is_due(parcel)) continue;
    parcel.stage = Stage::sent;
    if (parcel.runs.empty() || parcel.pinned_out != nullptr) {
      parcel.channels[m_half].start();
    } else {
      start_runs(parcel);
    }
  }
}

void Courier::start_runs(Parcel& parcel) {
  const auto message_of = [&](const Run& run) {
    return Message{run.from.data(), run.to,        run.from.size(),
                   parcel.receiver, parcel.sender, tag_for(parcel.faces)};
  };
  if (!std::ranges::equal(parcel.runs, parcel.run_channels, {}, message_of, &Channel::message)) {
    parcel.run_channels.clear();
    for (const Run& run : parcel.runs) {
      parcel.run_channels.emplace_back(communicator_of(m_lattice).handle(), message_of(run));
    }
  }
  for (Channel& channel : parcel.run_channels) channel.start();
}

void Courier::receive() {
  if (!m_has_messages) return;
  for (Parcel& parcel : m_parcels) {
    if (parcel.stage != Stage::sent) continue;
    parcel.stage = Stage::idle;
    parcel.channels[m_half].wait();
    for (Channel& channel : parcel.run_channels) channel.wait();
    const std::byte* from = parcel.pinned_in;
    if (from == nullptr) continue;
    if (parcel.runs.empty()) m_device->copy(inbox() + parcel.offset, from, parcel.bytes);
    for (const Run& run : parcel.runs) {
      m_device->copy(run.to, from, run.from.size());
      from += run.from.size();
    }
  }
  if (m_peers && std::exchange(m_peers_stage, Stage::idle) == Stage::sent) m_peers->await_signals();
  m_device->wait();
}

}  // namespace quarkos::detail

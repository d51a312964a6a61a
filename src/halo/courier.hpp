#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <quarkos/halo/detail/exchange.hpp>

#include "halo/channel.hpp"
#include "halo/device.hpp"
#include "halo/peers.hpp"

namespace quarkos::detail {

/// Owns a halo's buffers, and carries each segment by its route. Its calls are those of Exchange.
class Courier {
 public:
  /// Collective.
  Courier(const Gpu& gpu, Lattice lattice, const HaloPattern& pattern, const HaloOptions& options,
          std::size_t slot_bytes);

  /// A table for kernels, which lives as long as the courier.
  template <class T>
  const T* upload(const std::vector<T>& table) {
    void* data = keep(m_device->allocate(table.size() * sizeof(T)));
    if (!table.empty()) m_device->copy(data, table.data(), table.size() * sizeof(T));
    m_device->wait();
    return static_cast<const T*>(data);
  }

  const Route& route(int segment) const { return m_parcels[segment].in; }
  bool has_messages() const { return m_has_messages; }
  bool takes_runs() const { return !m_peers; }
  bool stays_on_this_rank(int segment) const { return stays(m_parcels[segment]); }
  void* const* targets() const { return m_targets + m_half * m_parcels.size(); }
  std::byte* inbox() const { return inbox_half(m_half); }

  void begin(Faces faces);
  void add(const Run& run) { m_parcels[run.segment].runs.push_back(run); }
  void dispatch();
  void send(Faces faces);
  void receive();

 private:
  enum class Stage { idle, packed, sent };

  struct Parcel {
    std::size_t offset;  ///< in the inbox
    std::size_t bytes;
    int sender;
    int receiver;
    Faces faces;
    Transport wanted;
    Stage stage = Stage::idle;
    Route out = {};
    Route in = {};
    std::byte* packed = nullptr;  ///< unless it is packed into an inbox
    std::byte* pinned_out = nullptr;
    std::byte* pinned_in = nullptr;
    /// One for each half of the inbox.
    std::vector<Channel> channels = {};
    std::vector<Run> runs = {};
    /// Kept for as long as the runs stay the same.
    std::vector<Channel> run_channels = {};
  };

  void choose_routes();
  void allocate_buffers();
  void open_channels();
  void start_runs(Parcel& parcel);
  std::byte* keep(Bytes bytes) { return m_memory.emplace_back(std::move(bytes)).get(); }
  std::byte* inbox_half(int half) const;
  bool stays(const Parcel& parcel) const {
    return parcel.out.transport == Transport::peer && parcel.receiver == m_lattice.rank();
  }

  Lattice m_lattice;
  std::size_t m_bytes;
  std::unique_ptr<Device> m_device;
  std::vector<Bytes> m_memory;
  std::optional<Peers> m_peers;
  std::vector<Parcel> m_parcels;  // after the memory, so that their channels wait before it goes
  std::byte* m_inbox = nullptr;
  void* const* m_targets = nullptr;
  bool m_has_messages = false;
  int m_half = 0;
  Stage m_peers_stage = Stage::idle;  // one signal stands for all their parcels
};

}  // namespace quarkos::detail

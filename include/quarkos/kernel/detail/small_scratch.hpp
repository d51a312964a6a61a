#pragma once

/// \file
/// The few bytes that a loop needs beside its fields: its tables, and a host's partial sums.

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include <quarkos/base/detail/divisor.hpp>
#include <quarkos/lattice/detail/kept.hpp>
#include <quarkos/runtime/detail/launch.hpp>
#include <quarkos/runtime/detail/scratch.hpp>

namespace quarkos::detail {

/// The lattice keeps it, so it is apart from the plans' large scratch, which it would otherwise
/// keep alive.
template <class Exec>
struct SmallScratch {
  Exec exec;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>("quarkos::small_scratch");
};

/// A kernel's argument reaches the device in order, and with no buffer to wait for.
struct CopyArgument {
  static constexpr std::size_t most_bytes = 2048;
  std::byte* to;
  std::byte bytes[most_bytes];

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { to[i] = bytes[i]; }
};

/// The long lists of one loop, which go together to where its kernel can read them.
template <class Exec>
class Tables {
 public:
  explicit Tables(const Exec& exec) : m_exec(exec), m_instance(exec) {}

  /// Gives the list's offset.
  std::size_t add(std::span<const std::byte> list, std::size_t alignment) {
    const std::size_t offset = divide_up(m_bytes.size(), alignment) * alignment;
    m_bytes.resize(offset + list.size());
    std::ranges::copy(list, m_bytes.data() + offset);
    return offset;
  }

  void upload(const Lattice& lattice) {
    constexpr std::size_t room_for_sums = is_host<Exec> ? 1 << 17 : 0;
    if (m_bytes.empty()) return;
    Arena& arena = *kept_for<SmallScratch<Exec>>(m_exec, lattice).arena;
    m_data = m_loan.emplace(arena, m_instance, m_bytes.size(), room_for_sums).data();
    if constexpr (is_host<Exec>) {
      std::ranges::copy(m_bytes, m_data);
    } else {
      for (std::size_t at = 0; at < m_bytes.size(); at += CopyArgument::most_bytes) {
        const std::size_t count = std::min(m_bytes.size() - at, CopyArgument::most_bytes);
        CopyArgument kernel{m_data + at, {}};
        std::memcpy(kernel.bytes, m_bytes.data() + at, count);
        launch(m_exec, *lattice.context(), "quarkos::copy_table", {}, count, kernel);
      }
    }
  }

  const std::byte* at(std::size_t offset) const { return m_data + offset; }

 private:
  const Exec& m_exec;
  InstanceOf<Exec> m_instance;
  std::vector<std::byte> m_bytes;
  std::optional<Arena::Loan> m_loan;
  std::byte* m_data = nullptr;
};

}  // namespace quarkos::detail

#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <forward_list>
#include <functional>
#include <list>
#include <string>

#include <quarkos/runtime/detail/communicator.hpp>

#include "runtime/pending_file.hpp"

namespace quarkos::detail {

/// Files that all ranks write and that are committed together. Rank 0 alone makes and renames them.
class StagedFiles {
 public:
  explicit StagedFiles(MPI_Comm comm) : m_ranks(comm) {}

  const Communicator& ranks() const { return m_ranks; }

  /// Collective, and so is `fill`. That gets a path by which every rank can open an empty file.
  void add(const std::filesystem::path& path, std::int64_t bytes,
           const std::function<void(const std::filesystem::path&)>& fill);

  /// Collective.
  void commit();

  /// Async-signal-safe.
  void remove_temporary_files() const noexcept;

 private:
  struct Name {
    std::string text;
    const Name* earlier;
  };

  Communicator m_ranks;
  std::list<PendingFile> m_pending;  // on rank 0
  /// Every rank knows the temporary names, as a launcher kills the rest once one rank has ended. A
  /// signal handler may read the chain at any moment, so it only grows.
  std::forward_list<Name> m_names;
  std::atomic<const Name*> m_latest_name = nullptr;
};

}  // namespace quarkos::detail

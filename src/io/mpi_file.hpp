#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace quarkos::detail {

/// One rank's handle on a file that exists. Nothing here is collective: MPI's collective file calls
/// may hang the other ranks when one fails, so ranks work alone and agree on errors afterwards.
class MpiFile {
 public:
  enum class Access { read, write };

  /// No MPI call moves more than `call_bytes`.
  MpiFile(const std::filesystem::path& path, Access access, std::size_t call_bytes);
  MpiFile(const MpiFile&) = delete;
  MpiFile& operator=(const MpiFile&) = delete;
  ~MpiFile();

  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;

  /// Waits until what was written is on the disk. Some file systems report a full one only here.
  void sync() const;

 private:
  MPI_File m_handle = MPI_FILE_NULL;
  std::size_t m_call_bytes;
};

}  // namespace quarkos::detail

#pragma once

#include <mpi.h>

#include <memory>

namespace quarkos {
namespace detail {

class StagedFiles;

}  // namespace detail

/// Files that appear together or not at all. A write whose WriteOptions::group points here puts its
/// data on the disk, and leaves its path as it was until commit(). What is not committed goes with
/// the group. A write that throws adds nothing.
class OutputGroup {
 public:
  /// Collective. The fields to be written must live on the same ranks, in the same order.
  explicit OutputGroup(MPI_Comm comm);
  OutputGroup(const OutputGroup&) = delete;
  OutputGroup& operator=(const OutputGroup&) = delete;
  ~OutputGroup();

  /// Checks all paths again, and then renames all files. Collective. It leaves the group empty.
  void commit();

  /// For a program's handler of SIGTERM and SIGINT, on every rank, just before the process ends. It
  /// is async-signal-safe, and may run on any thread for as long as the group lives.
  ///
  /// Files that are not committed have no name as a rule, so they vanish however the process ends.
  /// They need one if the ranks span nodes or the file system has no O_TMPFILE, as with NFS. This
  /// call removes those, since the library installs no handler.
  void remove_temporary_files() const noexcept;

  /// Not part of the stable interface.
  friend detail::StagedFiles& staged_files_of(OutputGroup& group) { return *group.m_files; }

 private:
  std::unique_ptr<detail::StagedFiles> m_files;
};

}  // namespace quarkos

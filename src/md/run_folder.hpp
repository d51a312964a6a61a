#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <quarkos/field/field.hpp>
#include <quarkos/io/metadata.hpp>
#include <quarkos/md/ensemble_options.hpp>
#include <quarkos/md/history.hpp>

#include "runtime/open_file.hpp"

namespace quarkos::detail {

/// As a saved configuration names it, or empty.
std::string gauge_action_of(const GaugeMetadata& metadata);

/// As the first rank sees it.
bool exists(const Communicator& ranks, const std::filesystem::path& path);

/// The options in a file, on all ranks.
EnsembleOptions options_in(const Communicator& ranks, const std::filesystem::path& path);

/// The files of a run, which this job has to itself. All calls are collective.
///
/// Each file but the history is replaced in one step. A line of the history is on the disk before
/// its checkpoint, and a checkpoint before its saved configuration. So the checkpoint alone says
/// how far the run is, and no saved configuration is ever computed again.
class RunFolder {
 public:
  using Exec = Kokkos::DefaultExecutionSpace;
  using Links = LinkField<double>;

  struct Checkpoint {
    int trajectory;
    EnsembleOptions options;
    /// Of the run's random numbers.
    std::uint64_t key;
  };

  /// Makes the folder if there is none.
  RunFolder(const Communicator& ranks, std::filesystem::path path);

  const std::filesystem::path& path() const { return m_path; }

  std::optional<Checkpoint> inspect_checkpoint() const;
  /// Those in the folder's own file, which its user may have edited.
  EnsembleOptions read_options() const;
  /// Up to the checkpoint's trajectory, if there is one.
  std::vector<TrajectoryRecord> read_history(std::optional<int> checkpoint);
  void read_links(const Exec& exec, const Links& links) const;

  /// Removes what a job has left beyond the checkpoint.
  void tidy() const;
  void write_options(const EnsembleOptions& options) const;
  void remove_options() const;
  void append(const TrajectoryRecord& record);
  void write_checkpoint(const Exec& exec, const Links& links, const Checkpoint& checkpoint) const;
  /// Leaves a file with these links as it is, and refuses one with others.
  void save_configuration(const Exec& exec, const Links& links, const Checkpoint& state) const;

 private:
  const Communicator& m_ranks;
  std::filesystem::path m_path;
  /// On the first rank. It also holds the lock.
  std::optional<OpenFile> m_history;
  std::int64_t m_history_bytes = 0;
};

}  // namespace quarkos::detail

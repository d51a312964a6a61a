#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "runtime/open_file.hpp"

namespace quarkos::detail {

/// Where a write to a path goes.
struct Destination {
  /// Follows symbolic links, dangling ones too.
  explicit Destination(const std::filesystem::path& path);

  std::filesystem::path folder() const { return target.parent_path(); }

  /// Refuses a disk with fewer bytes free. `what_needs` starts the message.
  void require_room(std::int64_t bytes, const std::string& what_needs = "the file needs") const;

  /// Absolute, and without links.
  std::filesystem::path target;
  /// A new name beside it.
  std::filesystem::path temporary;
};

/// Whether a Destination could have chosen it.
bool is_temporary_name(const std::filesystem::path& path);

/// Refuses a file of a size for which the system would end this process.
void require_within_size_limit(std::int64_t bytes);

/// An empty file with its target's owner, group and permissions. It takes the target's place on
/// commit(), and is removed otherwise.
///
/// It gets its temporary name as late as the file system allows, since a file without a name
/// vanishes even if the process is killed.
class PendingFile {
 public:
  /// Refuses a target that is not a writable regular file, or whose users would change.
  explicit PendingFile(Destination destination);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  const Destination& destination() const { return m_destination; }

  /// Opens the file: without a name, only for this user's processes on this node.
  std::filesystem::path path() const;
  void give_name();

  /// Does all of commit() that may well fail, and leaves the target as it is.
  void prepare();
  /// After prepare().
  void commit();
  /// Makes a commit outlast a crash of the machine.
  void flush_folder() const;

 private:
  void create(mode_t mode);

  Destination m_destination;
  std::optional<OpenFile> m_file;
  bool m_has_name = false;
  /// Held open so that a rename takes an instant, and does not wait for its blocks to be freed.
  std::optional<OpenFile> m_replaced;
};

}  // namespace quarkos::detail

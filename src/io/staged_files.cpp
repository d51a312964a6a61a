#include "io/staged_files.hpp"

#include <unistd.h>

#include <optional>

#include "io/shared_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

/// Equal for two processes of a node if they mean one file. Empty if this one cannot reach it.
std::string identity_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? concatenate(status.st_dev, ' ', status.st_ino) : "";
}

/// `file` is rank 0's. It gets a name only if some rank cannot reach it without.
fs::path path_for_all(const Communicator& ranks, PendingFile* file) {
  const auto current_path = [&] {
    std::string path;
    on_first_rank(ranks, [&] { path = file->path(); });
    return ranks.broadcast(path, 0);
  };
  fs::path path = current_path();
  const std::string identity = ranks.shares_node_with(0) ? identity_of(path) : "";
  int reached = identity == ranks.broadcast(identity, 0) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &reached, 1, MPI_INT, MPI_MIN, ranks.handle());
  if (reached == 1) return path;
  on_first_rank(ranks, [&] { file->give_name(); });
  return current_path();
}

}  // namespace

void StagedFiles::add(const fs::path& path, std::int64_t bytes,
                      const std::function<void(const fs::path&)>& fill) {
  std::optional<Destination> destination;
  on_first_rank(m_ranks, [&] {
    destination.emplace(path);
    for (const PendingFile& other : m_pending) {
      require(other.destination().target != destination->target,
              "the group already has this file; give each output its own");
    }
    destination->require_room(bytes);
  });
  m_ranks.collectively([&] { require_within_size_limit(bytes); });
  m_names.push_front(
      {m_ranks.broadcast(destination ? destination->temporary.string() : "", 0), m_latest_name});
  m_latest_name = &m_names.front();

  std::list<PendingFile> added;
  on_first_rank(m_ranks, [&] { added.emplace_back(*destination); });
  fill(path_for_all(m_ranks, added.empty() ? nullptr : &added.front()));
  m_pending.splice(m_pending.end(), added);
}

void StagedFiles::commit() {
  std::list<PendingFile> files;
  files.swap(m_pending);
  on_first_rank(m_ranks, [&] {
    const auto for_each_file = [&](const auto& step) {
      for (PendingFile& file : files) {
        on_file("commit", file.destination().target, [&] { std::invoke(step, file); });
      }
    };
    for_each_file(&PendingFile::prepare);
    for_each_file(&PendingFile::commit);
    for_each_file(&PendingFile::flush_folder);
  });
}

void StagedFiles::remove_temporary_files() const noexcept {
  for (const Name* name = m_latest_name; name != nullptr; name = name->earlier) {
    unlink(name->text.c_str());
  }
}

}  // namespace quarkos::detail

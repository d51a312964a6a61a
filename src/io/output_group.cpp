#include <quarkos/io/output_group.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <forward_list>
#include <list>

#include "io/shared_file.hpp"
#include "runtime/pending_file.hpp"

namespace quarkos {
namespace detail {

/// All ranks write the files, and rank 0 alone makes and renames them.
class StagedFiles {
 public:
  struct Name {
    std::string text;
    const Name* earlier;
  };

  explicit StagedFiles(MPI_Comm comm) : ranks(comm) {}

  const Communicator ranks;
  std::list<PendingFile> pending;  // on rank 0
  /// Every rank knows the temporary names, as a launcher kills the rest once one rank has ended. A
  /// signal handler may read the chain at any moment, so it only grows.
  std::forward_list<Name> names;
  std::atomic<const Name*> latest_name = nullptr;
};

namespace {

namespace fs = std::filesystem;

/// Equal for two processes of a node if they mean one file. Empty if this one cannot reach it.
std::string identity_of(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? concatenate(status.st_dev, ' ', status.st_ino) : "";
}

/// on_first_rank() for a step that gives a text, which all ranks get.
template <class Step>
std::string text_of_first_rank(const Communicator& ranks, const Step& step) {
  std::string text;
  on_first_rank(ranks, [&] { text = step(); });
  return ranks.broadcast(text, 0);
}

/// Makes a file in `added`, and gives a path by which every rank can open it. It gets a name only
/// if some rank cannot reach it without.
fs::path stage(StagedFiles& files, const fs::path& path, std::int64_t bytes,
               std::list<PendingFile>& added) {
  const Communicator& ranks = files.ranks;
  std::optional<Destination> destination;
  const std::string name = text_of_first_rank(ranks, [&] {
    destination.emplace(path);
    for (const PendingFile& other : files.pending) {
      require(other.destination().target != destination->target,
              "the group already has this file; give each output its own");
    }
    destination->require_room(bytes);
    return destination->temporary;
  });
  ranks.collectively([&] { require_within_size_limit(bytes); });
  files.names.push_front({name, files.latest_name});
  files.latest_name = &files.names.front();

  fs::path first =
      text_of_first_rank(ranks, [&] { return added.emplace_back(*destination).path(); });
  const std::string identity = ranks.shares_node_with(0) ? identity_of(first) : "";
  int reached = identity == ranks.broadcast(identity, 0) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &reached, 1, MPI_INT, MPI_MIN, ranks.handle());
  if (reached == 1) return first;
  on_first_rank(ranks, [&] { added.front().give_name(); });
  return name;
}

}  // namespace

void write_file(const Communicator& ranks, const fs::path& path, Payload payload,
                const WriteOptions& options, const Framing& framing,
                const std::function<Checksum(const fs::path&, const Payload&)>& write_payload) {
  std::optional<OutputGroup> alone;
  StagedFiles& files =
      staged_files_of(options.group != nullptr ? *options.group : alone.emplace(ranks.handle()));
  const Frame draft = ranks.collectively([&] {
    int likeness = MPI_UNEQUAL;
    MPI_Comm_compare(ranks.handle(), files.ranks.handle(), &likeness);
    require(likeness == MPI_CONGRUENT,
            "the group has other ranks than the field; make it with the lattice's communicator");
    // The longest checksum, so that the size is enough for any.
    payload.checksum = {UINT32_MAX, UINT32_MAX};
    return framing(payload, options);
  });
  payload.offset = std::ssize(draft.before);
  const std::int64_t end = payload.offset + payload.bytes();

  std::list<PendingFile> added;  // which a failure removes
  const fs::path temporary = stage(files, path, end + std::ssize(draft.after), added);
  payload.checksum = write_payload(temporary, payload);
  on_first_rank(ranks, [&] {
    const Frame frame = framing(payload, options);
    OpenFile file(temporary, O_WRONLY);
    // The header goes last, so that what a killed writer leaves is in no format.
    file.write(end, std::as_bytes(std::span(frame.after)));
    file.write(0, std::as_bytes(std::span(frame.before)));
    file.flush_and_close();
  });
  files.pending.splice(files.pending.end(), added);
  if (alone) alone->commit();
}

}  // namespace detail

OutputGroup::OutputGroup(MPI_Comm comm) : m_files(std::make_unique<detail::StagedFiles>(comm)) {}

OutputGroup::~OutputGroup() = default;

void OutputGroup::commit() {
  using detail::PendingFile;
  std::list<PendingFile> files;
  files.swap(m_files->pending);
  m_files->ranks.collectively([&] {
    using Step = std::function<void(PendingFile&)>;
    for (const Step& step : std::array<Step, 3>{&PendingFile::prepare, &PendingFile::commit,
                                                &PendingFile::flush_folder}) {
      for (PendingFile& file : files) {
        detail::on_file("commit", file.destination().target, [&] { step(file); });
      }
    }
  });
}

void OutputGroup::remove_temporary_files() const noexcept {
  for (const auto* name = m_files->latest_name.load(); name != nullptr; name = name->earlier) {
    unlink(name->text.c_str());
  }
}

}  // namespace quarkos

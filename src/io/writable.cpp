#include <quarkos/io/writable.hpp>

#include <fcntl.h>

#include <map>
#include <set>

#include "io/shared_file.hpp"
#include "runtime/pending_file.hpp"

namespace quarkos {
namespace {

constexpr const char* call = "check_writable";

void check_destinations(const std::vector<PlannedFile>& files) {
  struct Disk {
    detail::Destination first;
    int files = 0;
    std::int64_t bytes = 0;
  };
  std::map<dev_t, Disk> disks;
  std::set<std::filesystem::path> targets;
  for (const PlannedFile& file : files) {
    detail::on_file(call, file.path, [&] {
      const detail::Destination destination(file.path);
      const detail::PendingFile trial(destination);
      detail::require(targets.insert(destination.target).second,
                      "two outputs go to this file; give each its own");
      const dev_t device = detail::OpenFile(destination.folder(), O_PATH).status().st_dev;
      Disk& disk = disks.try_emplace(device, Disk{destination}).first->second;
      ++disk.files;
      disk.bytes += file.bytes;
    });
  }
  for (const auto& entry : disks) {
    const Disk& disk = entry.second;
    detail::on_file(call, disk.first.target, [&] {
      disk.first.require_room(
          disk.bytes, disk.files == 1
                          ? "the file needs"
                          : detail::concatenate("the ", disk.files, " files on its disk need"));
    });
  }
}

}  // namespace

void check_writable(MPI_Comm comm, const std::filesystem::path& path) {
  check_writable(comm, std::vector{PlannedFile{path, 0}});
}

std::int64_t check_writable(MPI_Comm comm, const std::vector<PlannedFile>& files) {
  const detail::Communicator ranks(comm);
  std::string listing;
  for (const PlannedFile& file : files) {
    listing +=
        detail::concatenate(listing.empty() ? "" : ", ", file.path, " of ", file.bytes, " bytes");
  }
  const std::string of_first_rank = ranks.broadcast(listing, 0);
  return ranks.collectively([&] {
    detail::require(listing == of_first_rank, call, ": the files (", listing,
                    ") differ from rank 0's (", of_first_rank, "); pass the same on all ranks");
    std::int64_t total = 0;
    for (const PlannedFile& file : files) {
      detail::on_file(call, file.path, [&] {
        detail::require(0 <= file.bytes && file.bytes <= INT64_MAX - total, "a size of ",
                        file.bytes, " bytes is absurd; give the file's");
        detail::require_within_size_limit(file.bytes);
      });
      total += file.bytes;
    }
    if (ranks.rank() == 0) check_destinations(files);
    return total;
  });
}

}  // namespace quarkos

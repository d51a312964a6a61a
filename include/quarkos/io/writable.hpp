#pragma once

/// \file
/// Checks that let a program fail before it computes what it would write. They are collective,
/// throw on all ranks or on none, and change nothing.

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <vector>

namespace quarkos {

/// Throws if a file cannot be made or replaced at `path`.
void check_writable(MPI_Comm comm, const std::filesystem::path& path);

struct PlannedFile {
  std::filesystem::path path;
  std::int64_t bytes;
};

/// The same for each of the files. It also throws if two are one file, if one passes a rank's file
/// size limit, or if those on one disk do not fit there together, beside the files that they
/// replace. That message gives their total. Returns the total of all.
std::int64_t check_writable(MPI_Comm comm, const std::vector<PlannedFile>& files);

}  // namespace quarkos

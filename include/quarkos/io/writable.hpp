#pragma once

#include <mpi.h>

#include <filesystem>

namespace quarkos {

/// Throws on all ranks if a file cannot be made or replaced at `path`, and changes nothing. It lets
/// a program fail before it computes what it would write. Collective.
void check_writable(MPI_Comm comm, const std::filesystem::path& path);

}  // namespace quarkos

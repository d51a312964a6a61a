#include <quarkos/io/writable.hpp>

#include "core/pending_file.hpp"
#include "io/shared_file.hpp"

namespace quarkos {

void check_writable(MPI_Comm comm, const std::filesystem::path& path) {
  const detail::Communicator ranks(comm);
  detail::on_file("check_writable", path, [&] {
    detail::require_same_arguments(ranks, path.string());
    ranks.collectively([&] {
      if (ranks.rank() == 0) const detail::PendingFile trial(path, 0);
    });
  });
}

}  // namespace quarkos

#include "core/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include <quarkos/core/error.hpp>

namespace quarkos::detail {

namespace fs = std::filesystem;

PendingFile::PendingFile(const fs::path& target, std::int64_t bytes) {
  require(target.has_filename(), "the path names no file");
  std::error_code error;
  const fs::file_status status = fs::status(target, error);
  require(fs::status_known(status), error.message());
  if (fs::exists(status)) {
    // A rename would replace a device or a pipe, and ignore that a file is read-only.
    require(fs::is_regular_file(status), "this is not a regular file; name another");
    require(faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) == 0,
            "the file is read-only; name another");
  }
  m_target = fs::exists(status) ? fs::canonical(target) : fs::absolute(target);

  const fs::path folder = m_target.parent_path();
  const fs::space_info space = fs::space(folder, error);
  // Some network file systems report no size at all.
  require(error || space.capacity == 0 || space.available >= static_cast<std::uintmax_t>(bytes),
          "the file needs ", bytes, " bytes, and the disk has ", space.available,
          " free; make room or write elsewhere");

  std::random_device random;
  const fs::path temporary = folder / concatenate("quarkos-", std::hex, random(), random(), ".tmp");
  std::FILE* file = std::fopen(temporary.c_str(), "wx");
  const std::error_code cause(errno, std::generic_category());
  require(file != nullptr, "cannot make a file in ", folder, " (", cause.message(),
          "); name a folder that exists and is writable");
  std::fclose(file);
  m_temporary = temporary;
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!m_temporary.empty()) fs::remove(m_temporary, ignored);
}

void PendingFile::commit() {
  std::error_code error;
  const fs::file_status old = fs::status(m_target, error);
  if (fs::exists(old)) fs::permissions(m_temporary, old.permissions(), error);
  fs::rename(m_temporary, m_target, error);
  require(!error, "cannot replace the file (", error.message(), "); name another");
  m_temporary.clear();
}

}  // namespace quarkos::detail

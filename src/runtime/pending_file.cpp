#include "runtime/pending_file.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/resource.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_descriptors = "/proc/self/fd/";

/// The status of the file that a write would replace, if there is one.
std::optional<struct stat> replaceable_file(const fs::path& target) {
  struct stat status {};
  if (stat(target.c_str(), &status) != 0) {
    if (errno != ENOENT && errno != ENOTDIR) fail(last_system_error(), "; check the path");
    return std::nullopt;
  }
  // A rename would replace a device or a pipe, and ignore that a file is read-only.
  require(S_ISREG(status.st_mode), "this is not a regular file; name another");
  require(faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) == 0,
          "the file is read-only; name another");
  return status;
}

/// Only root may give a file away, or to a group that is not the writer's. Either is done without
/// only where it gives no rights of its own.
void copy_owners(const OpenFile& file, const struct stat& old, const fs::path& folder) {
  constexpr auto unchanged = static_cast<id_t>(-1);
  const auto rights = [&](int shift) { return old.st_mode >> shift & (S_IROTH | S_IWOTH); };
  const struct stat made = file.status();
  const bool keeps_group =
      made.st_gid == old.st_gid || fchown(file.descriptor(), unchanged, old.st_gid) == 0;
  require(keeps_group || rights(3) == rights(0), "a new file cannot be given this one's group (",
          old.st_gid, "), which would change who may use it; name another, or change its group");

  if (made.st_uid == old.st_uid || fchown(file.descriptor(), old.st_uid, unchanged) == 0) return;
  const struct stat around = OpenFile(folder, O_PATH).status();
  const bool only_owners_replace = (around.st_mode & S_ISVTX) != 0 && around.st_uid != geteuid();
  require(rights(6) == rights(3) && !only_owners_replace, "the file belongs to another user (",
          old.st_uid, "), and a new one cannot be given to them; name another");
}

/// The access control list counts too: with one, the mode's group bits are not the group's, and a
/// new file may have inherited one from its folder.
void copy_permissions(const OpenFile& file, const struct stat& old, const fs::path& target) {
  constexpr const char* list_name = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t bytes = getxattr(target.c_str(), list_name, list.data(), list.size());
  const bool list_is_copied =
      bytes > 0 ? fsetxattr(file.descriptor(), list_name, list.data(), bytes, 0) == 0
                : fgetxattr(file.descriptor(), list_name, nullptr, 0) <= 0 ||
                      fremovexattr(file.descriptor(), list_name) == 0;
  if (!list_is_copied || (file.status().st_mode != old.st_mode &&
                          fchmod(file.descriptor(), old.st_mode & ALLPERMS) != 0)) {
    fail("cannot give a new file this one's permissions (", last_system_error(), "); name another");
  }
}

}  // namespace

Destination::Destination(const fs::path& path) {
  require(path.has_filename(), "the path names no file");
  replaceable_file(path);  // which refuses a loop of links
  std::error_code unreadable;
  target = fs::absolute(path);
  while (fs::is_symlink(target, unreadable)) target = folder() / fs::read_symlink(target);
  std::error_code error;
  const fs::path real_folder = fs::canonical(folder(), error);
  require(!error, "cannot make a file in ", folder(), " (", error.message(),
          "); name a folder that exists and is writable");
  target = real_folder / target.filename();
  std::random_device random;
  temporary = real_folder / concatenate("quarkos-", std::hex, random(), random(), ".tmp");
}

bool is_temporary_name(const fs::path& path) {
  const std::string stem = path.stem();
  return path.extension() == ".tmp" && stem.starts_with("quarkos-") &&
         stem.find_last_not_of("0123456789abcdef") == stem.find('-');
}

void Destination::require_room(std::int64_t bytes, const std::string& what_needs) const {
  std::error_code error;
  const fs::space_info space = fs::space(folder(), error);
  // Some network file systems report no size at all.
  require(error || space.capacity == 0 || std::cmp_less_equal(bytes, space.available), what_needs,
          ' ', bytes, " bytes, and the disk has ", space.available,
          " free; make room or write elsewhere");
}

void require_within_size_limit(std::int64_t bytes) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  require(std::cmp_less_equal(bytes, limit.rlim_cur), "cannot write ", bytes,
          " bytes, as the file size limit is ", limit.rlim_cur, "; raise it with ulimit -f");
}

PendingFile::PendingFile(Destination destination) : m_destination(std::move(destination)) {
  const std::optional<struct stat> old = replaceable_file(m_destination.target);
  // Until it has the old file's permissions, nobody may open it for reading.
  create(old ? S_IWUSR : DEFFILEMODE);
  if (!old) return;
  try {
    copy_owners(*m_file, *old, m_destination.folder());
    copy_permissions(*m_file, *old, m_destination.target);
  } catch (...) {
    if (m_has_name) unlink(m_destination.temporary.c_str());
    throw;
  }
}

void PendingFile::create(mode_t mode) {
  const fs::path folder = m_destination.folder();
  const bool can_name_later = access(own_descriptors, X_OK) == 0;
  int descriptor =
      can_name_later ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
  if (descriptor < 0) {  // network file systems have no O_TMPFILE
    descriptor =
        open(m_destination.temporary.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0) {
      fail("cannot make a file in ", folder, " (", last_system_error(),
           "); name a folder that exists and is writable");
    }
    m_has_name = true;
  }
  m_file.emplace(descriptor);
}

PendingFile::~PendingFile() {
  m_file.reset();  // NFS keeps a name for a file that is open
  if (m_has_name) unlink(m_destination.temporary.c_str());
}

fs::path PendingFile::path() const {
  if (m_has_name) return m_destination.temporary;
  return fs::canonical(own_descriptors) / std::to_string(m_file->descriptor());
}

void PendingFile::give_name() {
  if (m_has_name) return;
  const fs::path nameless = path();
  if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, m_destination.temporary.c_str(),
             AT_SYMLINK_FOLLOW) != 0) {
    fail("cannot name the new file (", last_system_error(), "); check the folder");
  }
  m_has_name = true;
}

void PendingFile::prepare() {
  // A file that is named already may be on NFS, which would keep a name for the old one too.
  if (replaceable_file(m_destination.target) && !m_has_name) {
    m_replaced.emplace(m_destination.target, O_PATH);
  }
  give_name();
  m_file->flush_and_close();
}

void PendingFile::commit() {
  std::error_code error;
  fs::rename(m_destination.temporary, m_destination.target, error);
  require(!error, "cannot replace the file (", error.message(), "); name another");
  m_has_name = false;
}

void PendingFile::flush_folder() const {
  const fs::path folder = m_destination.folder();
  // A folder that cannot be read cannot be flushed, and neither can one on some file systems.
  if (faccessat(AT_FDCWD, folder.c_str(), R_OK, AT_EACCESS) != 0) return;
  const OpenFile opened(folder, O_RDONLY);
  if (fsync(opened.descriptor()) != 0 && errno != EINVAL) {
    fail("the file is in place, but its folder cannot be flushed (", last_system_error(),
         "); check the disk");
  }
}

}  // namespace quarkos::detail

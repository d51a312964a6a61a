#include "runtime/open_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <quarkos/base/error.hpp>

namespace quarkos::detail {
namespace {

constexpr const char* read_remedy = "check that all ranks see the same, whole file";
constexpr const char* write_remedy = "check the free space and the quota";

void check(bool succeeded, const char* action, const char* remedy) {
  if (!succeeded) fail("cannot ", action, " the file (", last_system_error(), "); ", remedy);
}

/// A program's signal handler may interrupt any call that waits.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

template <class Call, class Byte>
void move_all(Call call, int descriptor, std::int64_t offset, std::span<Byte> bytes,
              const char* action, const char* remedy) {
  while (!bytes.empty()) {
    const ssize_t moved =
        uninterrupted([&] { return call(descriptor, bytes.data(), bytes.size(), offset); });
    check(moved >= 0, action, remedy);
    require(moved > 0, "cannot ", action, " the file, which ends at byte ", offset, "; ", remedy);
    offset += moved;
    bytes = bytes.subspan(moved);
  }
}

}  // namespace

std::string last_system_error() { return std::generic_category().message(errno); }

OpenFile::OpenFile(const std::filesystem::path& path, int flags)
    : m_descriptor(uninterrupted([&] { return open(path.c_str(), flags | O_CLOEXEC, 0666); })) {
  check(m_descriptor >= 0, "open",
        "check its permissions, and that it is in a folder that exists for all ranks");
}

OpenFile::~OpenFile() {
  if (m_descriptor >= 0) close(m_descriptor);
}

struct stat OpenFile::status() const {
  struct stat result {};
  check(fstat(m_descriptor, &result) == 0, "inspect", read_remedy);
  return result;
}

void OpenFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  move_all(pread, m_descriptor, offset, bytes, "read", read_remedy);
}

void OpenFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  move_all(pwrite, m_descriptor, offset, bytes, "write", write_remedy);
}

void OpenFile::flush_and_close() {
  check(uninterrupted([&] { return fsync(m_descriptor); }) == 0, "write", write_remedy);
  // An interrupted close has still closed the file.
  check(close(std::exchange(m_descriptor, -1)) == 0 || errno == EINTR, "write", write_remedy);
}

}  // namespace quarkos::detail

// Preloaded into the program, it stands for a file system without O_TMPFILE, such as NFS, and for a
// signal that comes at the worst time. $INTERRUPT holds a function's name, the number of its call
// and the signal to send before that call, as in "fsync 2 15". A pwrite first writes half of its
// bytes, and with the signal 0 then finds the disk full.

#include <dlfcn.h>
#include <linux/fcntl.h>
#include <sys/types.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>

extern "C" int raise(int signal) noexcept;

namespace {

/// The signal, if this is the call.
std::optional<int> count_call(const std::string& function) {
  static int calls = 0;
  const char* setting = std::getenv("INTERRUPT");
  std::string name;
  int call = 0;
  int signal = 0;
  std::istringstream(setting != nullptr ? setting : "") >> name >> call >> signal;
  return name == function && ++calls == call ? std::optional(signal) : std::nullopt;
}

template <class Function>
Function* next(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" int open(const char* path, int flags, ...) {
  if ((flags & O_TMPFILE) == O_TMPFILE) {
    errno = EOPNOTSUPP;
    return -1;
  }
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return next(open, "open")(path, flags, mode);
}

extern "C" int fsync(int file) {
  if (const auto signal = count_call("fsync")) raise(*signal);
  return next(fsync, "fsync")(file);
}

extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  const auto signal = count_call("pwrite");
  const ssize_t written = next(pwrite, "pwrite")(file, bytes, signal ? count / 2 : count, offset);
  if (!signal) return written;
  raise(*signal);
  errno = ENOSPC;
  return -1;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
extern "C" int rename(const char* from, const char* to) noexcept {
  if (const auto signal = count_call("rename")) raise(*signal);
  return next(rename, "rename")(from, to);
}

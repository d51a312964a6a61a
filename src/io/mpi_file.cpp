#include "io/mpi_file.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>

#include <quarkos/core/error.hpp>

namespace quarkos::detail {
namespace {

constexpr const char* read_remedy = "check that all ranks see the same, whole file";
constexpr const char* write_remedy =
    "check the free space, the quota, and that all ranks see the folder";

void check(int code, const char* action, const char* remedy) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(code, text, &length);
  fail("cannot ", action, " the file (", std::string(text, length), "); ", remedy);
}

/// MPI may report success for a call that moved only some of the bytes.
template <class Call, class Byte>
void move_all(Call call, MPI_File file, std::int64_t offset, std::span<Byte> bytes,
              std::size_t call_bytes, const char* action, const char* remedy) {
  while (!bytes.empty()) {
    const auto wanted = static_cast<int>(std::min(bytes.size(), call_bytes));
    MPI_Status status;
    check(call(file, offset, bytes.data(), wanted, MPI_BYTE, &status), action, remedy);
    int moved = 0;
    MPI_Get_count(&status, MPI_BYTE, &moved);
    require(0 < moved && moved <= wanted, "cannot ", action, " the file at byte ", offset, "; ",
            remedy);
    offset += moved;
    bytes = bytes.subspan(moved);
  }
}

}  // namespace

MpiFile::MpiFile(const std::filesystem::path& path, Access access, std::size_t call_bytes)
    : m_call_bytes(call_bytes) {
  const bool reading = access == Access::read;
  const char* remedy = reading ? read_remedy : write_remedy;

  // Open MPI 4 cannot open a name of one letter and aborts on one of nearly 256 bytes, and ROMIO
  // takes what precedes a colon for a file system. The name of a descriptor has none of these.
  constexpr std::size_t longest_name = 200;
  std::string name = std::filesystem::absolute(path);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> alias(nullptr, std::fclose);
  if (name.size() > longest_name || name.find(':') != std::string::npos) {
    alias.reset(std::fopen(path.c_str(), reading ? "r" : "r+"));
    require(alias != nullptr, "cannot open the file; ", remedy);
    name = "/dev/fd/" + std::to_string(fileno(alias.get()));
  }
  check(MPI_File_open(MPI_COMM_SELF, name.c_str(), reading ? MPI_MODE_RDONLY : MPI_MODE_WRONLY,
                      MPI_INFO_NULL, &m_handle),
        "open", remedy);
  MPI_File_set_errhandler(m_handle, MPI_ERRORS_RETURN);
}

MpiFile::~MpiFile() { MPI_File_close(&m_handle); }

void MpiFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  move_all(MPI_File_read_at, m_handle, offset, bytes, m_call_bytes, "read", read_remedy);
}

void MpiFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  move_all(MPI_File_write_at, m_handle, offset, bytes, m_call_bytes, "write", write_remedy);
}

void MpiFile::sync() const { check(MPI_File_sync(m_handle), "write", write_remedy); }

}  // namespace quarkos::detail

#include "io/shared_file.hpp"

#include <cerrno>
#include <fstream>
#include <optional>
#include <type_traits>

#include "core/pending_file.hpp"
#include "io/mpi_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

std::string from_first_rank(const Communicator& ranks, std::string text) {
  auto length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, ranks.handle());
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, ranks.handle());
  return text;
}

template <class Step>
void on_first_rank(const Communicator& ranks, const Step& step) {
  ranks.collectively([&] {
    if (ranks.rank() == 0) step();
  });
}

std::ifstream open_regular_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  require(!error, "cannot open the file (", error.message(), "); check the path");
  require(fs::is_regular_file(status), "this is not a regular file; check the path");
  std::ifstream file(path, std::ios::binary);
  error.assign(errno, std::generic_category());
  require(file.is_open(), "cannot open the file (", error.message(), "); check its permissions");
  return file;
}

}  // namespace

void require_same_arguments(const Communicator& ranks, const std::string& arguments) {
  const std::string first = from_first_rank(ranks, arguments);
  ranks.collectively([&] {
    require(arguments == first, "the arguments (", arguments, ") differ from rank 0's (", first,
            "); pass the same on all ranks");
  });
}

void require_same_arguments(const Communicator& ranks, const fs::path& path, FileFormat format,
                            std::size_t arrays, const WriteOptions& options) {
  const char* precision = !options.precision                            ? "unset"
                          : options.precision == FilePrecision::float32 ? "float32"
                                                                        : "float64";
  require_same_arguments(
      ranks, concatenate(path, ", format ", ranks.collectively([&] { return to_string(format); }),
                         ", precision ", precision, ", fields ", arrays, ", logical name \"",
                         options.logical_name, '"'));
}

Payload read_header(const Communicator& ranks, const fs::path& path,
                    const std::function<Payload(std::istream&)>& parse) {
  require_same_arguments(ranks, path.string());
  Payload payload;
  on_first_rank(ranks, [&] {
    std::ifstream file = open_regular_file(path);
    payload = parse(file);
  });
  static_assert(std::is_trivially_copyable_v<Payload>);
  MPI_Bcast(&payload, sizeof payload, MPI_BYTE, 0, ranks.handle());
  return payload;
}

void write_file(const Communicator& ranks, const fs::path& path, Payload payload,
                const WriteOptions& options,
                const std::function<Checksum(const fs::path&, const Payload&)>& write_payload) {
  const Frame draft = ranks.collectively([&] { return frame_for(payload, options); });
  payload.offset = static_cast<std::int64_t>(draft.before.size());
  const std::int64_t end = payload.offset + payload.bytes();

  std::optional<PendingFile> pending;
  on_first_rank(ranks, [&] { pending.emplace(path, end + draft.after.size()); });
  const fs::path temporary = from_first_rank(ranks, pending ? pending->path().string() : "");
  payload.checksum = write_payload(temporary, payload);

  on_first_rank(ranks, [&] {
    const Frame frame = frame_for(payload, options);
    {
      const MpiFile file(temporary, MpiFile::Access::write, options.chunk_bytes);
      // The header goes last, so that what a killed writer leaves is in no format.
      file.write(end, std::as_bytes(std::span(frame.after)));
      file.write(0, std::as_bytes(std::span(frame.before)));
      file.sync();
    }
    pending->commit();
  });
}

}  // namespace quarkos::detail

#include "io/shared_file.hpp"

#include <fcntl.h>

#include <cerrno>
#include <fstream>
#include <optional>
#include <type_traits>

#include <quarkos/io/output_group.hpp>

#include "io/staged_files.hpp"
#include "runtime/open_file.hpp"

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

/// Gives every rank rank 0's values.
class FromFirstRank {
 public:
  explicit FromFirstRank(const Communicator& ranks) : m_ranks(ranks) {}

  template <class... Values>
  void operator()(Values&... values) const {
    (take(values), ...);
  }

 private:
  template <class Plain>
  void take(Plain& value) const {
    static_assert(std::is_trivially_copyable_v<Plain>);
    MPI_Bcast(&value, sizeof value, MPI_BYTE, 0, m_ranks.handle());
  }
  void take(std::string& text) const { text = m_ranks.broadcast(text, 0); }
  void take(std::pair<std::string, std::string>& entry) const {
    (*this)(entry.first, entry.second);
  }

  template <class Value>
  void take(std::vector<Value>& values) const {
    std::size_t size = values.size();
    take(size);
    values.resize(size);
    for (Value& value : values) take(value);
  }

  void take(GaugeMetadata& metadata) const {
    // A binding, so that a new member cannot be forgotten.
    auto& [name, number, id, label, date, boundaries, entries, file_xml, record_xml] = metadata;
    (*this)(name, number, id, label, date, entries, file_xml, record_xml);
    for (std::string& boundary : boundaries) take(boundary);
  }

  const Communicator& m_ranks;
};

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
  const std::string first = ranks.broadcast(arguments, 0);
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
      ranks,
      concatenate(path, ", format ", ranks.collectively([&] { return to_string(format); }),
                  ", precision ", precision, ", fields ", arrays, ", logical name \"",
                  options.logical_name, '"', options.group == nullptr ? "" : ", in a group"));
  GaugeMetadata of_first_rank = options.metadata;
  FromFirstRank{ranks}(of_first_rank);
  ranks.collectively([&] {
    require(options.metadata == of_first_rank,
            "the metadata differ from rank 0's; pass the same on all ranks");
  });
}

Header read_header(const Communicator& ranks, const fs::path& path,
                   const std::function<Header(std::istream&)>& parse) {
  require_same_arguments(ranks, path.string());
  Header header;
  std::string missing_extents;  // the ranks agree on an error's text, but not on its type
  on_first_rank(ranks, [&] {
    std::ifstream file = open_regular_file(path);
    try {
      header = parse(file);
    } catch (const MissingExtents& error) {
      missing_extents = error.what();
    }
  });
  FromFirstRank{ranks}(missing_extents, header.payload, header.metadata, header.gauge_fields,
                       header.other_contents);
  if (!missing_extents.empty()) throw MissingExtents(missing_extents);
  return header;
}

bool starts_as_gauge_file(const Communicator& ranks, const fs::path& path) {
  require_same_arguments(ranks, path.string());
  bool answer = false;
  on_first_rank(ranks, [&] {
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) return;
    std::ifstream file = open_regular_file(path);
    answer = has_gauge_signature(file);
  });
  FromFirstRank{ranks}(answer);
  return answer;
}

void write_file(const Communicator& ranks, const fs::path& path, Payload payload,
                const WriteOptions& options,
                const std::function<Checksum(const fs::path&, const Payload&)>& write_payload) {
  std::optional<StagedFiles> alone;
  StagedFiles& files =
      options.group != nullptr ? staged_files_of(*options.group) : alone.emplace(ranks.handle());
  const Frame draft = ranks.collectively([&] {
    int likeness = MPI_UNEQUAL;
    MPI_Comm_compare(ranks.handle(), files.ranks().handle(), &likeness);
    require(likeness == MPI_CONGRUENT,
            "the group has other ranks than the field; make it with the lattice's communicator");
    // The longest checksum, so that the size is enough for any.
    payload.checksum = {UINT32_MAX, UINT32_MAX};
    return frame_for(payload, options);
  });
  payload.offset = std::ssize(draft.before);
  const std::int64_t end = payload.offset + payload.bytes();

  files.add(path, end + std::ssize(draft.after), [&](const fs::path& temporary) {
    payload.checksum = write_payload(temporary, payload);
    on_first_rank(ranks, [&] {
      const Frame frame = frame_for(payload, options);
      OpenFile file(temporary, O_WRONLY);
      // The header goes last, so that what a killed writer leaves is in no format.
      file.write(end, std::as_bytes(std::span(frame.after)));
      file.write(0, std::as_bytes(std::span(frame.before)));
      file.flush_and_close();
    });
  });
  if (alone) alone->commit();
}

}  // namespace quarkos::detail

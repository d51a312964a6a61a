#include "io/shared_file.hpp"

#include <cerrno>
#include <fstream>
#include <type_traits>

namespace quarkos::detail {
namespace {

namespace fs = std::filesystem;

/// Gives every rank rank 0's values.
template <class Value, class... Others>
void spread(const Communicator& ranks, Value& value, Others&... others) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    MPI_Bcast(&value, sizeof value, MPI_BYTE, 0, ranks.handle());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = ranks.broadcast(value, 0);
  } else if constexpr (std::is_same_v<Value, GaugeMetadata>) {
    // A binding, so that a new member cannot be forgotten.
    auto& [name, number, id, label, date, boundaries, entries, file_xml, record_xml] = value;
    spread(ranks, name, number, id, label, date, entries, file_xml, record_xml);
    for (std::string& boundary : boundaries) spread(ranks, boundary);
  } else if constexpr (std::is_same_v<Value, std::pair<std::string, std::string>>) {
    spread(ranks, value.first, value.second);
  } else {
    std::size_t size = value.size();
    spread(ranks, size);
    value.resize(size);
    for (auto& element : value) spread(ranks, element);
  }
  (spread(ranks, others), ...);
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
      ranks, concatenate(path, ", format ", ranks.collectively([&] { return to_string(format); }),
                         ", precision ", precision, ", fields ", arrays, ", logical name \"",
                         options.logical_name, '"', options.group == nullptr ? "" : ", in a group",
                         options.components_first ? ", components first" : ""));
  GaugeMetadata of_first_rank = options.metadata;
  spread(ranks, of_first_rank);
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
  spread(ranks, missing_extents, header.payload, header.metadata, header.gauge_fields,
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
  spread(ranks, answer);
  return answer;
}

}  // namespace quarkos::detail

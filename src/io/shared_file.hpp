#pragma once

/// \file
/// The collective steps around a payload. Rank 0 alone reads and writes headers, and makes and
/// renames files.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <string>

#include <quarkos/core/communicator.hpp>

#include "io/formats.hpp"
#include "io/payload.hpp"

namespace quarkos::detail {

/// Runs `work`, and puts the call and the file before the text of its Error.
template <class Work>
auto on_file(const char* call, const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail(call, ": ", path, ": ", error.what());
  }
}

void require_same_arguments(const Communicator& ranks, const std::string& arguments);

/// For a call that writes `arrays` fields.
void require_same_arguments(const Communicator& ranks, const std::filesystem::path& path,
                            FileFormat format, std::size_t arrays, const WriteOptions& options);

Payload read_header(const Communicator& ranks, const std::filesystem::path& path,
                    const std::function<Payload(std::istream&)>& parse);

/// `write_payload` is collective. It gets the temporary file and the payload with its offset, and
/// returns the checksum.
void write_file(
    const Communicator& ranks, const std::filesystem::path& path, Payload payload,
    const WriteOptions& options,
    const std::function<Checksum(const std::filesystem::path&, const Payload&)>& write_payload);

}  // namespace quarkos::detail

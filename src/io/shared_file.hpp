#pragma once

/// \file
/// The collective steps around a payload. Rank 0 alone reads and writes headers.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <string>

#include <quarkos/runtime/detail/communicator.hpp>

#include "io/formats.hpp"

namespace quarkos::detail {

/// Runs `work`, and puts the call and the file before the text of its Error.
template <class Work>
auto on_file(const char* call, const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const MissingExtents& error) {
    throw MissingExtents(concatenate(call, ": ", path, ": ", error.what()));
  } catch (const ChecksumMismatch& error) {
    throw ChecksumMismatch(concatenate(call, ": ", path, ": ", error.what()));
  } catch (const Error& error) {
    fail(call, ": ", path, ": ", error.what());
  }
}

/// Runs `step` on rank 0, and throws on all ranks if it threw.
template <class Step>
void on_first_rank(const Communicator& ranks, const Step& step) {
  ranks.collectively([&] {
    if (ranks.rank() == 0) step();
  });
}

void require_same_arguments(const Communicator& ranks, const std::string& arguments);

/// For a call that writes `arrays` fields.
void require_same_arguments(const Communicator& ranks, const std::filesystem::path& path,
                            FileFormat format, std::size_t arrays, const WriteOptions& options);

Header read_header(const Communicator& ranks, const std::filesystem::path& path,
                   const std::function<Header(std::istream&)>& parse);

/// False if there is no regular file.
bool starts_as_gauge_file(const Communicator& ranks, const std::filesystem::path& path);

/// `write_payload` is collective. It gets the temporary file and the payload with its offset, and
/// returns the checksum.
void write_file(
    const Communicator& ranks, const std::filesystem::path& path, Payload payload,
    const WriteOptions& options, const Framing& framing,
    const std::function<Checksum(const std::filesystem::path&, const Payload&)>& write_payload);

}  // namespace quarkos::detail

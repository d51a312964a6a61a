#pragma once

/// \file
/// Fields from and to files, with one field for each of a payload's arrays. Collective.

#include <filesystem>
#include <vector>

#include <quarkos/field/field.hpp>

#include "io/payload.hpp"

namespace quarkos::detail {

/// For a payload that has passed check_claims().
Coords extents_of(const Payload& payload);

void require_extents(const Lattice& lattice, const Payload& payload);

template <class Kind, class Real, class Space>
void read_fields(const ExecutionSpace<Space>& exec,
                 const std::vector<Field<Kind, Real, Space>>& fields,
                 const std::filesystem::path& path, const Payload& payload,
                 const ReadOptions& options);

/// What a caller of write_fields() says about the file.
struct FileContents {
  FileFormat format;
  Content content;
  std::optional<double> plaquette = {};
  std::optional<double> link_trace = {};
};

/// The caller has checked that the ranks agree on the path, the format and the options.
template <class Kind, class Real, class Space>
void write_fields(const ExecutionSpace<Space>& exec,
                  const std::vector<Field<Kind, Real, Space>>& fields,
                  const std::filesystem::path& path, const FileContents& contents,
                  const WriteOptions& options);

}  // namespace quarkos::detail

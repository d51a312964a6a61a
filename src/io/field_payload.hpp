#pragma once

/// \file
/// Fields from and to files, Collective. A payload has an array for each field of links or
/// momenta, and for each component of the others.

#include <filesystem>
#include <vector>

#include <quarkos/field/field.hpp>

#include "io/payload.hpp"

namespace quarkos::detail {

Extents widened(const Coords& extents);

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
  bool has_leading_axis = false;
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

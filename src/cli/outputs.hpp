#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <quarkos/field/options.hpp>
#include <quarkos/io/output_group.hpp>

#include "command_line.hpp"
#include "interruption.hpp"

namespace quarkos::cli {

/// Whether two paths lead to one file, which need not exist, through links of either kind.
bool is_same_file(const std::string& a, const std::string& b);

/// Of a .npy file in complex128, with `count` values at each site.
template <class Kind>
std::int64_t array_bytes(const Lattice& lattice, int count) {
  constexpr std::int64_t header_bytes = 128;
  return header_bytes + lattice.volume() * count * Kind::reals * std::int64_t{sizeof(double)};
}

/// Of links or a force.
inline std::int64_t link_array_bytes(const Lattice& lattice) {
  return array_bytes<kind::Links>(lattice, 4);
}

/// The files that a command writes. They appear together, at commit(). All calls are collective.
class Outputs {
 public:
  /// Refuses one that is an input, another output or the tuning cache, or that would replace a
  /// gauge file unasked. Make it before the lattice, which creates that cache.
  Outputs(const std::vector<OptionalPath>& outputs, const std::vector<OptionalPath>& inputs,
          const CommonOptions& common);

  /// Throws unless all can be written at this size.
  void require_space(std::int64_t bytes_each) const;

  /// Arrays go out as complex128 in any precision of the arithmetic.
  WriteOptions array_options() { return {.precision = FilePrecision::float64, .group = &m_group}; }
  OutputGroup* group() { return &m_group; }

  void commit();

 private:
  void protect_gauge_files() const;

  std::vector<std::string> m_paths;
  bool m_overwrite;
  OutputGroup m_group{MPI_COMM_WORLD};
  InterruptionGuard m_guard{m_group};
};

}  // namespace quarkos::cli

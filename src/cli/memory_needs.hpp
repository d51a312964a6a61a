#pragma once

/// \file
/// The bytes that a command holds on a rank at its peak, in the memory that fields live in.
///
/// They count fields and the large halos. Small tables, the buffer for files, and the copies that
/// the tuner can do without are left out, so a job that fits is never refused.

#include <quarkos/lattice/lattice.hpp>

#include "command_line.hpp"

namespace quarkos::cli {

/// For a command that only reads or writes links, in this precision and these formats.
double bytes_needed(FilePrecision precision, const std::vector<FileFormat>& formats,
                    const Lattice& lattice);

double bytes_needed(const Smear& smear, const CommonOptions& common, const Lattice& lattice);
double bytes_needed(const Force& force, const CommonOptions& common, const Lattice& lattice);
double bytes_needed(const GaugeForce& force, const CommonOptions& common, const Lattice& lattice);
double bytes_needed(const Apply& apply, const CommonOptions& common, const Lattice& lattice,
                    int components);
double bytes_needed(const Solve& solve, const CommonOptions& common, const Lattice& lattice);

}  // namespace quarkos::cli

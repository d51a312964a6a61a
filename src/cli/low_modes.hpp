#pragma once

/// \file
/// What the commands with --deflate share. All calls are collective.

#include <quarkos/hisq/hisq.hpp>
#include <quarkos/io/modes_file.hpp>

#include "job.hpp"

namespace quarkos::cli {

using SingleModes = Modes<VectorField<float>>;

/// Of −D² on the even sites.
Modes<VectorField<double>> modes_of(const Exec& exec, const Hisq<double>& hisq,
                                    const EigenOptions& options);

/// The same, but with the `count` of a file's modes.
Deflate counted(const Job& job, Deflate deflate);

SingleModes read_single_modes(const Job& job, const std::string& path);

}  // namespace quarkos::cli

#pragma once

/// \file
/// The commands. All are collective over MPI_COMM_WORLD.

#include "command_line.hpp"
#include "report.hpp"

namespace quarkos::cli {

Report run(const Generate& generate, const CommonOptions& common);
Report run(const Flow& flow, const CommonOptions& common);
Report run(const GaugeFix& fix, const CommonOptions& common);
Report run(const Spectrum& spectrum, const CommonOptions& common);
Report run(const Condensates& command, const CommonOptions& common);
Report run(const Eigenpairs& eigen, const CommonOptions& common);
Report run(const Fit& fit, const CommonOptions& common);
Report run(const Info& info, const CommonOptions& common);
Report run(const Convert& convert, const CommonOptions& common);
Report run(const Smear& smear, const CommonOptions& common);
Report run(const Force& force, const CommonOptions& common);
Report run(const GaugeForce& force, const CommonOptions& common);
Report run(const Apply& apply, const CommonOptions& common);
Report run(const Solve& solve, const CommonOptions& common);

}  // namespace quarkos::cli

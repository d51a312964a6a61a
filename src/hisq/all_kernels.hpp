#pragma once

/// \file
/// For tests and benchmarks that compile the HISQ kernels for a layout that the library does not.

#include "hisq/fat_links.hpp"
#include "hisq/force.hpp"
#include "hisq/hisq.hpp"
#include "hisq/inner_paths.hpp"
#include "hisq/long_links.hpp"
#include "hisq/outer_product.hpp"
#include "hisq/projection.hpp"
#include "hisq/staples_force.hpp"

#define QUARKOS_INSTANTIATE_ALL_HISQ(Real, Space)  \
  QUARKOS_INSTANTIATE_INNER_PATHS(Real, Space)     \
  QUARKOS_INSTANTIATE_FAT_LINKS(Real, Space)       \
  QUARKOS_INSTANTIATE_STAPLES_FORCE(Real, Space)   \
  QUARKOS_INSTANTIATE_LONG_LINKS(Real, Space)      \
  QUARKOS_INSTANTIATE_PROJECTION(Real, Space)      \
  QUARKOS_INSTANTIATE_OUTER_PRODUCT(Real, Space)   \
  QUARKOS_INSTANTIATE_TWO_LEVEL_FORCE(Real, Space) \
  QUARKOS_INSTANTIATE_HISQ(Real, Space)

#pragma once

/// \file
/// The unsmeared links of MILC's sites, as a field.

#include "arrays.hpp"

namespace quarkos::milc {

/// The field for links with the staggered phases and the antiperiodic boundary, or without.
template <class Real>
const LinkField<Real>& gauge_field(bool phased);

/// That field, loaded from the sites.
template <class Real>
LinkField<Real> load_links(const Array& links, bool phased);

}  // namespace quarkos::milc

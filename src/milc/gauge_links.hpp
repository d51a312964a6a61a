#pragma once

/// \file
/// The unsmeared links of MILC's sites, as a field.

#include "arrays.hpp"

namespace quarkos::milc {

/// The field for links with the staggered phases and the antiperiodic boundary, or without.
template <class Real>
const LinkField<Real>& gauge_field(bool phased);

/// That field, loaded from the sites. It ends a promise of hold_links().
template <class Real>
LinkField<Real> load_links(const Array& links, bool phased);

/// Records the caller's promise not to change its links, which the field equals now.
void hold_links(const Array& links, bool phased);

/// Like load_links(), but skips the copy while that promise lasts.
template <class Real>
LinkField<Real> current_links(const Array& links, bool phased);

}  // namespace quarkos::milc

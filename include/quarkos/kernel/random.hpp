#pragma once

#include <quarkos/field/field.hpp>
#include <quarkos/kernel/random_numbers.hpp>

namespace quarkos {

/// Makes every entry an independent Gaussian with ⟨|z|²⟩ = 1. The numbers depend on the seed, the
/// global site and the component, and not on the rank grid. Compiled for double and float, and for
/// all kinds but momenta.
template <class Kind, DoubleOrFloat Real, class Space>
requires(!std::is_same_v<Kind, kind::Momenta>) void fill_gaussian(
    const ExecutionSpace<Space>& exec, const Field<Kind, Real, Space>& field, Seed seed);

}  // namespace quarkos

#pragma once

/// \file
/// Between a field's components and an array of MILC's for each.

#include <quarkos/kernel/for_each.hpp>

#include "arrays.hpp"

namespace quarkos::milc {

/// The numbers of the spare vectors. The solution of shift k has `first_solution` + k.
enum { source_vector, scratch_vector, first_solution };

struct CopyComponent {
  int to, from;

  template <class S, class Out, class In>
  KOKKOS_FUNCTION void operator()(const S& site, const Out& out, const In& in) const {
    out.store(site, to, in(site, from));
  }
};

template <class Real>
void copy_component(const VectorField<Real>& out, int to, const VectorField<Real>& in, int from) {
  for_each_site(session().exec, "quarkos::milc::copy_component",
                all_sites(out.lattice(), out.parity()), write(out), read(in),
                CopyComponent{to, from});
}

template <class Real>
void load_components(const VectorField<Real>& field, const char* name, int precision,
                     void* const* arrays) {
  const auto one = spare_vector<Real>(field.parity(), scratch_vector);
  for (int k = 0; k < field.components(); ++k) {
    load(one, {name, precision, arrays[k]});
    copy_component(field, k, one, 0);
  }
}

template <class Real>
void store_components(const char* name, int precision, void* const* arrays,
                      const VectorField<Real>& field) {
  const auto one = spare_vector<Real>(field.parity(), scratch_vector);
  for (int k = 0; k < field.components(); ++k) {
    copy_component(one, 0, field, k);
    store({name, precision, arrays[k]}, one);
  }
}

}  // namespace quarkos::milc

#pragma once

/// \file
/// The terms of Wilson-type operators that stay on a four-dimensional site.

#include <quarkos/dirac/wilson.hpp>
#include <quarkos/kernel/for_each.hpp>

namespace quarkos::detail {

/// sum += factor ψ, on the two upper spins (chirality 0) or the two lower ones.
template <int Chirality, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_chiral(Spinor<T>& sum, const T& factor, const Spinor<T>& psi) {
  QUARKOS_UNROLL
  for (int i = 0; i < Spinor<T>::size; ++i) {
    if (i % 4 / 2 == Chirality) sum[i] = add_turned(sum[i], factor, 0, psi[i]);
  }
}

/// A twist of one field, and the fifth-dimension hops of another or the same.
struct SiteFactors {
  Twist twist;
  SliceMap out_slices;
  SliceMap hopping_slices;
  int slices;
  int sense = 1;
  double within_walls = 0;
  double between_walls = 0;

  template <class T, class X, class In>
  KOKKOS_FORCEINLINE_FUNCTION void add_to(Spinor<T>& sum, const X& x, int component,
                                          const In& twisted, const In& hopping) const {
    if (twist.a != 0) sum = sum + twist(twisted, x, component);
    if (within_walls == 0) return;
    const int slice = out_slices.slice(x, component);
    add_hop<0>(sum, x, slice - sense, hopping);
    add_hop<1>(sum, x, slice + sense, hopping);
  }

  template <int Chirality, class T, class X, class In>
  KOKKOS_FORCEINLINE_FUNCTION void add_hop(Spinor<T>& sum, const X& x, int from,
                                           const In& hopping) const {
    const int slice = from < 0 ? slices - 1 : from < slices ? from : 0;
    add_chiral<Chirality>(sum, broadcast<T>(slice == from ? within_walls : between_walls),
                          read_local(hopping, x, hopping_slices.component(slice)));
  }
};

/// Those with their fields, to be added to `out`. A term that is left out names `in`, and never
/// reads it.
template <class Spinors>
struct SiteTerms {
  SiteTerms(const Spinors& out, const Spinors& in)
      : factors{{.a = 0}, SliceMap(out), SliceMap(out), out.options().components},
        twisted(&in),
        hopping(&in) {}

  SiteTerms& with_twist(const Twist& by, const Spinors& field) {
    factors.twist = by;
    twisted = &field;
    return *this;
  }

  /// Adds `factor` [(1 − γ5) ψ_(s+1) + (1 + γ5) ψ_(s−1)], if the action has a fifth dimension.
  SiteTerms& with_fifth_hops(double factor, const WilsonCoefficients& action, Dagger dagger,
                             const Spinors& field) {
    if (!action.wall_mass) return *this;
    factors.within_walls = 2 * factor;
    factors.between_walls = -*action.wall_mass * factors.within_walls;
    factors.sense = dagger == Dagger::no ? 1 : -1;
    factors.hopping_slices = SliceMap(field);
    hopping = &field;
    return *this;
  }

  /// Spinors that are read for one that is written, if no cache holds them.
  int fields_read() const { return factors.twist.a != 0 ? 1 : 0; }

  /// Tells the tuner which terms there are.
  Loop loop(const char* name, const Work& work) const {
    return Loop(name, work)
        .with_tuning(true)
        .with_key("twist", fields_read())
        .with_key("fifth_hops", factors.within_walls != 0 ? 1 : 0);
  }

  SiteFactors factors;
  const Spinors* twisted;
  const Spinors* hopping;
};

struct ApplySiteTerms {
  static constexpr bool unchecked = true;
  SiteFactors factors;

  template <class X, class Spinors>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const X& x, int component, const Spinors& out,
                                              const Spinors& twisted,
                                              const Spinors& hopping) const {
    decltype(out(x)) sum{};
    factors.add_to(sum, x, component, twisted, hopping);
    write_local(out, x, component, sum);
  }
};

/// The inverse of a domain wall's A, which may work in place.
///
/// With k = 2κ, the upper spins obey y_s = x_s + k y_(s−1) and y_(−1) = −m y_(Ls−1), so that
/// y_(Ls−1) = Σ_s k^(Ls−1−s) x_s / (1 + m k^Ls). The lower spins run the other way.
struct InvertWalls {
  static constexpr bool unchecked = true;
  int slices;
  Dagger dagger;
  double k;
  double closing;  ///< −m / (1 + m k^Ls)

  template <class Site, class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, const Accessor& out,
                                              const Accessor& in) const {
    solve<0>(out, in, x, dagger == Dagger::no);
    solve<1>(out, out, x, dagger == Dagger::yes);
  }

 private:
  /// Copies the other chirality as it is.
  template <int Chirality, class Site, class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void solve(const Accessor& out, const Accessor& source, const Site& x,
                                         bool upwards) const {
    using Value = decltype(out(x));
    using T = typename Value::Number;
    Value last{};
    const auto advance = [&](int step) {
      const int slice = upwards ? step : slices - 1 - step;
      Value next = source(x, slice);
      add_chiral<Chirality>(next, broadcast<T>(k), last);
      last = next;
      return slice;
    };
    for (int step = 0; step < slices; ++step) advance(step);
    last = broadcast<T>(closing) * last;
    for (int step = 0; step < slices; ++step) {
      const int slice = advance(step);
      write_local(out, x, slice, last);
    }
  }
};

template <class Exec, class Spinors>
void apply_site_terms(const Exec& exec, const Spinors& out, const SiteTerms<Spinors>& terms) {
  const Work work{120.0 * out.components(), 2 * record_bytes<Spinors> * out.components()};
  for_each_site(exec, terms.loop("quarkos::wilson::site_terms", work), all_values(out), write(out),
                read(*terms.twisted, in_place), read(*terms.hopping, in_place),
                ApplySiteTerms{terms.factors});
}

template <class Exec, class Spinors>
void invert_walls(const Exec& exec, const Spinors& out, const Spinors& in,
                  const WilsonCoefficients& action, Dagger dagger) {
  const int slices = out.components();
  for_each_site(exec, Loop("quarkos::wilson::invert_walls", {96.0 * slices}).with_tuning(true),
                all_sites(out.lattice(), out.parity()), write(out), read(in, in_place),
                InvertWalls{slices, dagger, 2 * action.kappa,
                            -action.wall_mass.value_or(0) / action.wall_determinant(slices)});
}

}  // namespace quarkos::detail

#pragma once

/// \file
/// The terms of Wilson-type operators that stay on a four-dimensional site.

#include <quarkos/dirac/wilson.hpp>
#include <quarkos/field/for_each.hpp>

namespace quarkos::detail {

/// sum += factor ψ, on the two upper spins (chirality 0) or the two lower ones.
template <int Chirality, class T>
KOKKOS_FORCEINLINE_FUNCTION void add_chiral(Spinor<T>& sum, const T& factor, const Spinor<T>& psi) {
  QUARKOS_UNROLL
  for (int i = 0; i < Spinor<T>::size; ++i) {
    if (i % 4 / 2 == Chirality) sum[i] = add_turned(sum[i], factor, 0, psi[i]);
  }
}

/// Adds a twist of one field, and the fifth-dimension hops of another or the same, to `out`.
template <class Spinors>
struct SiteTerms {
  using Accessor = typename Spinors::raw_accessor_type;

  explicit SiteTerms(const Spinors& out)
      : twisted(out.raw_accessor()),
        hopping(out.raw_accessor()),
        out_slices(out),
        hopping_slices(out),
        slices(out.options().components) {}

  SiteTerms& with_twist(const Twist& by, const Spinors& field) {
    twist = by;
    twisted = field.raw_accessor();
    return *this;
  }

  /// Adds `factor` [(1 − γ5) ψ_(s+1) + (1 + γ5) ψ_(s−1)], if the action has a fifth dimension.
  SiteTerms& with_fifth_hops(double factor, const WilsonCoefficients& action, Dagger dagger,
                             const Spinors& field) {
    if (!action.wall_mass) return *this;
    within_walls = 2 * factor;
    between_walls = -*action.wall_mass * within_walls;
    sense = dagger == Dagger::no ? 1 : -1;
    hopping = field.raw_accessor();
    hopping_slices = SliceMap(field);
    return *this;
  }

  /// Spinors that are read for one that is written, if no cache holds them.
  int fields_read() const { return twist.a != 0 ? 1 : 0; }

  /// Tells the tuner which terms there are, and whether they read what their kernel writes.
  void declare(Tuning& tuning, const Spinors& out) const {
    const bool twists = twist.a != 0;
    const bool hops = within_walls != 0;
    tuning.with("twist", twists ? 1 : 0).with("fifth_hops", hops ? 1 : 0);
    const auto* written = out.view().data();
    if ((twists && twisted.storage.data == written) || (hops && hopping.storage.data == written))
      tuning.restoring(out);
  }

  template <class T, class Site>
  KOKKOS_FORCEINLINE_FUNCTION void add_to(Spinor<T>& sum, const Site& x, int component) const {
    if (twist.a != 0) sum = sum + twist(twisted, x, component);
    if (within_walls == 0) return;
    const int slice = out_slices.slice(x, component);
    add_hop<0>(sum, x, slice - sense);
    add_hop<1>(sum, x, slice + sense);
  }

  Twist twist{.a = 0};
  Accessor twisted;
  Accessor hopping;
  SliceMap out_slices;
  SliceMap hopping_slices;
  int slices;
  int sense = 1;
  double within_walls = 0;
  double between_walls = 0;

 private:
  template <int Chirality, class T, class Site>
  KOKKOS_FORCEINLINE_FUNCTION void add_hop(Spinor<T>& sum, const Site& x, int from) const {
    const int slice = from < 0 ? slices - 1 : from < slices ? from : 0;
    add_chiral<Chirality>(sum, broadcast<T>(slice == from ? within_walls : between_walls),
                          read_local(hopping, x, hopping_slices.component(slice)));
  }
};

template <class Spinors>
struct ApplySiteTerms {
  typename Spinors::raw_accessor_type out;
  SiteTerms<Spinors> terms;

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int component) const {
    decltype(out(x)) sum{};
    terms.add_to(sum, x, component);
    write_local(out, x, component, sum);
  }
};

/// The inverse of a domain wall's A, which may work in place.
///
/// With k = 2κ, the upper spins obey y_s = x_s + k y_(s−1) and y_(−1) = −m y_(Ls−1), so that
/// y_(Ls−1) = Σ_s k^(Ls−1−s) x_s / (1 + m k^Ls). The lower spins run the other way.
template <class Accessor>
struct InvertWalls {
  Accessor out;
  Accessor in;
  int slices;
  Dagger dagger;
  double k;
  double closing;  ///< −m / (1 + m k^Ls)

  template <class Site>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Site& x, int /*task*/) const {
    solve<0>(in, x, dagger == Dagger::no);
    solve<1>(out, x, dagger == Dagger::yes);
  }

 private:
  /// Copies the other chirality as it is.
  template <int Chirality, class Site>
  KOKKOS_FORCEINLINE_FUNCTION void solve(const Accessor& source, const Site& x,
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
  Tuning tuning = tuning_for(out);
  terms.declare(tuning, out);
  for_each(exec, out, {"quarkos::wilson::site_terms", work},
           {out.lattice().geometry().local_box(), out.parity(), out.components()},
           ApplySiteTerms<Spinors>{out.raw_accessor(), terms}, tuning);
}

template <class Exec, class Spinors>
void invert_walls(const Exec& exec, const Spinors& out, const Spinors& in,
                  const WilsonCoefficients& action, Dagger dagger) {
  const int slices = out.components();
  const Work work{96.0 * slices, 2 * record_bytes<Spinors> * slices};
  for_each(exec, out, {"quarkos::wilson::invert_walls", work},
           {out.lattice().geometry().local_box(), out.parity()},
           InvertWalls<typename Spinors::raw_accessor_type>{
               out.raw_accessor(), in.raw_accessor(), slices, dagger, 2 * action.kappa,
               -action.wall_mass.value_or(0) / action.wall_determinant(slices)},
           tuning_for(out).restoring_if_same(out, in));
}

}  // namespace quarkos::detail

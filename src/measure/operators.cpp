#include <quarkos/measure/operators.hpp>

#include <algorithm>
#include <numbers>

#include <quarkos/base/require.hpp>
#include <quarkos/field/copy.hpp>
#include <quarkos/kernel/for_each.hpp>
#include <quarkos/kernel/sums.hpp>
#include <quarkos/measure/sources.hpp>

namespace quarkos {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Links = LinkField<double>;
using Vectors = VectorField<double>;

HaloOptions in_space(int depth) {
  const Coords depths{depth, depth, depth, 0};
  return {.below = depths, .above = depths};
}

/// The paths of two links that leave a site, forwards and backwards along each axis in turn.
struct TwoLinks {
  template <class X, class U, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int mu, const U& u, const Out& paths) const {
    const auto arriving = u.neighbor(x, mu, -2, mu) * u.neighbor(x, mu, -1, mu);
    paths.store(x, 2 * mu, u(x, mu) * u.neighbor(x, mu, 1, mu));
    paths.store(x, 2 * mu + 1, evaluate(adjoint(arriving)));
  }
};

struct Diffuse {
  double rate;
  int time;  // or −1 for all

  template <class X, class Paths, class In, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const Paths& paths, const In& in,
                                  const Out& out) const {
    const auto here = in(x, c);
    auto laplacian = -6.0 * here;
    for (int mu = 0; mu < 3; ++mu) {
      add_product(laplacian, paths(x, 2 * mu), in.neighbor(x, mu, 2, c));
      add_product(laplacian, paths(x, 2 * mu + 1), in.neighbor(x, mu, -2, c));
    }
    const auto next = here + rate * laplacian;
    out.store(x, c, time < 0 ? next : select(x.coordinate(Axis::t) == time, next, here));
  }
};

struct Hops {
  int axis;
  double forwards, backwards;

  template <class X, class U, class In, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const U& u, const In& in,
                                  const Out& out) const {
    const auto behind = u.neighbor(x, axis, -1, axis);
    out.store(x, c,
              forwards * (u(x, axis) * in.neighbor(x, axis, 1, c)) +
                  backwards * (adjoint(behind) * in.neighbor(x, axis, -1, c)));
  }
};

/// out = weight × sign × in, on top of what it holds if it `adds`.
struct Signed {
  SiteSign sign;
  double weight;
  bool adds;

  template <class X, class In, class Out>
  KOKKOS_FUNCTION void operator()(const X& x, int c, const In& in, const Out& out) const {
    const auto term = weight * sign(x) * in(x, c);
    out.store(x, c, adds ? out(x, c) + term : term);
  }
};

struct Modulated {
  double wave_numbers[3];
  int origin[3];
  Wave waves[3];

  template <class X, class A, class B>
  KOKKOS_FUNCTION auto operator()(const X& x, const A& a, const B& b) const {
    using T = typename X::Number;
    Complex<T> sum{};
    for (int c = 0; c < a.components(); ++c) sum = sum + inner(a(x, c), b(x, c));
    for (int axis = 0; axis < 3; ++axis) {
      if (wave_numbers[axis] == 0 && waves[axis] != Wave::i_sine) continue;
      const T angle = wave_numbers[axis] * (x.coordinate(axis) - origin[axis]);
      sum = sum * Complex<T>{waves[axis] == Wave::i_sine ? T(0) : cos(angle),
                             waves[axis] == Wave::cosine ? T(0) : sin(angle)};
    }
    return sum;
  }
};

void require_alike(const char* call, const Vectors& a, const Vectors& b) {
  require(
      a.components() == b.components() && a.parity() == Parity::both && b.parity() == Parity::both,
      call, ": the fields must hold all sites, and have as many components");
}

/// The axes whose bits are set.
std::vector<int> axes_in(int bits) {
  std::vector<int> axes;
  for (int mu = 0; mu < 4; ++mu) {
    if ((bits >> mu & 1) != 0) axes.push_back(mu);
  }
  return axes;
}

/// Of the product of the s_μ.
SiteSign sign_of(const std::vector<int>& axes, const Coords& origin) {
  SiteSign sign{origin};
  for (const int mu : axes) {
    for (int other = 0; other < 4; ++other) sign.axes[other] ^= other != mu ? 1 : 0;
  }
  return sign;
}

/// An order's share in an antisymmetrised product.
double weight_of(const std::vector<int>& order) {
  double weight = 1;
  for (std::size_t i = 0; i < order.size(); ++i) {
    weight /= static_cast<double>(i + 1);
    for (std::size_t j = 0; j < i; ++j) weight *= order[j] > order[i] ? -1 : 1;
  }
  return weight;
}

}  // namespace

void gaussian_smear(const Exec& exec, const Vectors& vectors, const Links& links,
                    const GaussianSmearing& smearing) {
  const auto& [width, steps, time] = smearing;
  const Lattice& lattice = vectors.lattice();
  require_alike("gaussian_smear", vectors, vectors);
  require(std::isfinite(width) && steps >= 0, "gaussian_smear: the width is ", width,
          " and the steps are ", steps, ", but they must be finite and not negative");
  require(!time || (0 <= *time && *time < lattice.extents()[3]), "gaussian_smear: the time is ",
          time.value_or(0), ", but the extent is ", lattice.extents()[3]);
  const MatrixField<double> paths(exec, lattice, {.components = 6});
  for_each_site(exec, {"quarkos::gaussian_smear::paths", {6 * 198}}, all_indices(lattice, 3),
                read(links, in_space(2)), write(paths), TwoLinks{});
  const std::array fields{vectors, Vectors(exec, lattice, vectors.options())};
  for (int step = 0; step < steps; ++step) {
    for_each_site(exec, {"quarkos::gaussian_smear::step", {450.0 * vectors.components()}},
                  all_values(vectors), read(paths), read(fields[step % 2], in_space(2)),
                  write(fields[1 - step % 2]),
                  Diffuse{width * width / (16 * steps), time.value_or(-1)});
  }
  if (steps % 2 != 0) copy(exec, vectors, fields[1]);
  exec.fence();
}

void transport(const Exec& exec, const Vectors& out, const Vectors& in, const Links& links,
               Axis axis, Sense sense) {
  require_alike("transport", out, in);
  const auto mu = static_cast<int>(axis);
  require(0 <= mu && mu < 4, "transport: the axis is ", mu, "; axes are x, y, z and t");
  Coords depths{};
  depths[mu] = 1;
  const double forwards = sense == Sense::both ? 0.5 : sense == Sense::forwards ? 1 : 0;
  for_each_site(exec, {"quarkos::transport", {150.0 * in.components()}}, all_values(out),
                read(links, HaloOptions{.below = depths, .above = {}}),
                read(in, HaloOptions{.below = depths, .above = depths}), write(out),
                Hops{mu, forwards, 1 - forwards});
}

void apply_spin_taste(const Exec& exec, const Vectors& out, const Vectors& in, const Links& links,
                      const SpinTaste& gammas, const Coords& origin) {
  const auto [spin, taste] = gammas;
  require_alike("apply_spin_taste", out, in);
  require(out.view().data() != in.view().data(),
          "apply_spin_taste: the output is also the input; write to another field");
  require(0 <= std::min(spin, taste) && std::max(spin, taste) < 16,
          "apply_spin_taste: the spin is ", spin, " and the taste ", taste,
          ", but each must be from 0 to 15");
  const auto with_sign = [&](const Vectors& to, const Vectors& from, const Signed& kernel) {
    for_each_site(exec, "quarkos::spin_taste", all_values(to), read(from, in_place), update(to),
                  kernel);
  };
  const Vectors moved(exec, in.lattice(), in.options());
  const Vectors term(exec, in.lattice(), in.options());
  std::vector<int> order = axes_in(spin ^ taste);
  // MILC takes the two links of yz, zx and xy in that cyclic order, and the later one first.
  const double convention = order.size() == 2 && order != std::vector{0, 2} ? -1 : 1;
  bool adds = false;
  do {
    with_sign(term, in, {sign_of(axes_in(spin), origin), 1, false});
    for (const int mu : order) {
      transport(exec, moved, term, links, static_cast<Axis>(mu), Sense::both);
      with_sign(term, moved, {sign_of({mu}, origin), 1, false});
    }
    with_sign(out, term,
              {{origin, {1, 1, 1, 1}}, convention * weight_of(order), std::exchange(adds, true)});
  } while (std::next_permutation(order.begin(), order.end()));
  exec.fence();
}

std::vector<std::complex<double>> contract(const Exec& exec, const Vectors& a, const Vectors& b,
                                           const PlaneWave& wave) {
  require_alike("contract", a, b);
  Modulated kernel{};
  for (int axis = 0; axis < 3; ++axis) {
    kernel.wave_numbers[axis] =
        2 * std::numbers::pi * wave.periods[axis] / a.lattice().extents()[axis];
    kernel.origin[axis] = wave.origin[axis];
    kernel.waves[axis] = wave.waves[axis];
  }
  return sum_slices(exec, "quarkos::contract_with_wave", a.lattice(), Axis::t, read(a), read(b),
                    kernel);
}

}  // namespace quarkos

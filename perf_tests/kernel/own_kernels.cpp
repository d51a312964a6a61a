// A user's kernels, written with public names alone, beside the library's own.

#include <quarkos/quarkos.hpp>

#include "support/fields.hpp"

namespace quarkos::perf {

struct Staples {
  KOKKOS_FUNCTION void operator()(const auto& x, int mu, const auto& u, const auto& out) const {
    out.store(x, mu, staple_sum(u, x, mu));
  }
};

struct Plaquettes {
  template <class X>
  KOKKOS_FUNCTION auto operator()(const X& x, const auto& u) const {
    typename X::Number sum(0);
    for (int mu = 1; mu < 4; ++mu) {
      const auto along = u(x, mu);
      for (int nu = 0; nu < mu; ++nu) {
        sum += inner(u(x, nu) * u(hop(x, nu), mu), along * u(hop(x, mu), nu)).re;
      }
    }
    return sum;
  }
};

struct Norm {
  KOKKOS_FUNCTION auto operator()(const auto& x, const auto& v) const { return norm2(v(x)); }
};

struct Axpy {
  double a;

  KOKKOS_FUNCTION void operator()(const auto& x, const auto& y, const auto& v) const {
    y.store(x, y(x) + a * v(x));
  }
};

namespace {

using Vectors = VectorField<double>;

enum Author { library, user };

template <Author By>
void staples(benchmark::State& state) {
  const DefaultSpace exec;
  const HaloMode mode(state);
  const LinkField<double>& links = shared_links(mode.lattice);
  const LinkField<double> out(exec, mode.lattice);
  measure(state, [&] {
    if (By == library) return staple_sum(exec, out, links);
    for_each_site(exec, {"staples", {.flops = 4 * 12 * 216}}, all_links(mode.lattice),
                  read(links, reach(1, Corners::diagonal)), write(out), Staples{});
  });
}

template <Author By>
void plaquettes(benchmark::State& state) {
  const DefaultSpace exec;
  const LinkField<double>& links = shared_links(plain_lattice());
  measure(state, [&] {
    return By == library ? measure_gauge(exec, links).plaquette()
                         : sum_sites(exec, {"plaquettes", {.flops = 6 * (2 * 216 + 36)}},
                                     plain_lattice(), read(links, reach(1)), Plaquettes{});
  });
}

template <Author By>
void norm(benchmark::State& state) {
  const DefaultSpace exec;
  const auto v = random_field<Vectors>(plain_lattice());
  measure(state, [&] {
    return By == library ? norm2(exec, v)
                         : sum_sites(exec, "norm", plain_lattice(), read(v), Norm{});
  });
}

void norm_by_time(benchmark::State& state) {
  const auto v = random_field<Vectors>(plain_lattice());
  measure(state,
          [&] { sum_slices(DefaultSpace{}, "norm", plain_lattice(), Axis::t, read(v), Norm{}); });
}

template <Author By>
void add_multiple(benchmark::State& state) {
  const DefaultSpace exec;
  const auto y = random_field<Vectors>(plain_lattice());
  const auto v = random_field<Vectors>(plain_lattice());
  measure(
      state,
      [&] {
        if (By == library) return axpy(exec, y, 1e-3, v);
        for_each_site(exec, "axpy", plain_lattice(), update(y), read(v), Axpy{1e-3});
      },
      back_to_back);
}

/// An axpy moves three vectors, and so does a copy of one and a half.
void copy_of_as_many_bytes(benchmark::State& state) {
  const DefaultSpace exec;
  const Kokkos::View<double*> from("from", 9 * plain_lattice().local_volume());
  const Kokkos::View<double*> to("to", from.size());
  Kokkos::deep_copy(exec, from, 0.3);
  measure(
      state,
      [&] {
        Kokkos::deep_copy(exec, to, from);
        plain_lattice().context()->declare({.bytes = 16.0 * static_cast<double>(from.size())});
      },
      back_to_back);
}

QUARKOS_BENCHMARK(staples<library>)->Arg(0)->Arg(1);
QUARKOS_BENCHMARK(staples<user>)->Arg(0)->Arg(1);
QUARKOS_BENCHMARK(plaquettes<library>);
QUARKOS_BENCHMARK(plaquettes<user>);
QUARKOS_BENCHMARK(norm<library>);
QUARKOS_BENCHMARK(norm<user>);
QUARKOS_BENCHMARK(norm_by_time);
QUARKOS_BENCHMARK(add_multiple<library>);
QUARKOS_BENCHMARK(add_multiple<user>);
QUARKOS_BENCHMARK(copy_of_as_many_bytes);

}  // namespace
}  // namespace quarkos::perf

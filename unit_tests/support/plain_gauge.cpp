#include "support/plain_gauge.hpp"

#include <cstdlib>
#include <vector>

namespace quarkos::plain {
namespace {

/// A step is ±(axis + 1).
using Loop = std::vector<int>;

/// All loops of a shape that start at one site, in both senses.
std::vector<Loop> loops_from_a_site(int shape) {
  constexpr std::array steps{1, 2, 3, 4, -1, -2, -3, -4};
  std::vector<Loop> loops;
  for (const int a : steps) {
    for (const int b : steps) {
      if (std::abs(a) == std::abs(b)) continue;
      if (shape == 0) loops.push_back({a, b, -a, -b});
      if (shape == 1) {
        loops.push_back({a, a, b, -a, -a, -b});
        loops.push_back({a, b, -a, -a, -b, a});
        loops.push_back({a, b, b, -a, -b, -b});
      }
      for (const int c : steps) {
        if (shape == 2 && std::abs(c) != std::abs(a) && std::abs(c) != std::abs(b)) {
          loops.push_back({a, b, c, -a, -b, -c});
        }
      }
    }
  }
  return loops;
}

Matrix product_along(const Links& links, Site x, const Loop& loop) {
  Matrix product = unit_matrix();
  for (const int step : loop) {
    const int axis = std::abs(step) - 1;
    const Site next = shifted(x, axis, step > 0 ? 1 : -1);
    product = product * (step > 0 ? links(x, axis) : dagger(links(next, axis)));
    x = next;
  }
  return product;
}

}  // namespace

ByShape loop_sums(const Links& links) {
  ByShape sums{};
  for (int shape = 0; shape < 3; ++shape) {
    long double sum = 0;
    for (const Loop& loop : loops_from_a_site(shape)) {
      if (loop[0] < 0) continue;
      for (const Site& x : all_sites(links.extents)) {
        sum += trace(product_along(links, x, loop)).real();
      }
    }
    // A loop has been started once with each of its links.
    sums[shape] = static_cast<double>(sum / (shape == 0 ? 4 : 6));
  }
  return sums;
}

double gauge_action(const Links& links, double beta, const ByShape& weights) {
  const ByShape sums = loop_sums(links);
  return -beta / 3 * (weights[0] * sums[0] + weights[1] * sums[1] + weights[2] * sums[2]);
}

Links gauge_force(const Links& links, double beta, const ByShape& weights) {
  Links force(links.extents, 4);
  for (int shape = 0; shape < 3; ++shape) {
    for (const Loop& loop : loops_from_a_site(shape)) {
      if (loop[0] < 0 || weights[shape] == 0) continue;
      for (const Site& x : all_sites(links.extents)) {
        Matrix& sum = force(x, loop[0] - 1);
        sum = sum -
              (beta / 3 * weights[shape]) * traceless_antihermitian(product_along(links, x, loop));
      }
    }
  }
  return force;
}

Number polyakov_loop(const Links& links, int axis) {
  const Loop line(links.extents[axis], axis + 1);
  Site starts = links.extents;
  starts[axis] = 1;
  const std::vector<Site> sites = all_sites(starts);
  Number sum = 0;
  for (const Site& x : sites) sum += trace(product_along(links, x, line));
  return sum / (3.0 * static_cast<double>(sites.size()));
}

Links moved_links(Links links, const Links& momentum, double step) {
  for (std::size_t i = 0; i < links.values.size(); ++i) {
    links.values[i] = exponential(step * momentum.values[i]) * links.values[i];
  }
  return links;
}

Links random_momenta(const Site& extents, unsigned seed) {
  Links momenta = random_matrices(extents, 4, seed);
  for (Matrix& momentum : momenta.values) momentum = traceless_antihermitian(momentum);
  return momenta;
}

double trace_of_product(const Links& a, const Links& p) {
  long double sum = 0;
  for (std::size_t i = 0; i < a.values.size(); ++i) sum += trace(a.values[i] * p.values[i]).real();
  return static_cast<double>(sum);
}

}  // namespace quarkos::plain

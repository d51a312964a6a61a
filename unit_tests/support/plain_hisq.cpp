#include "support/plain_hisq.hpp"

#include <algorithm>

namespace quarkos::plain {
namespace {

struct Step {
  int axis;
  int sense;
};

struct Path {
  double weight;
  std::vector<Step> steps;
};

/// `out`, then μ, then `out` backwards.
Path staple_path(double weight, const std::vector<Step>& out, int mu) {
  Path path{weight, out};
  path.steps.push_back({mu, 1});
  for (auto k = out.size(); k-- > 0;) path.steps.push_back({out[k].axis, -out[k].sense});
  return path;
}

std::vector<Step> steps_avoiding(const std::vector<int>& axes) {
  std::vector<Step> steps;
  for (int axis = 0; axis < 4; ++axis) {
    if (std::count(axes.begin(), axes.end(), axis) != 0) continue;
    steps.push_back({axis, 1});
    steps.push_back({axis, -1});
  }
  return steps;
}

std::vector<Path> fat_paths(const PathWeights& weights, int mu) {
  std::vector<Path> paths{staple_path(weights.one_link, {}, mu)};
  for (const Step nu : steps_avoiding({mu})) {
    paths.push_back(staple_path(weights.three_link, {nu}, mu));
    paths.push_back(staple_path(weights.lepage, {nu, nu}, mu));
    for (const Step rho : steps_avoiding({mu, nu.axis})) {
      paths.push_back(staple_path(weights.five_link, {nu, rho}, mu));
      for (const Step tau : steps_avoiding({mu, nu.axis, rho.axis})) {
        paths.push_back(staple_path(weights.seven_link, {nu, rho, tau}, mu));
      }
    }
  }
  return paths;
}

std::vector<Path> naik_paths(const PathWeights& weights, int mu) {
  return {{weights.naik, {{mu, 1}, {mu, 1}, {mu, 1}}}};
}

using PathsOf = std::vector<Path> (*)(const PathWeights&, int);

/// A link that a path crosses, and the matrix that it contributes.
struct Crossing {
  Site site;
  Step step;
  const Matrix& factor;
};

template <class Visit>
void for_each_path(const Links& links, const PathWeights& weights, PathsOf paths_of,
                   const Visit& visit) {
  Links daggers = links;
  for (Matrix& link : daggers.values) link = dagger(link);
  std::vector<Crossing> crossings;
  for (int mu = 0; mu < 4; ++mu) {
    for (const Path& path : paths_of(weights, mu)) {
      if (path.weight == 0) continue;
      for (const Site& start : all_sites(links.extents)) {
        crossings.clear();
        Site x = start;
        for (const Step step : path.steps) {
          const Site next = shifted(x, step.axis, step.sense);
          crossings.push_back(step.sense > 0 ? Crossing{x, step, links(x, step.axis)}
                                             : Crossing{next, step, daggers(next, step.axis)});
          x = next;
        }
        visit(start, mu, path.weight, crossings);
      }
    }
  }
}

Links path_sum(const Links& links, const PathWeights& weights, PathsOf paths_of) {
  Links sum(links.extents, 4);
  for_each_path(links, weights, paths_of,
                [&](const Site& x, int mu, double weight, const std::vector<Crossing>& crossings) {
                  Matrix product = weight * unit_matrix();
                  for (const Crossing& crossing : crossings) product = product * crossing.factor;
                  sum(x, mu) = sum(x, mu) + product;
                });
  return sum;
}

Links path_force(const Links& links, const Links& outer, const PathWeights& weights,
                 PathsOf paths_of) {
  Links force(links.extents, 4);
  std::vector<Matrix> before;
  for_each_path(links, weights, paths_of,
                [&](const Site& x, int mu, double weight, const std::vector<Crossing>& crossings) {
                  // In tr(O M₁ … Mₙ), dMₖ meets Mₖ₊₁ … Mₙ O M₁ … Mₖ₋₁.
                  before.assign(1, (weight * parity_sign(x)) * outer(x, mu));
                  for (const Crossing& c : crossings) before.push_back(before.back() * c.factor);
                  Matrix after = unit_matrix();
                  for (auto k = crossings.size(); k-- > 0;) {
                    const auto& [site, step, factor] = crossings[k];
                    const Matrix rest = after * before[k];
                    Matrix& sum = force(site, step.axis);
                    sum = sum + parity_sign(site) * (step.sense > 0 ? rest : dagger(rest));
                    after = factor * after;
                  }
                });
  return force;
}

}  // namespace

Links fat_links(const Links& links, const PathWeights& weights) {
  return path_sum(links, weights, fat_paths);
}

Links long_links(const Links& links, const PathWeights& weights) {
  return path_sum(links, weights, naik_paths);
}

Links staples_force(const Links& links, const Links& outer, const PathWeights& weights) {
  return path_force(links, outer, weights, fat_paths);
}

Links long_link_force(const Links& links, const Links& outer, const PathWeights& weights) {
  return path_force(links, outer, weights, naik_paths);
}

Matrix projected(const Matrix& v, double shift) {
  Matrix root = dagger(v) * v + shift * unit_matrix();
  Matrix inverse_root = unit_matrix();
  for (int iteration = 0; iteration < 20; ++iteration) {
    const Matrix next = 0.5 * (root + inverse(inverse_root));
    inverse_root = 0.5 * (inverse_root + inverse(root));
    root = next;
  }
  return v * inverse_root;
}

HisqLinks hisq_links(const Links& links, double naik_epsilon, bool antiperiodic) {
  const PathWeights first{1 / 8., 0, -1 / 16., 1 / 64., -1 / 384., 0};
  const PathWeights second{
      1 + naik_epsilon / 8, -(1 + naik_epsilon) / 24, -1 / 16., 1 / 64., -1 / 384., -1 / 8.};
  const Links v = fat_links(with_phases(links, antiperiodic), first);
  Links w = v;
  for (Matrix& link : w.values) link = projected(link);
  return {v, w, fat_links(w, second), long_links(w, second)};
}

Vectors dslash(const Links& fat, const Links& naik, const Vectors& in) {
  Vectors out(in.extents, 1);
  for (const Site& x : all_sites(in.extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      for (const int hops : {1, 3}) {
        const Links& links = hops == 1 ? fat : naik;
        const Site behind = shifted(x, mu, -hops);
        out(x) = out(x) + links(x, mu) * in(shifted(x, mu, hops)) +
                 -1.0 * (dagger(links(behind, mu)) * in(behind));
      }
    }
  }
  return out;
}

Links free_links(const Site& extents, double factor, int hops) {
  Links links = with_phases(Links(extents, 4, factor * unit_matrix()), false);
  for (const Site& x : all_sites(extents)) {
    if (x[3] >= extents[3] - hops) links(x, 3) = -1.0 * links(x, 3);
  }
  return links;
}

Links gauge_transformed(const Links& links, const Array<Matrix>& omega, int hops) {
  Links result = links;
  for (const Site& x : all_sites(links.extents)) {
    for (int mu = 0; mu < 4; ++mu) {
      result(x, mu) = omega(x) * links(x, mu) * dagger(omega(shifted(x, mu, hops)));
    }
  }
  return result;
}

Vectors gauge_transformed(const Vectors& vectors, const Array<Matrix>& omega) {
  Vectors result = vectors;
  for (const Site& x : all_sites(vectors.extents)) result(x) = omega(x) * vectors(x);
  return result;
}

}  // namespace quarkos::plain

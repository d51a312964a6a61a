#include <quarkos/lattice/detail/tuned_sweep.hpp>

#include <algorithm>
#include <cmath>

namespace quarkos::detail {
namespace {

/// A member of Sweep that changes only the order of the sites, and may be any positive number.
struct TileField {
  const char* name;
  decltype(&Sweep::tile_rows) member;  // spelt out, nvcc adds parentheses that GCC warns of
};

constexpr std::array tile_fields{
    TileField{"tile_rows", &Sweep::tile_rows},
    TileField{"tile_planes", &Sweep::tile_planes},
};

/// Enough of a sweep's sites to tell its order from another.
std::vector<Coords> sample_of_order(const Sweep& sweep) {
  constexpr int samples = 61;  // a prime, so that they fall on no pattern of the tiles
  const Traversal traversal(sweep, 0);
  std::vector<Coords> sites(samples);
  for (int i = 0; i < samples; ++i) {
    traversal.site(static_cast<int>(std::int64_t{traversal.size()} * i / samples), sites[i]);
  }
  return sites;
}

/// The sweep's own value, and then the powers of two that give other orders, the nearest first.
Parameter tile_parameter(const TileField& field, Sweep sweep) {
  const int usual = sweep.*field.member;
  std::vector<int> values{1, 2, 4, 8, 16, 32, 64, 128};
  std::ranges::stable_sort(values, {}, [&](int value) {
    return std::abs(std::log2(static_cast<double>(value) / std::max(usual, 1)));
  });
  Parameter parameter{field.name, {usual}};
  std::vector<std::vector<Coords>> orders{sample_of_order(sweep)};
  for (const int value : values) {
    sweep.*field.member = value;
    const std::vector<Coords> order = sample_of_order(sweep);
    if (std::ranges::find(orders, order) != orders.end()) continue;
    orders.push_back(order);
    parameter.candidates.push_back(value);
  }
  return parameter;
}

}  // namespace

void add_to_key(Tuning& tuning, const Lattice& lattice) {
  tuning.with("extents", lattice.local_extents().values).with("split", lattice.border(1).values);
}

void run_tuned_sweep(const Instance& instance, const Lattice& lattice, const char* name,
                     Tuning tuning, const Sweep& sweep, const Fold& fold, const TeamLimits& limits,
                     FunctionRef<void(const Sweep&, const TeamShape&)> run) {
  if (sweep.box.volume() == 0 || (sweep.slices.axis >= 0 && sweep.slices.count <= 0)) return;
  add_to_key(tuning, lattice);
  Coords visited = sweep.box.extents();
  if (sweep.slices.axis >= 0) visited[sweep.slices.axis] = sweep.slices.count;
  tuning.with("box", visited.values)
      .with("parities", sweep.parity == Parity::both ? 2 : 1)
      .with("tasks", sweep.tasks)
      .with("slices_across", sweep.slices.axis)
      .with("lanes", static_cast<int>(fold.parts.product()))
      .with("bounds", limits.usual)
      .with("other_bounds", limits.other);
  for (const TileField& field : tile_fields) tuning.with(field.name, sweep.*field.member);

  const auto parameters = [&] {
    Sweep over_positions = sweep;
    over_positions.box = fold.positions(sweep.box);
    Parameters all = limits.parameters();
    for (const TileField& field : tile_fields) all.push_back(tile_parameter(field, over_positions));
    return all;
  };
  run_tuned(instance, *lattice.context(), name, tuning, parameters, [&](const Choice& choice) {
    Sweep tiled = sweep;
    for (std::size_t i = 0; i < tile_fields.size(); ++i)
      tiled.*tile_fields[i].member = choice[2 + i];
    run(tiled, {choice[0], choice[1]});
  });
}

}  // namespace quarkos::detail

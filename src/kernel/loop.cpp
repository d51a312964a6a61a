#include <quarkos/kernel/detail/loop_plan.hpp>

#include <algorithm>
#include <functional>

namespace quarkos::detail {
namespace {

bool is_output(const Use& use) { return use.role == Role::write || use.role == Role::update; }
bool has_reach(const Use& use) {
  return use.role == Role::read_halo || use.role == Role::read_border;
}

bool share_memory(const Use& a, const Use& b) {
  const std::less<> before;
  return before(a.memory.data(), b.memory.data() + b.memory.size()) &&
         before(b.memory.data(), a.memory.data() + a.memory.size());
}

void require_no_race(const char* call, const Use& output, const Use& other, Parity written) {
  if (!share_memory(output, other)) return;
  require(!is_output(other), call, ": two outputs are the same field; declare it once");
  const bool same = output.memory.data() == other.memory.data() &&
                    output.field->options() == other.field->options();
  const bool apart =
      has_reach(other) && written != Parity::both && other.reach.parity == opposite(written);
  require(same && (other.role == Role::read_in_place || apart), call,
          ": the output is also an input; write to another field, or ",
          has_reach(other) ? "loop over one parity and name the other in the reach"
                           : "declare it with update alone");
}

void require_fit(const char* call, const Lattice& lattice, const Use& use, Parity parity) {
  require_sites(call, lattice, *use.field, has_reach(use) ? use.reach.parity : parity);
  if (use.role != Role::read_border) return;
  const HaloOptions ghosts = ghosts_for(lattice, use.reach);
  const Coords& border = use.field->border();
  require(at_least(border, ghosts.below) && at_least(border, ghosts.above), call,
          ": a field's border ", border, " is less than its reach across the split axes");
}

/// A field is read or written once, however many sites share a value.
double bytes_at_a_site(const Use& use, Parity visited) {
  const bool both_parities =
      has_reach(use) && visited != Parity::both && use.reach.parity == Parity::both;
  return (use.role == Role::update || both_parities ? 2.0 : 1.0) * use.stored_bytes *
         use.record_size * use.field->components();
}

/// Overlap pays if there are messages to hide, and if no pack lies on both sides of the interior's
/// edge, as it would be computed twice.
bool overlaps_by_default(std::span<Exchange* const> exchanges, const Fold& fold) {
  for (const Exchange* exchange : exchanges) {
    for (int axis = 0; axis < 4; ++axis) {
      if (exchange->pattern().has_ghosts[axis] != 0 && fold.parts[axis] > 1) return false;
    }
  }
  return std::ranges::any_of(exchanges, &Exchange::has_messages);
}

Box interior_of(Box sites, std::span<Exchange* const> exchanges, bool whole_rows) {
  for (const Exchange* exchange : exchanges) {
    for (int axis = whole_rows ? 1 : 0; axis < 4; ++axis) {
      sites.lower[axis] = std::max(sites.lower[axis], exchange->interior().lower[axis]);
      sites.upper[axis] = std::min(sites.upper[axis], exchange->interior().upper[axis]);
    }
  }
  return sites;
}

}  // namespace

StencilOptions agreed(const char* call, const Lattice& lattice, const StencilOptions& options) {
  const auto overlap = static_cast<int>(options.overlap);
  communicator_of(lattice).require_same(concatenate(call, ": the options").c_str(),
                                        {static_cast<double>(overlap)});
  require(Overlap::automatic <= options.overlap && options.overlap <= Overlap::off, call,
          ": the overlap is ", overlap, " but must be automatic, on or off");
  return options;
}

HaloOptions checked_reach(const char* call, const FieldBase& field, HaloOptions reach) {
  const Coords deepest = on_all_axes(max_border);
  require(at_least(reach.below, {}) && at_least(reach.above, {}) &&
              at_least(deepest, reach.below) && at_least(deepest, reach.above),
          call, ": the reach is ", reach.below, " below and ", reach.above,
          " above, but each must be from 0 to ", max_border);
  if (reach.parity == Parity::both) reach.parity = field.parity();
  return reach;
}

HaloOptions ghosts_for(const Lattice& lattice, HaloOptions reach) {
  const Coords split = lattice.border(1);
  for (int axis = 0; axis < 4; ++axis) {
    reach.below[axis] *= split[axis];
    reach.above[axis] *= split[axis];
  }
  return reach;
}

LoopPlan::LoopPlan(const Loop& loop, const Lattice& lattice, const Sweep& given,
                   std::span<const Use> uses, bool checked)
    : info{loop.name(), loop.per_site()},
      sweep(given),
      m_loop(loop),
      m_lattice(lattice),
      m_uses(uses) {
  require(1 <= sweep.tasks && sweep.tasks <= max_components, info.name, ": there are ", sweep.tasks,
          " indices, but there must be from 1 to ", max_components);
  for (const Use& use : uses) {
    require_lattice(info.name, lattice, *use.field);
    if (checked) require_fit(info.name, lattice, use, sweep.parity);
    if (loop.per_site().bytes == 0) info.per_site.bytes += bytes_at_a_site(use, sweep.parity);
    reads_neighbors = reads_neighbors || has_reach(use);
    if (!is_output(use)) continue;
    for (const Use& other : uses) {
      if (&other != &use) require_no_race(info.name, use, other, sweep.parity);
    }
  }
  // Tiles keep neighbours in the cache. Without any, the order of storage is the quickest.
  if (checked && !reads_neighbors) sweep.tile_rows = untiled;
}

Tuning LoopPlan::tuning() const {
  const Use& first = m_uses.front();
  Tuning tuning = m_loop.key();
  tuning.with("precision", 8 * first.stored_bytes)
      .with("reals", first.record_size)
      .with("components", first.field->components());
  // One number for all the rest, as there may be any number of fields. It leaves out borders and
  // padding, in which ranks may differ.
  unsigned digest = 0;
  for (const Use& use : m_uses) {
    const std::array facts{static_cast<int>(use.role),
                           use.stored_bytes,
                           use.record_size,
                           use.field->components(),
                           use.reach.below.sum(),
                           use.reach.above.sum(),
                           static_cast<int>(use.reach.corners)};
    for (const int fact : facts) digest = 8191 * digest + fact;
    const auto is_read_too = [&](const Use& other) {
      return other.role == Role::read_in_place && share_memory(use, other);
    };
    if (use.role == Role::update ||
        (use.role == Role::write && std::ranges::any_of(m_uses, is_read_too)))
      tuning.restoring(use.memory.data(), use.memory.size());
  }
  return tuning.with("fields", static_cast<int>(digest % 1000003));
}

void LoopPlan::run_around(
    const Instance& instance, bool on_host, const Fold& fold, std::span<Exchange* const> exchanges,
    bool tuned, FunctionRef<void()> pack,
    FunctionRef<void(const KernelInfo&, const Sweep&, const Box&, bool)> run) const {
  // Without packs, rows run together. To cut them would read them twice, so the interior keeps them
  // whole and waits for the ghosts along x.
  const bool whole_rows =
      fold.parts.product() == 1 && std::ranges::any_of(exchanges, [](const Exchange* exchange) {
        return exchange->pattern().has_ghosts[0] != 0;
      });
  Sweep interior = sweep;
  interior.box = interior_of(sweep.box, exchanges, whole_rows);
  const auto run_all = [&](bool split) {
    pack();
    const auto work = [&] {
      if (split) run(info, interior, {}, /*with_ghosts=*/whole_rows);
    };
    exchange_around(instance, on_host, exchanges, work,
                    split && whole_rows ? Faces::along(Axis::x) : Faces());
    const Box done = split ? interior.box : Box{};
    if (done.volume() == sweep.box.volume()) return;
    const double rest =
        1 - static_cast<double>(done.volume()) / static_cast<double>(sweep.box.volume());
    run({info.name, {rest * info.per_site.flops, rest * info.per_site.bytes}}, sweep, done, true);
  };

  const auto has_ghosts = [](const Exchange* exchange) { return exchange->pattern().slots > 0; };
  if (std::ranges::none_of(exchanges, has_ghosts)) return run_all(true);
  if (m_loop.overlap() != Overlap::automatic) return run_all(m_loop.overlap() == Overlap::on);
  if (interior.box.volume() == 0) return run_all(false);
  if (!tuned) return run_all(overlaps_by_default(exchanges, fold));

  // The ranks decide together.
  Tuning whole = tuning();
  exchanges.front()->add_to_key(whole);
  whole.with("fold", fold.parts.values);
  const auto parameters = [&] {
    const int usual = overlaps_by_default(exchanges, fold) ? 1 : 0;
    return Parameters{{"overlap", {usual, 1 - usual}}};
  };
  run_tuned(
      instance, *m_lattice.context(), info.name, whole, parameters,
      [&](const Choice& choice) { run_all(choice[0] != 0); }, &communicator_of(m_lattice));
}

}  // namespace quarkos::detail

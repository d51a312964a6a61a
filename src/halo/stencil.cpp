#include <quarkos/halo/stencil.hpp>

namespace quarkos::detail {
namespace {

/// Overlap pays if there are messages to hide, and if no pack lies on both sides of the interior's
/// edge, as it would be computed twice.
bool overlaps_by_default(const Exchange& exchange, const Fold& fold) {
  for (int axis = 0; axis < 4; ++axis) {
    if (exchange.pattern().has_ghosts[axis] != 0 && fold.parts[axis] > 1) return false;
  }
  return exchange.has_messages();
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

void run_with_best_overlap(const Instance& instance, const Stencil& stencil, const Tuning& tuning,
                           const Exchange& exchange, const Fold& fold,
                           FunctionRef<void(bool)> run) {
  if (exchange.pattern().slots == 0) return run(true);
  if (stencil.overlap != Overlap::automatic) return run(stencil.overlap == Overlap::on);
  if (stencil.interior.volume() == 0) return run(false);

  Tuning whole = tuning;
  exchange.add_to_key(whole);
  whole.with("fold", fold.parts.values);
  const auto parameters = [&] {
    const int usual = overlaps_by_default(exchange, fold) ? 1 : 0;
    return Parameters{{"overlap", {usual, 1 - usual}}};
  };
  const Lattice& lattice = exchange.lattice();
  run_tuned(
      instance, *lattice.context(), stencil.info.name, whole, parameters,
      [&](const Choice& choice) { run(choice[0] != 0); }, &communicator_of(lattice));
}

}  // namespace quarkos::detail

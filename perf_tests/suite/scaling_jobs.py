"""The runs of perf_scaling that measure scaling, and those that feed the model."""

from collections.abc import Iterator, Sequence

from results import Extents
from runner import Job


def prime_factors(number: int) -> Iterator[int]:
    factor = 2
    while number > 1:
        if number % factor == 0:
            number //= factor
            yield factor
        else:
            factor += 1


def grid_for(ranks: int) -> Extents:
    """Spreads the ranks over the axes in turn, from t down."""
    grid = [1, 1, 1, 1]
    for turn, factor in enumerate(prime_factors(ranks)):
        grid[3 - turn % 4] *= factor
    return tuple(grid)


def host_jobs(counts: Sequence[int], lattice: Extents, box: Extents) -> Iterator[Job]:
    """Both series for each count, so that a run that is cut short has some of each."""
    for ranks in counts:
        grid = grid_for(ranks)
        grown = tuple(extent * parts for extent, parts in zip(box, grid, strict=True))
        # One rank's box is the job itself.
        wanted = "<job>" if ranks == 1 else "<job>|^(dslash|force)<box>|^plain_messages"
        threads = {"OMP_NUM_THREADS": "1"}
        yield Job("scaling", ranks, lattice, wanted, "strong", environment=threads)
        yield Job("scaling", ranks, grown, wanted, "weak", grid=grid, environment=threads)


def box_jobs(counts: Sequence[int], lattices: Sequence[Extents]) -> Iterator[Job]:
    """The small boxes come first, as they take the least time."""
    for ranks in sorted(counts, reverse=True):
        for lattice in lattices:
            yield Job("scaling", 1, lattice, "box>", "boxes", modelled_ranks=ranks)

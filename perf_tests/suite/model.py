"""A model of a job's time, from its kernels' time on one rank's box and from its messages."""

import math
from dataclasses import dataclass

from results import Extents, Row, Run

DSLASH_REACH = 3
MEASURED_VOLUME = 32**4
FORCE_TOLERANCE = 0.15  # over the root of the volume, as in `quarkos generate`
SHORT_MESSAGES = "plain_messages/bytes:8"
LONG_MESSAGES = "plain_messages/bytes:262144"


@dataclass(frozen=True)
class Network:
    """What one rank gets while all ranks send."""

    seconds_a_message: float
    bytes_a_second: float
    hides_messages: bool

    def seconds_for(self, traffic: Row, ranks: int) -> float:
        """A collective climbs a binary tree and comes down again."""
        steps = traffic.counters["collectives"] * 2 * math.ceil(math.log2(ranks))
        return (traffic.counters["messages"] + steps) * self.seconds_a_message + (
            traffic.counters["message_bytes"] / self.bytes_a_second
        )


@dataclass(frozen=True)
class Trajectory:
    """What one takes at 32⁴, in the times of a single solve's iteration and of a whole force."""

    steps: float
    iterations_a_step: float
    forces_a_step: float
    iterations_at_the_ends: float


@dataclass(frozen=True)
class Prediction:
    kernel_seconds: float
    exposed_seconds: float

    @property
    def seconds(self) -> float:
        return self.kernel_seconds + self.exposed_seconds


def box_of(row: Row) -> Extents:
    return tuple(round(row.counters[f"box_{axis}"]) for axis in "xyzt")


def lattice_of(run: Run) -> Extents:
    return tuple(map(int, run.setting["lattice"].split(",")))


def interior_share(box: Extents, lattice: Extents) -> float:
    """Of the sites, those whose dslash reads no ghosts but those along x."""
    return math.prod(
        max(0, 1 - 2 * DSLASH_REACH / local)
        for local, whole in zip(box[1:], lattice[1:], strict=True)
        if local < whole
    )


def share_along_x(box: Extents, lattice: Extents) -> float:
    """Of the ghosts, those that a GPU waits for before the interior."""
    faces = [1 / local if local < whole else 0 for local, whole in zip(box, lattice, strict=True)]
    return faces[0] / sum(faces) if faces[0] else 0


def calibrated_network(run: Run) -> Network | None:
    """From the plain messages of the same run. The cores copy them, so none is hidden."""
    short, long = run.rows.get(SHORT_MESSAGES), run.rows.get(LONG_MESSAGES)
    if not short or not long or long.seconds <= short.seconds:
        return None
    more_bytes = long.counters["message_bytes"] - short.counters["message_bytes"]
    return Network(
        seconds_a_message=short.seconds / short.counters["messages"],
        bytes_a_second=more_bytes / (long.seconds - short.seconds),
        hides_messages=False,
    )


def traffic_of(run: Run, operation: str) -> Row | None:
    """The row whose counts of messages and bytes the model takes. Its time is never read."""
    return run.rows.get(f"{operation}<{'staged_box' if run.modelled_ranks else 'job'}>")


def predict(run: Run, operation: str, network: Network) -> Prediction | None:
    """For "force", "dslash" or "solve". None if the run lacks a measurement that it needs."""
    box, traffic = run.rows.get(f"{operation}<box>"), traffic_of(run, operation)
    if not box or not traffic:
        return None
    messages = network.seconds_for(traffic, run.modelled_ranks or run.ranks)
    choices = [Prediction(box.seconds, messages)]
    overlapping = run.rows.get(f"overlapping_{operation}<box>")
    if overlapping and network.hides_messages:
        extents = box_of(box), lattice_of(run)
        interior = box.seconds * interior_share(*extents)
        hidden = min(interior, messages * (1 - share_along_x(*extents)))
        choices.append(Prediction(overlapping.seconds, messages - hidden))
    return min(choices, key=lambda choice: choice.seconds)


def digits_of_a_force(volume: int) -> float:
    """Those that its solves gain, each in as many iterations."""
    return -math.log10(FORCE_TOLERANCE / math.sqrt(volume))


def predict_trajectory(run: Run, network: Network, measured: Trajectory) -> Prediction | None:
    """At one acceptance, a second-order integrator's steps grow as the volume's fourth root."""
    solve, force = predict(run, "solve", network), predict(run, "force", network)
    if not solve or not force:
        return None
    volume = math.prod(lattice_of(run))
    steps = measured.steps * (volume / MEASURED_VOLUME) ** (1 / 4)
    longer = digits_of_a_force(volume) / digits_of_a_force(MEASURED_VOLUME)
    iterations = measured.iterations_at_the_ends + steps * longer * measured.iterations_a_step
    solves = iterations / run.rows["solve<box>"].counters["steps"]
    forces = steps * measured.forces_a_step
    return Prediction(
        solves * solve.kernel_seconds + forces * force.kernel_seconds,
        solves * solve.exposed_seconds + forces * force.exposed_seconds,
    )

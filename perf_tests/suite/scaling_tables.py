"""The manual's tables of measured scaling, and of the model's predictions."""

from collections.abc import Callable, Iterator
from functools import partial

import markdown
import model
from model import Network, Prediction, Trajectory
from results import Results, Row, Run

OPERATIONS = {"force": "whole force", "dslash": "HISQ dslash"}


def traffic_cells(traffic: Row) -> list[str]:
    counters = traffic.counters
    return [markdown.figure(counters["messages"]), markdown.figure(counters["message_bytes"] / 1e6)]


def measured_rows(runs: list[Run], operation: str) -> Iterator[list[str]]:
    ideal = 0.0
    for run in sorted(runs, key=lambda run: run.ranks):
        job = run.rows.get(f"{operation}<job>")
        if not job:
            continue
        cost = job.seconds * (run.ranks if run.series == "strong" else 1)
        ideal = ideal or cost
        network = model.calibrated_network(run)
        prediction = model.predict(run, operation, network) if network else None
        yield [
            str(run.ranks),
            markdown.extents(model.box_of(job)),
            *traffic_cells(job),
            markdown.duration(job.seconds),
            f"{ideal / cost:.0%}",
            markdown.duration(prediction.seconds) if prediction else "",
            f"{prediction.exposed_seconds / prediction.seconds:.0%}" if prediction else "",
            f"{prediction.seconds / job.seconds - 1:+.0%}" if prediction else "",
        ]


def measured_tables(results: Results) -> str:
    columns = ["box", "messages", "MB", "measured", "efficiency", "model", "in messages", "error"]
    return markdown.paragraphs(
        markdown.table(
            [f"{title}, {series} scaling: ranks", *columns],
            measured_rows([run for run in results.runs if run.series == series], operation),
        )
        for operation, title in OPERATIONS.items()
        for series in ("strong", "weak")
    )


def modelled_rows(
    runs: list[Run], operation: str, predict: Callable[[Run], Prediction | None]
) -> Iterator[list[str]]:
    ideal = 0.0
    for run in sorted(runs, key=lambda run: run.modelled_ranks):
        prediction = predict(run)
        if not prediction:
            yield [str(run.modelled_ranks), "not measured", *[""] * 6]
            continue
        cost = prediction.seconds * run.modelled_ranks
        ideal = ideal or cost
        box = next(row for name, row in run.rows.items() if name.endswith("<box>"))
        traffic = model.traffic_of(run, operation)  # a trajectory has no row of its own
        yield [
            str(run.modelled_ranks),
            markdown.extents(model.box_of(box)),
            *(traffic_cells(traffic) if traffic else ["", ""]),
            markdown.duration(prediction.kernel_seconds),
            markdown.duration(prediction.exposed_seconds),
            markdown.duration(prediction.seconds),
            f"{ideal / cost:.0%}",
        ]


def modelled_tables(results: Results, network: Network, trajectory: Trajectory) -> str:
    runs = [run for run in results.runs if run.series == "boxes" and run.setting]
    if not runs:
        return ""
    columns = ["box", "messages", "MB", "kernels", "exposed messages", "model", "efficiency"]
    assumptions = (
        "These times are a model, not a measurement. It assumes "
        f"{network.seconds_a_message * 1e6:g} µs a message, "
        f"{network.bytes_a_second / 1e9:g} GB/s each way for each GPU, and that a dslash "
        f"{'can' if network.hides_messages else 'cannot'} hide its messages behind its interior. "
        f"A trajectory hides none. At 32⁴ it has {trajectory.steps:g} steps, which grow as the "
        f"volume's fourth root. Each takes as long as {trajectory.iterations_a_step:g} iterations "
        f"and {trajectory.forces_a_step:g} forces, and the heat bath and the accept test as long "
        f"as {trajectory.iterations_at_the_ends:g} iterations. A step's iterations grow with the "
        "digits of the default force tolerance, and keep their links in half precision."
    )
    predictors = {
        operation: partial(model.predict, operation=operation, network=network)
        for operation in OPERATIONS
    }
    predictors["trajectory"] = partial(
        model.predict_trajectory, network=network, measured=trajectory
    )
    tables = (
        markdown.table(
            [
                f"{OPERATIONS.get(operation, operation)}, {markdown.extents(lattice)}: GPUs",
                *columns,
            ],
            modelled_rows(
                [run for run in runs if model.lattice_of(run) == lattice], operation, predict
            ),
        )
        for operation, predict in predictors.items()
        for lattice in sorted({model.lattice_of(run) for run in runs})
    )
    return markdown.paragraphs([assumptions, *tables])

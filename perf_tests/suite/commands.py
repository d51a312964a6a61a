"""What each command does. Each returns whether all went well."""

import sys
from argparse import Namespace
from collections.abc import Iterable

import chart
import compare
import markdown
import options
import scaling_jobs
import scaling_tables
import tables
from bounds import YARDSTICK_PREFIX, is_yardstick
from model import Network, Trajectory
from results import Results, SuiteError, load
from runner import Job, Runner


def launch(given: Namespace, jobs: Iterable[Job]) -> Results:
    timing = ["--repetitions", str(given.repetitions), "--min-time", str(given.min_time)]
    runner = Runner(
        given.bin, given.launcher, timing + given.for_programs, given.timeout, given.time_limit
    )
    results = runner.run_all(jobs, given.results)
    rows = [name for run in results.runs for name in run.rows]
    seconds = sum(run.wall_seconds for run in results.runs)
    summary = f"Measured {len(rows)} rows in {seconds:.0f} s, into {given.results}."
    print(markdown.paragraphs([failures(results), summary]))
    if not failures(results) and all(map(is_yardstick, rows)):
        raise SuiteError("no benchmark matches the filter")
    return results


def failures(results: Results) -> str:
    return "\n".join(
        f"- perf_{run.program}, {run.place}, failed: {run.failure}"
        for run in results.runs
        if run.failure
    )


def holds_up(given: Namespace, baseline: Results, results: Results) -> bool:
    comparison = compare.compare(baseline, results, given.threshold / 100)
    print(compare.describe(comparison))
    return comparison.passes(given.allow_missing)


def run_command(given: Namespace) -> bool:
    if given.baseline and given.baseline.resolve() == given.results.resolve():
        raise SuiteError("the results would replace their baseline; name another file")
    baseline = load(given.baseline) if given.baseline else None
    # Bounds need the yardsticks, whatever the filter.
    wanted = f"^{YARDSTICK_PREFIX}|{given.filter}" if given.filter else ""
    results = launch(
        given, (Job(name, given.ranks, given.lattice, wanted) for name in given.programs)
    )
    return (not baseline or holds_up(given, baseline, results)) and not failures(results)


def compare_command(given: Namespace) -> bool:
    return holds_up(given, load(given.baseline), load(given.results))


def scaling_command(given: Namespace) -> bool:
    results = launch(given, scaling_jobs.host_jobs(given.ranks, given.lattice, given.box))
    print("\n" + scaling_tables.measured_tables(results))
    return not failures(results)


def boxes_command(given: Namespace) -> bool:
    return not failures(launch(given, scaling_jobs.box_jobs(given.gpus, given.lattices)))


def report_command(given: Namespace) -> bool:
    results = load(given.results)
    if given.chart:
        given.chart.write_text(chart.draw(results), "utf-8")
    network = Network(given.latency / 1e6, given.bandwidth * 1e9, not given.no_overlap)
    trajectory = Trajectory(given.steps, given.iterations, given.forces, given.ends)
    parts = [
        tables.conditions(results),
        tables.kernel_tables(results),
        scaling_tables.measured_tables(results),
        scaling_tables.modelled_tables(results, network, trajectory),
        failures(results),
    ]
    print(markdown.paragraphs(parts))
    return True


COMMANDS = {
    "run": run_command,
    "compare": compare_command,
    "scaling": scaling_command,
    "boxes": boxes_command,
    "report": report_command,
}


def main(arguments: list[str]) -> int:
    """0 if all went well, 1 for a regression or a program that failed, and 2 for bad input."""
    given = options.parse(arguments)
    try:
        return 0 if COMMANDS[given.command](given) else 1
    except (SuiteError, OSError) as error:
        print(f"perf_suite: error: {error}", file=sys.stderr)
        return 2

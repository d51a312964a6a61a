"""Starts the benchmark programs, and saves the results after each."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import benchmark_output
from bounds import is_yardstick
from results import Extents, Results, Run, SuiteError, save

SECONDS_TO_EXIT = 3


@dataclass
class Job:
    program: str
    ranks: int = 1
    lattice: Extents | None = None
    filter: str = ""
    series: str = ""
    modelled_ranks: int = 0
    grid: Extents | None = None
    environment: dict[str, str] = field(default_factory=dict)


@dataclass
class Runner:
    folder: Path
    launcher: str = ""
    arguments: list[str] = field(default_factory=list)
    timeout: float = 600
    time_limit: float = float("inf")

    def path_of(self, job: Job) -> Path:
        return (self.folder / f"perf_{job.program}").absolute()

    def command_for(self, job: Job) -> list[str]:
        command = []
        if self.launcher or job.ranks > 1:
            command += [*shlex.split(self.launcher or "mpiexec"), "-n", str(job.ranks)]
        command.append(str(self.path_of(job)))
        for option, values in (("--lattice", job.lattice), ("--grid", job.grid)):
            if values:
                command += [option, ",".join(map(str, values))]
        if job.modelled_ranks:
            command += ["--modelled-ranks", str(job.modelled_ranks)]
        if job.filter:
            command.append(f"--benchmark_filter={job.filter}")
        return command + self.arguments

    def run_all(self, jobs: Iterable[Job], path: Path) -> Results:
        jobs = list(jobs)
        for job in jobs:
            if not self.path_of(job).is_file():
                raise SuiteError(f"there is no {self.path_of(job)}; name its folder with --bin")
        results = Results(date=datetime.now(UTC).isoformat(timespec="seconds"))
        deadline = time.monotonic() + self.time_limit
        is_new = not path.exists()
        for job in jobs:
            run = Run(job.program, job.ranks, job.series, job.modelled_ranks, self.command_for(job))
            started = time.monotonic()
            seconds = min(self.timeout, deadline - started)
            # Not in the system's temporary folder: rank 0 may run on another node.
            with tempfile.TemporaryDirectory(prefix="perf_suite-", dir=path.parent) as scratch:
                report = Path(scratch, "report.json").absolute()
                report.touch()
                command = [*run.command, f"--benchmark_out={report}"]
                run.failure = (
                    execute(command, job.environment, seconds)
                    if seconds > 0
                    else "not started, as the time limit had passed"
                )
                output = benchmark_output.parse(report.read_text("utf-8", "replace"))
            run.wall_seconds = time.monotonic() - started
            run.setting = output.section("setting")
            run.rows = output.rows
            results.hardware = results.hardware or output.section("hardware")
            results.build = results.build or output.section("build")
            results.runs.append(run)
            # An earlier file stays until there is something to replace it with.
            rows = (name for each in results.runs for name in each.rows)
            if is_new or not all(map(is_yardstick, rows)):
                save(results, path)
        return results


def execute(command: list[str], environment: dict[str, str], seconds: float) -> str:
    """Why the command failed, or "" if it did not. Its output goes to the standard error."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        process = subprocess.Popen(
            command,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            stderr=messages,
            process_group=0,
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            return f"stopped after {seconds:.3g} s"
        finally:
            stop(process)
        if status == 0:
            return ""
        messages.seek(0)
        lines = messages.readlines()
    sys.stderr.writelines(lines)
    errors = (line.removeprefix("error: ").strip() for line in lines if line.startswith("error: "))
    return next(errors, f"exit status {status}")


def stop(process: subprocess.Popen[bytes]) -> None:
    """Asks first, because a launcher that is killed leaves its ranks running."""
    if process.poll() is not None:
        return
    os.killpg(process.pid, signal.SIGTERM)
    try:
        process.wait(SECONDS_TO_EXIT)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

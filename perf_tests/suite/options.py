"""The command line."""

import argparse
import math
import re
import sys
from pathlib import Path

from results import Extents

PROGRAMS = ["hisq", "dirac", "halo", "kernel", "gauge", "field", "solver", "io", "memory"]
PROGRAMS += ["md", "measure"]


def count(text: str) -> int:
    if int(text) <= 0:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def counts(text: str) -> list[int]:
    return [count(part) for part in text.split(",")]


def extents(text: str) -> Extents:
    """As in 16,16,16,32, 16x16x16x32 and 16^3x32."""
    factors = (factor.partition("^") for factor in re.split(r"\s*[xX\u00d7, ]\s*", text.strip()))
    x, y, z, t = (count(base) for base, _, power in factors for _ in range(count(power or "1")))
    return x, y, z, t


def names(text: str) -> list[str]:
    return [name.removeprefix("perf_") for name in text.split(",")]


def launching_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument
    add("results", type=Path, help="the JSON file to write")
    add("--bin", type=Path, default=Path(sys.argv[0]).parent, help="the programs' folder")
    add("--launcher", default="", help='such as "srun --mpi=pmix"; "-n RANKS" is appended')
    add("--repetitions", type=count, default=5, help="the least number of timings")
    add("--min-time", type=float, default=0.05, help="the least seconds that they take together")
    add("--timeout", type=positive, default=600, help="seconds for each program")
    add("--time-limit", type=positive, default=math.inf, help="seconds for all programs")
    return parser


def comparing_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    add = parser.add_argument
    add("--threshold", type=positive, default=10, help="the percentage that is a regression")
    add("--allow-missing", action="store_true", help="pass although earlier rows are missing")
    return parser


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="perf_suite", description="Quarkos' benchmark suite.")
    commands = parser.add_subparsers(dest="command", required=True)
    launching, comparing = launching_options(), comparing_options()

    def command(
        name: str, purpose: str, *parents: argparse.ArgumentParser
    ) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=purpose,
            parents=parents,
            epilog="Arguments after -- go to the programs." if launching in parents else None,
            formatter_class=argparse.ArgumentDefaultsHelpFormatter,
        )

    add = command("run", "time the kernels", launching, comparing).add_argument
    add("--programs", type=names, default=",".join(PROGRAMS), help="which, in this order")
    add("--filter", default="", help="a regular expression for the benchmarks' names")
    add("--lattice", type=extents, help="x,y,z,t, or else the programs' own default")
    add("--ranks", type=count, default=1, help="MPI ranks")
    add("--baseline", type=Path, help="an earlier file to compare with")

    add = command("compare", "look for regressions between two files", comparing).add_argument
    add("baseline", type=Path)
    add("results", type=Path)

    add = command("scaling", "measure scaling on host ranks of one thread", launching).add_argument
    add("--ranks", type=counts, default="1,2,4,8,16", help="counts of ranks")
    add("--lattice", type=extents, default="16,16,16,32", help="for strong scaling")
    add("--box", type=extents, default="12,12,12,12", help="each rank's sites in weak scaling")

    add = command(
        "boxes", "time one GPU's box of large jobs, for the model", launching
    ).add_argument
    add("--gpus", type=counts, default="64,128,256,512,1024,2048,4096", help="counts of GPUs")
    large = [(96, 96, 96, 192), (144, 144, 144, 288)]
    add("--lattices", type=extents, nargs="+", default=large, help="the jobs' extents")

    add = command("report", "print a file's tables as Markdown").add_argument
    add("results", type=Path)
    add("--chart", type=Path, help="an SVG file to draw")
    add("--latency", type=positive, default=2, help="the model's µs for a message")
    add("--bandwidth", type=positive, default=25, help="the model's GB/s each way for a GPU")
    add("--no-overlap", action="store_true", help="the model hides no messages")
    add("--steps", type=positive, default=25, help="the model's steps in a trajectory at 32^4")
    add("--iterations", type=positive, default=1400, help="a step's solves, in iterations")
    add("--forces", type=positive, default=3, help="the rest of a step, in whole forces")
    add("--ends", type=positive, default=18000, help="heat bath and accept test, in iterations")
    return parser


def parse(arguments: list[str]) -> argparse.Namespace:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = make_parser().parse_args(arguments[:end])
    options.for_programs = arguments[end + 1 :]
    return options

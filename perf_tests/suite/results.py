"""The results file: what ran, on which hardware and build, and what it measured."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

FORMAT = 1
Extents = tuple[int, ...]


class SuiteError(Exception):
    """A fault that the user can mend, shown without a traceback."""


@dataclass
class Row:
    """One benchmark's median time. The counters `flops` and `bytes` are rates a second."""

    seconds: float
    counters: dict[str, float] = field(default_factory=dict)


@dataclass
class Run:
    """One start of one program. It keeps the rows that came before a failure."""

    program: str
    ranks: int = 1
    series: str = ""
    modelled_ranks: int = 0
    command: list[str] = field(default_factory=list)
    setting: dict[str, str] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    wall_seconds: float = 0
    failure: str = ""

    @property
    def place(self) -> str:
        """The lattice and ranks, which rows must share to be comparable."""
        ranks = f"{self.ranks} rank{'s' if self.ranks > 1 else ''}"
        modelled = f" of {self.modelled_ranks}" if self.modelled_ranks else ""
        return f"{self.setting.get('lattice', '?').replace(',', 'x')} on {ranks}{modelled}"


@dataclass
class Results:
    date: str = ""
    hardware: dict[str, str] = field(default_factory=dict)
    build: dict[str, str] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)


def save(results: Results, path: Path) -> None:
    """Replaces the file at once, so that a kill leaves its last whole version."""
    pending = path.with_name(path.name + ".pending")
    pending.write_text(json.dumps({"format": FORMAT, **asdict(results)}, indent=1) + "\n", "utf-8")
    pending.replace(path)


def load(path: Path) -> Results:
    try:
        content = json.loads(path.read_text("utf-8"))
        if content.pop("format") != FORMAT:
            raise SuiteError(f"{path} is not in format {FORMAT}; measure it again")
        for run in content["runs"]:
            run["rows"] = {name: Row(**row) for name, row in run["rows"].items()}
        content["runs"] = [Run(**run) for run in content["runs"]]
        return Results(**content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SuiteError(f"{path} is no results file of perf_suite ({error!r})") from error

"""Finds the rows that have become slower since an earlier results file."""

from dataclasses import dataclass

import markdown
from bounds import is_yardstick
from results import Results, Row


@dataclass
class Change:
    name: str
    before: Row
    after: Row

    @property
    def ratio(self) -> float:
        return self.after.seconds / self.before.seconds

    @property
    def spread(self) -> float:
        return max(row.counters.get("spread", 0) for row in (self.before, self.after))


@dataclass
class Comparison:
    threshold: float
    shared: int
    slower: list[Change]
    faster: list[Change]
    missing: list[str]
    new: list[str]
    differences: list[str]

    def passes(self, allow_missing: bool) -> bool:
        return self.shared > 0 and not self.slower and (allow_missing or not self.missing)


def rows_by_name(results: Results) -> dict[str, Row]:
    """Without the yardsticks, which time the machine and not the library."""
    return {
        f"perf_{run.program} {name}, {run.place}": row
        for run in results.runs
        for name, row in run.rows.items()
        if not is_yardstick(name)
    }


def differences(part: str, before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [
        f"The {part} differs: {key} was {before.get(key, 'unknown')} "
        f"and is {after.get(key, 'unknown')}."
        for key in sorted(before.keys() | after.keys())
        if before.get(key) != after.get(key)
    ]


def compare(before: Results, after: Results, threshold: float) -> Comparison:
    old, new = rows_by_name(before), rows_by_name(after)
    changes = [Change(name, old[name], new[name]) for name in old if name in new]
    changes.sort(key=lambda change: -change.ratio)
    notes = differences("hardware", before.hardware, after.hardware)
    notes += differences("build", before.build, after.build)
    settings = {run.place: run.setting for run in before.runs}
    for run in after.runs:
        notes += differences("setting", settings.get(run.place, run.setting), run.setting)
    return Comparison(
        threshold=threshold,
        shared=len(changes),
        slower=[change for change in changes if change.ratio > 1 + threshold],
        faster=[change for change in changes if change.ratio < 1 / (1 + threshold)],
        missing=[name for name in old if name not in new],
        new=[name for name in new if name not in old],
        differences=list(dict.fromkeys(notes)),
    )


def change_table(title: str, changes: list[Change]) -> str:
    return markdown.table(
        [title, "before", "after", "change", "spread"],
        (
            [
                f"`{change.name}`",
                markdown.duration(change.before.seconds),
                markdown.duration(change.after.seconds),
                f"{change.ratio - 1:+.0%}",
                f"{change.spread:.0%}",
            ]
            for change in changes
        ),
    )


def describe(comparison: Comparison) -> str:
    return markdown.paragraphs(
        [
            "\n".join(comparison.differences),
            change_table("slower", comparison.slower),
            change_table("faster", comparison.faster),
            markdown.table(["missing"], ([f"`{name}`"] for name in comparison.missing)),
            f"Of {comparison.shared} rows in both files, {len(comparison.slower)} are slower by "
            f"more than {comparison.threshold * 100:g}%. Missing: {len(comparison.missing)}. "
            f"New: {len(comparison.new)}.",
        ]
    )

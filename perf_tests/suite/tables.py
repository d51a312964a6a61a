"""The manual's tables of kernel times."""

import markdown
import quda
from bounds import bound_of
from results import Results, Run

COMMON_COUNTERS = {"flops", "bytes", "spread", "tuning_seconds"}


def conditions(results: Results) -> str:
    facts = {"date": results.date} | results.hardware | results.build
    rows = [row for run in results.runs for row in run.rows.values()]
    tuning = sum(row.counters.get("tuning_seconds", 0) for row in rows)
    facts["time spent tuning"] = markdown.duration(tuning) if tuning else "none"
    return "\n".join(f"- {key}: {value}" for key, value in facts.items())


def cells(results: Results, run: Run, name: str) -> list[str]:
    row = run.rows[name]
    peer = quda.seconds_of(results, run, name)
    bound = bound_of(run, name)
    rates = (row.counters.get(key, 0) / 1e9 for key in ("flops", "bytes"))
    return [
        f"`{name}`",
        markdown.duration(row.seconds),
        markdown.duration(peer) if peer else "",
        markdown.figure(peer / row.seconds) if peer else "",
        *(markdown.figure(rate) if rate else "" for rate in rates),
        f"{bound.share:.0%} of {bound.resource}" if bound else "",
        ", ".join(
            f"{key} {markdown.figure(value)}"
            for key, value in row.counters.items()
            if key not in COMMON_COUNTERS
        ),
    ]


def kernel_tables(results: Results) -> str:
    columns = ["time", "QUDA", "times as fast", "Gflop/s", "GB/s", "bound", "also"]
    return markdown.paragraphs(
        markdown.table(
            [f"`perf_{run.program}`, {run.place}", *columns],
            (cells(results, run, name) for name in run.rows),
        )
        for run in results.runs
        if not run.series
    )

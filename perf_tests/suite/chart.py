"""One SVG chart: the main kernels' speed against QUDA's, and against their bounds."""

import math
from dataclasses import dataclass
from html import escape

import markdown
import quda
from bounds import Bound, bound_of
from results import Results, SuiteError

KERNELS = {
    ("hisq", "whole_force<double>"): "whole force, three vectors",
    ("hisq", "whole_links<double>"): "whole link build",
    ("hisq", "staples_force<double, with_lepage>"): "staples force",
    ("hisq", "staples_force<double, extended>"): "staples force, extended",
    ("hisq", "smearing<double, with_lepage>"): "smearing",
    ("hisq", "outer_products<double, 30>"): "outer products, 30 vectors",
    ("hisq", "projection<double>"): "projection",
    ("hisq", "projection_derivative<double>"): "projection's derivative",
    ("hisq", "long_links<double>"): "long links",
    ("hisq", "long_link_force<double>"): "long-link force",
    ("hisq", "completion<double>"): "force completion",
    ("dirac", "hisq<double>/halos:0"): "HISQ dslash",
    ("dirac", "hisq<Compressed<Half, 13>>/halos:0"): "HISQ dslash, half, 13 reals",
    ("dirac", "wilson<double>/halos:0"): "Wilson dslash",
    ("dirac", "wilson<Compressed<Half, 12>>/halos:0"): "Wilson dslash, half, 12 reals",
    ("halo", "pack_staggered_depth_3<double>"): "staggered pack",
    ("halo", "pack_wilson<double>"): "Wilson pack",
    ("halo", "pack<double>"): "link pack",
    ("halo", "unpack<double>"): "link unpack",
}

WIDTH, TOP, ROW_HEIGHT, BAR_HEIGHT = 960, 84, 22, 14
NAMES_END, TIMES_END, PEER_TIMES_END = 200, 270, 340
SPEED_LEFT, SPEED_WIDTH = 370, 230
BOUND_LEFT, BOUND_WIDTH = 670, 170
INK, GRID, BLUE, ORANGE, GREEN = "#222222", "#d4d4d4", "#0072b2", "#d55e00", "#009e73"


@dataclass
class Entry:
    title: str
    seconds: float
    peer_seconds: float | None
    bound: Bound | None


def entries_of(results: Results) -> list[Entry]:
    return [
        Entry(
            title, run.rows[name].seconds, quda.seconds_of(results, run, name), bound_of(run, name)
        )
        for (program, name), title in KERNELS.items()
        for run in results.runs
        if run.program == program and name in run.rows
    ]


def text(x: float, y: float, content: str, anchor: str = "start", weight: str = "normal") -> str:
    return (
        f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" font-weight="{weight}">'
        f"{escape(content)}</text>"
    )


def bar(start: float, end: float, y: float, color: str) -> str:
    return (
        f'<rect x="{min(start, end):.1f}" y="{y - BAR_HEIGHT / 2:.1f}" '
        f'width="{abs(end - start):.1f}" height="{BAR_HEIGHT}" fill="{color}"/>'
    )


def middle_of(row: float) -> float:
    return TOP + (row + 0.5) * ROW_HEIGHT


def tick(x: float, label: str, rows: int, color: str) -> list[str]:
    line = f'<path d="M{x:.1f} {TOP}v{rows * ROW_HEIGHT}" stroke="{color}"/>'
    return [line, text(x, middle_of(rows), label, "middle")]


def speed_panel(entries: list[Entry]) -> list[str]:
    """Bars on a logarithmic axis, to the right of 1 where Quarkos is faster."""
    ratios = {i: e.peer_seconds / e.seconds for i, e in enumerate(entries) if e.peer_seconds}
    if not ratios:
        return [text(SPEED_LEFT, middle_of(0), "QUDA was not measured like this.")]
    lowest = math.floor(math.log2(min(*ratios.values(), 0.5)))
    highest = math.ceil(math.log2(max(*ratios.values(), 2)))

    def x_of(ratio: float) -> float:
        return SPEED_LEFT + SPEED_WIDTH * (math.log2(ratio) - lowest) / (highest - lowest)

    parts = []
    for power in range(lowest, highest + 1):
        parts += tick(x_of(2**power), f"{2**power:g}", len(entries), GRID if power else INK)
    for i, ratio in ratios.items():
        parts.append(bar(x_of(1), x_of(ratio), middle_of(i), BLUE if ratio >= 1 else ORANGE))
        parts.append(text(x_of(max(ratio, 1)) + 5, middle_of(i), markdown.figure(ratio)))
    return parts


def bound_panel(entries: list[Entry]) -> list[str]:
    parts = []
    for share in (0, 0.5, 1):
        parts += tick(BOUND_LEFT + share * BOUND_WIDTH, f"{share:.0%}", len(entries), GRID)
    for i, entry in enumerate(entries):
        if bound := entry.bound:
            end = BOUND_LEFT + min(bound.share, 1) * BOUND_WIDTH
            label = f"{bound.share:.0%} {bound.resource}"
            parts.append(bar(BOUND_LEFT, end, middle_of(i), GREEN))
            parts.append(text(BOUND_LEFT + BOUND_WIDTH + 6, middle_of(i), label))
    return parts


def draw(results: Results) -> str:
    entries = entries_of(results)
    if not entries:
        raise SuiteError(
            "the file has no row for the chart; run perf_hisq, perf_dirac or perf_halo"
        )
    gpu = results.hardware["gpu"]
    device = results.hardware["cpu"] if gpu == "none" else gpu
    place = next(run.place for run in results.runs if run.rows)
    title = f"Quarkos on {device}: {place}, in double unless stated"
    heading = middle_of(-1)
    parts = [
        text(16, 26, title, weight="bold"),
        text(TIMES_END, heading, "Quarkos", "end", "bold"),
        text(PEER_TIMES_END, heading, "QUDA", "end", "bold"),
        text(SPEED_LEFT, heading, "times as fast as QUDA", weight="bold"),
        text(BOUND_LEFT, heading, "share of the nearer bound", weight="bold"),
        *speed_panel(entries),
        *bound_panel(entries),
    ]
    for i, entry in enumerate(entries):
        parts.append(text(NAMES_END, middle_of(i), entry.title, "end"))
        for x, seconds in ((TIMES_END, entry.seconds), (PEER_TIMES_END, entry.peer_seconds)):
            if seconds:
                parts.append(text(x, middle_of(i), markdown.duration(seconds), "end"))
    height = round(middle_of(len(entries) + 1))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
            f"<title>{escape(title)}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )

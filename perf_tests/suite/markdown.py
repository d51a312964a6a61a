"""Numbers and tables as the manual shows them."""

from collections.abc import Iterable, Sequence


def figure(value: float) -> str:
    """Three digits, or all that come before the point."""
    return f"{value:.0f}" if abs(value) >= 99.95 or value == int(value) else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds < 0.9995e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 0.9995 else f"{figure(seconds)} s"


def extents(values: Iterable[int]) -> str:
    return "×".join(map(str, values))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Leaves out the columns that are empty in every row."""
    body = list(rows)
    if not body:
        return ""
    kept = [i for i in range(len(header)) if any(row[i] for row in body)]
    lines = ["| " + " | ".join(row[i] for i in kept) + " |" for row in [header, *body]]
    return "\n".join([lines[0], "|" + "---|" * len(kept), *lines[1:]])


def paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part)

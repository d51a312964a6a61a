"""How near a kernel comes to the yardsticks that ran in the same program."""

from dataclasses import dataclass

from results import Run

YARDSTICK_PREFIX = "plain_"

# These move their bytes over a bus or from a file, so the plain copy says nothing about them.
OWN_YARDSTICKS = {
    "transfer<load": ("plain_transfer<load>", "transfer"),
    "transfer<store": ("plain_transfer<store>", "transfer"),
    "read_into_field": ("plain_read<small_buffer>", "file"),
    "read_new_field": ("plain_read<new_array>", "file"),
}


@dataclass(frozen=True)
class Bound:
    """The resource that would take longest, and its time as a share of the measured one."""

    resource: str
    share: float


def is_yardstick(name: str) -> bool:
    return name.startswith(YARDSTICK_PREFIX)


def bound_of(run: Run, name: str) -> Bound | None:
    row = run.rows[name]
    if is_yardstick(name):
        return None
    for prefix, (yardstick, resource) in OWN_YARDSTICKS.items():
        if name.startswith(prefix):
            plain = run.rows.get(yardstick)
            return Bound(resource, plain.seconds / row.seconds) if plain else None

    real = "float" if "float" in name or "Half" in name else "double"
    copy, arithmetic = run.rows.get("plain_copy"), run.rows.get(f"plain_arithmetic<{real}>")
    if not copy or not arithmetic:
        return None
    bound = max(
        Bound("memory", row.counters["bytes"] / copy.counters["bytes"]),
        Bound("arithmetic", row.counters["flops"] / arithmetic.counters["flops"]),
        key=lambda each: each.share,
    )
    return bound if bound.share > 0 else None

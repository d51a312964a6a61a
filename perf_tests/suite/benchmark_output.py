"""Reads Google Benchmark's JSON, also when its program died before closing it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from results import Row

BOOKKEEPING = {
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
    "real_time",
    "cpu_time",
}


@dataclass
class Output:
    context: dict[str, Any]
    rows: dict[str, Row]

    def section(self, name: str) -> dict[str, str]:
        prefix = name + "."
        return {
            key.removeprefix(prefix): value
            for key, value in self.context.items()
            if key.startswith(prefix)
        }


def whole_objects_after(key: str, text: str) -> Iterator[dict[str, Any]]:
    rest = text.partition(f'"{key}":')[2]
    while opening := re.match(r"[\s,\[]*(?=\{)", rest):
        try:
            value, end = json.JSONDecoder().raw_decode(rest, opening.end())
        except json.JSONDecodeError:
            return
        yield value
        rest = rest[end:]


def parse(text: str) -> Output:
    rows = {}
    for entry in whole_objects_after("benchmarks", text):
        counters = {
            key: float(value)
            for key, value in entry.items()
            if key not in BOOKKEEPING and isinstance(value, int | float)
        }
        name = entry["name"].removesuffix("/iterations:1/manual_time")
        rows[name] = Row(entry["real_time"] / 1000, counters)
    return Output(next(whole_objects_after("context", text), {}), rows)

#!/usr/bin/env python3
"""Draws a run's history, t²E against t, or the pions' effective masses."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any

Report = dict[str, Any]


def numbers(values: list[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


def draw_history(figure: Any, lines: list[Report]) -> None:
    panels = figure.subplots(3, sharex=True)
    for panel, key in zip(panels, ["plaquette", "delta_h", "steps"], strict=True):
        # The warm-up starts far off, so it sets the scale only while there is nothing else.
        for warmup, color in [(False, "C0"), (True, "silver")]:
            part = [line for line in lines if line["warmup"] == warmup]
            values = numbers([line[key] for line in part])
            panel.plot([line["trajectory"] for line in part], values, ".-", color=color)
            if part and key != "steps":
                panel.set_ylim(panel.get_ylim())
        panel.set_ylabel(key)
    panels[-1].set_xlabel("trajectory (grey: warm-up)")


def draw_flow(figure: Any, report: Report) -> None:
    panel = figure.subplots()
    times = report["t"]
    for key in ["energy_clover", "energy_plaquette"]:
        errors = numbers(report.get(key + "_error", [0] * len(times)))
        curves = [report[key], errors]
        scaled = [[t * t * y for t, y in zip(times, ys, strict=True)] for ys in curves]
        panel.errorbar(times, *scaled, label=key)
    panel.axhline(0.3, color="silver")
    scales = [f"{key} = {report[key]:.4f}" for key in ["t0", "w0"] if key in report]
    panel.set(xlabel="t", ylabel="t²E", title=", ".join(scales))
    panel.legend()


def draw_masses(figure: Any, report: Report) -> None:
    panel = figure.subplots()
    pions = [each for each in report["correlators"] if each["channel"] == "pion5"]
    if not pions:
        raise ValueError("it has no pion5")
    for pion in pions:
        masses = numbers(pion["effective_mass"])
        errors = numbers(pion.get("effective_mass_error", [0] * len(masses)))
        known = [
            math.nan if math.isnan(error) else m for m, error in zip(masses, errors, strict=True)
        ]
        times = range(len(masses))
        bars = panel.errorbar(times, known, errors, fmt="o", label=str(pion["masses"]))
        # Hollow where there is no error.
        panel.plot(times, masses, "o", color=bars[0].get_color(), fillstyle="none")
    panel.set(xlabel="t", ylabel="effective mass")
    panel.legend(title="quark masses")


def draw(figure: Any, path: Path) -> None:
    if path.is_dir():
        path /= "history.jsonl"
        if not path.exists():
            raise ValueError("it is no run's folder; for a measurement, give its --json report")
    if path.suffix == ".jsonl":
        whole_lines = path.read_text().split("\n")[:-1]
        draw_history(figure, [json.loads(line) for line in whole_lines])
        return
    report = json.loads(path.read_text())
    (draw_masses if "correlators" in report else draw_flow)(figure, report)


def main() -> None:
    parser = argparse.ArgumentParser(prog="quarkos-plot", description=__doc__)
    parser.add_argument("input", type=Path, help="a run's folder, or flow's or spectrum's JSON")
    parser.add_argument("--out", type=Path, help="a picture to write, in place of a window")
    given = parser.parse_args()
    try:
        from matplotlib import pyplot

        figure = pyplot.figure(layout="constrained")
        draw(figure, given.input)
        if given.out:
            figure.savefig(given.out)
        elif pyplot.get_backend().lower() == "agg":
            raise ValueError("there is no display; give --out")
        else:
            pyplot.show()
    except (KeyError, TypeError):
        sys.exit(f"quarkos-plot: {given.input} is no history, and no report of flow or spectrum")
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"quarkos-plot: cannot draw {given.input}: {error}")


if __name__ == "__main__":
    main()

"""Made-up results with round numbers."""

from results import Results, Row, Run

H100 = {"cpu": "a CPU", "gpu": "NVIDIA H100 80GB HBM3"}


def row(seconds: float, **counters: float) -> Row:
    return Row(seconds, {"flops": 0, "bytes": 0} | counters)


def kernels(rows: dict[str, Row], lattice: str = "32,32,32,32", program: str = "hisq") -> Results:
    yardsticks = {
        "plain_copy": row(1e-3, bytes=3e12),
        "plain_arithmetic<double>": row(1e-3, flops=30e12),
        "plain_arithmetic<float>": row(1e-3, flops=60e12),
    }
    run = Run(program, setting={"lattice": lattice}, rows=yardsticks | rows)
    return Results("today", dict(H100), {"commit": "abc"}, [run])

"""QUDA's times for the benchmarks that have a counterpart there.

Source: a separate measurement of QUDA's `develop` branch at commit 9521952 (2024-10-23), built with
nvcc 13.0 and autotuned, on one H100 80GB HBM3, one rank, 32⁴. Link and force times are medians of
11 calls. The whole force, the whole link build and the 30 outer products are sums of its routines.
Dslash and pack times are its tuner's, for the kernel alone.
"""

from results import Results, Run

MILLISECONDS = {
    "hisq": {
        "whole_force<double>": 531,
        "whole_links<double>": 34.4,
        "staples_force<double, with_lepage>": 266.8,
        "staples_force<double, without_lepage>": 257.1,
        "staples_force<double, extended>": 436.1,
        "staples_force<float, with_lepage>": 132.3,
        "smearing<double, with_lepage>": 17.93,
        "smearing<double, without_lepage>": 15.50,
        "smearing<double, extended>": 25.61,
        "smearing<float, with_lepage>": 9.08,
        "long_links<double>": 0.436,
        "long_links<float>": 0.218,
        "long_link_force<double>": 1.055,
        "long_link_force<float>": 0.502,
        "completion<double>": 0.606,
        "completion<float>": 0.305,
        "projection<double>": 0.491,
        "projection<float>": 0.439,
        "projection_derivative<double>": 2.536,
        "projection_derivative<float>": 2.489,
        "outer_products<double, 1>": 0.912,
        "outer_products<float, 1>": 0.473,
        "outer_products<double, 30>": 27.4,
    },
    "dirac": {
        "hisq<double>/halos:0": 0.429,
        "hisq<Compressed<double, 13>>/halos:0": 0.378,
        "hisq<Compressed<double, 9>>/halos:0": 0.337,
        "hisq<float>/halos:0": 0.214,
        "hisq<Compressed<float, 13>>/halos:0": 0.188,
        "hisq<Compressed<float, 9>>/halos:0": 0.168,
        "hisq<Compressed<Half, 13>>/halos:0": 0.106,
        "hisq<Compressed<Half, 9>>/halos:0": 0.099,
        "wilson<double>/halos:0": 0.310,
        "wilson<Compressed<double, 12>>/halos:0": 0.242,
        "wilson<Compressed<double, 8>>/halos:0": 0.218,
        "wilson<float>/halos:0": 0.149,
        "wilson<Compressed<float, 12>>/halos:0": 0.117,
        "wilson<Compressed<float, 8>>/halos:0": 0.100,
        "wilson<Compressed<Half, 12>>/halos:0": 0.068,
        "wilson<Compressed<Half, 8>>/halos:0": 0.073,
    },
    "halo": {
        "pack<double>": 0.387,
        "pack<float>": 0.252,
        "unpack<double>": 0.546,
        "unpack<float>": 0.426,
        "pack_staggered_depth_3<double>": 0.0256,
        "pack_staggered_depth_3<float>": 0.0096,
        "pack_wilson<double>": 0.0325,
        "pack_wilson<float>": 0.0100,
    },
}


def seconds_of(results: Results, run: Run, name: str) -> float | None:
    """None unless the row ran as QUDA did."""
    same_card = "H100 80GB HBM3" in results.hardware.get("gpu", "")
    same_job = run.ranks == 1 and run.setting.get("lattice") == "32,32,32,32"
    milliseconds = MILLISECONDS.get(run.program, {}).get(name)
    return milliseconds / 1000 if milliseconds and same_card and same_job else None

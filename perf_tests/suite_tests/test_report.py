import unittest
from xml.etree import ElementTree

import chart
import markdown
from bounds import Bound, bound_of
from results import SuiteError
from samples import kernels, row
from tables import kernel_tables

FORCE = "whole_force<double>"


class BoundsTest(unittest.TestCase):
    def test_the_nearer_bound_counts_in_the_kernels_precision(self) -> None:
        busy = row(1, flops=15e12, bytes=0.9e12)
        run = kernels({"k<double>": busy, "k<float>": busy, "k<Half>": row(1, flops=6e12)}).runs[0]
        self.assertEqual(bound_of(run, "k<double>"), Bound("arithmetic", 0.5))
        self.assertEqual(bound_of(run, "k<float>"), Bound("memory", 0.3))
        self.assertEqual(bound_of(run, "k<Half>"), Bound("arithmetic", 0.1))

    def test_transfers_are_held_to_the_plain_transfer(self) -> None:
        rows = {"plain_transfer<load>": row(1), "transfer<load>": row(4), "transfer<store>": row(4)}
        run = kernels(rows).runs[0]
        self.assertEqual(bound_of(run, "transfer<load>"), Bound("transfer", 0.25))
        self.assertIsNone(bound_of(run, "transfer<store>"))


class TablesTest(unittest.TestCase):
    def test_a_row_has_its_peer_rates_and_bound(self) -> None:
        text = kernel_tables(kernels({FORCE: row(0.0531, flops=3e12, bytes=1.5e12)}))
        self.assertIn("| 53.1 ms | 531 ms | 10", text)
        self.assertIn("| 3000 | 1500 | 50% of memory |", text)

    def test_quda_is_left_out_on_another_lattice_or_card(self) -> None:
        self.assertNotIn("QUDA", kernel_tables(kernels({FORCE: row(1)}, "16,16,16,16")))
        on_a_host = kernels({FORCE: row(1)})
        on_a_host.hardware["gpu"] = "none"
        self.assertNotIn("QUDA", kernel_tables(on_a_host))

    def test_durations_have_three_digits(self) -> None:
        times = [7.54e-6, 0.99996e-3, 0.02104, 0.2668, 12.34]
        expected = ["7.54 µs", "1.00 ms", "21.0 ms", "267 ms", "12.3 s"]
        self.assertEqual([markdown.duration(time) for time in times], expected)


class ChartTest(unittest.TestCase):
    def test_bars_are_as_long_as_their_figures(self) -> None:
        results = kernels(
            {FORCE: row(0.531 / 4, bytes=1.5e12), "whole_links<double>": row(0.0344 * 2)}
        )
        results.hardware["gpu"] += " <A & B>"
        shapes = ElementTree.fromstring(chart.draw(results)).iterfind("{*}rect[@x]")
        bars = {shape.attrib["fill"]: float(shape.attrib["width"]) for shape in shapes}
        self.assertAlmostEqual(bars[chart.BLUE] / bars[chart.ORANGE], 2, places=2)
        self.assertAlmostEqual(bars[chart.GREEN], chart.BOUND_WIDTH / 2)

    def test_a_file_without_its_kernels_is_refused(self) -> None:
        with self.assertRaises(SuiteError):
            chart.draw(kernels({}))

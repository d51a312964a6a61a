"""Whole commands, on stand-ins for the benchmark programs."""

import contextlib
import sys
import tempfile
import unittest
from pathlib import Path

import options
from benchmark_output import parse
from commands import main
from results import load, save
from runner import Job, Runner

# It ends in the middle of its second row.
REPORT = """{
  "context": {"caches": [{"size": 1}], "hardware.gpu": "a card", "build.commit": "abc",
              "setting.lattice": "4,4,4,4"},
  "benchmarks": [
    {"name": "k<double, 3>/halos:0/iterations:1/manual_time", "run_type": "iteration",
     "iterations": 1, "real_time": 2.5e+00, "cpu_time": 7, "time_unit": "ms", "flops": 4e+09},
    {"name": "next/iterations:1/manual_time", "real_ti"""
NAME = "k<double, 3>/halos:0"


class OutputTest(unittest.TestCase):
    def test_a_report_that_is_cut_anywhere_gives_its_whole_rows(self) -> None:
        end_of_row = REPORT.index("4e+09}") + len("4e+09}")
        for length in range(len(REPORT) + 1):
            self.assertEqual(list(parse(REPORT[:length]).rows), [NAME] * (length >= end_of_row))
        row = parse(REPORT).rows[NAME]
        self.assertEqual((row.seconds, row.counters), (2.5e-3, {"flops": 4e9}))


class CommandsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="süite ")))
        self.file = self.folder / "results.json"
        self.log = self.enterContext((self.folder / "log").open("w+", encoding="utf-8"))
        self.enterContext(contextlib.redirect_stdout(self.log))
        self.enterContext(contextlib.redirect_stderr(self.log))

    def add_program(self, name: str, ending: str = "") -> None:
        path = self.folder / f"perf_{name}"
        path.write_text(
            f"#!{sys.executable}\nimport pathlib, signal, sys\n"
            f"pathlib.Path(sys.argv[-1].partition('=')[2]).write_text({REPORT!r})\n{ending}\n"
        )
        path.chmod(0o755)

    def run_suite(self, programs: str, *more: str) -> int:
        return main(
            ["run", str(self.file), "--bin", str(self.folder), "--programs", programs, *more]
        )

    def test_rows_survive_programs_that_fail_or_hang(self) -> None:
        self.add_program("fails", "sys.exit('noise\\nerror: out of memory')")
        self.add_program("hangs", "signal.pause()")
        self.add_program("works")
        self.assertEqual(self.run_suite("fails,hangs,works", "--timeout", "3"), 1)
        results = load(self.file)
        failures = [run.failure for run in results.runs]
        self.assertEqual(failures, ["out of memory", "stopped after 3 s", ""])
        self.assertEqual([list(run.rows) for run in results.runs], [[NAME]] * 3)
        self.assertEqual((results.hardware, results.build), ({"gpu": "a card"}, {"commit": "abc"}))

    def test_no_program_starts_after_the_time_limit(self) -> None:
        self.add_program("hangs", "signal.pause()")
        self.add_program("works")
        self.assertEqual(self.run_suite("hangs,works", "--time-limit", "0.01"), 1)
        self.assertIn("not started", load(self.file).runs[1].failure)

    def test_a_run_that_measures_nothing_keeps_earlier_results(self) -> None:
        self.add_program("works")
        self.assertEqual(self.run_suite("works"), 0)
        earlier = self.file.read_bytes()
        self.assertEqual(self.run_suite("works", "--baseline", str(self.file)), 2)
        self.assertEqual(self.run_suite("works", "--time-limit", "1e-12"), 1)
        self.assertEqual(self.file.read_bytes(), earlier)

    def test_extents_as_people_type_them(self) -> None:
        for text in ("4,4,4,8", "4 x 4 x 4 x 8", "4^3x8", "4 4 4 8"):
            self.assertEqual(options.extents(text), (4, 4, 4, 8))

    def test_a_regression_sets_the_exit_status(self) -> None:
        self.add_program("works")
        self.assertEqual(self.run_suite("works"), 0)
        earlier, baseline = load(self.file), self.folder / "earlier.json"
        earlier.runs[0].rows[NAME].seconds /= 1.5
        save(earlier, baseline)
        self.assertEqual(self.run_suite("works", "--baseline", str(baseline)), 1)
        self.assertEqual(main(["compare", str(baseline), str(self.file), "--threshold", "60"]), 0)

    def test_bad_input_is_named_before_anything_runs(self) -> None:
        self.add_program("works")
        other = self.folder / "other.json"
        for content in ("[", "[]", '{"format": 1}', '{"format": 99, "runs": []}'):
            other.write_text(content)
            self.assertEqual(self.run_suite("works", "--baseline", str(other)), 2)
        self.assertEqual(self.run_suite("works,absent"), 2)
        self.assertFalse(self.file.exists())
        self.log.seek(0)
        self.assertIn("perf_absent", self.log.read())

    def test_the_models_numbers_are_positive_and_finite(self) -> None:
        self.assertEqual(options.parse(["report", "file", "--latency", "0.5"]).latency, 0.5)
        for value in ("0", "nan", "inf", "1e400"):
            with self.assertRaises(SystemExit):
                options.parse(["report", "file", "--latency", value])

    def test_the_launcher_comes_first_and_the_users_arguments_last(self) -> None:
        runner = Runner(self.folder, "srun --comment 'a b'", ["--transport", "peer"])
        command = runner.command_for(Job("hisq", 4, (4, 4, 4, 8)))
        launcher = ["srun", "--comment", "a b", "-n", "4", str(self.folder / "perf_hisq")]
        self.assertEqual(command, [*launcher, "--lattice", "4,4,4,8", "--transport", "peer"])

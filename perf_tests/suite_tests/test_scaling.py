import math
import unittest

import model
import scaling_jobs
import scaling_tables
from model import Network, Trajectory
from results import Results, Run
from samples import row

BOX = {"box_x": 24, "box_y": 24, "box_z": 12, "box_t": 12}
NETWORK = Network(seconds_a_message=1e-6, bytes_a_second=1e9, hides_messages=True)
TRAJECTORY = Trajectory(steps=5, iterations_a_step=200, forces_a_step=2, iterations_at_the_ends=500)


def box_run(message_bytes: float) -> Run:
    """A quarter of this box is interior."""
    traffic = {"messages": 0, "message_bytes": message_bytes, "collectives": 0}
    rows = {
        "dslash<box>": row(4e-3, **BOX),
        "overlapping_dslash<box>": row(4.5e-3),
        "dslash<staged_box>": row(99, **traffic, **BOX),
    }
    return Run("scaling", 1, "boxes", 16, setting={"lattice": "24,24,48,48"}, rows=rows)


def host_run(ranks: int, seconds: float) -> Run:
    rows = {
        "force<job>": row(seconds, messages=10, message_bytes=1e8, collectives=0, **BOX),
        "force<box>": row(0.8),
        model.SHORT_MESSAGES: row(0.08, messages=8, message_bytes=0),
        model.LONG_MESSAGES: row(1.08, messages=8, message_bytes=1e9),
    }
    return Run("scaling", ranks, "strong", rows=rows)


class ModelTest(unittest.TestCase):
    def seconds(self, run: Run, network: Network = NETWORK) -> float:
        prediction = model.predict(run, "dslash", network)
        assert prediction
        return prediction.seconds

    def test_messages_bytes_and_collectives_add_up(self) -> None:
        traffic = row(99, messages=8, message_bytes=1e5, collectives=3)
        self.assertAlmostEqual(NETWORK.seconds_for(traffic, 1024), (8 + 100 + 3 * 20) * 1e-6)

    def test_overlap_is_taken_only_where_it_pays(self) -> None:
        self.assertAlmostEqual(self.seconds(box_run(2e5)), 4.2e-3)
        self.assertAlmostEqual(self.seconds(box_run(9e5)), 4.5e-3)
        self.assertAlmostEqual(self.seconds(box_run(3e6)), 6.5e-3)
        self.assertAlmostEqual(self.seconds(box_run(3e6), Network(1e-6, 1e9, False)), 7e-3)

    def test_a_thin_box_has_no_interior(self) -> None:
        self.assertEqual(model.interior_share((4, 4, 8, 8), (8, 8, 8, 8)), 0)

    def test_messages_along_x_are_not_hidden(self) -> None:
        run = box_run(1e6)
        run.setting["lattice"] = "48,24,48,48"  # a fifth of the ghosts
        self.assertAlmostEqual(self.seconds(run), 4.7e-3)

    def test_a_trajectory_is_its_ends_and_steps_that_grow_with_the_volume(self) -> None:
        run = box_run(0)
        run.setting["lattice"] = "64,64,64,64"  # twice the steps
        self.assertIsNone(model.predict_trajectory(run, NETWORK, TRAJECTORY))
        run.rows |= {
            "solve<box>": row(0.05, steps=50, **BOX),
            "solve<staged_box>": row(99, messages=0, message_bytes=1e7, collectives=0),
            "force<box>": row(0.1, **BOX),
            "force<staged_box>": row(99, messages=1e4, message_bytes=0, collectives=0),
        }
        prediction = model.predict_trajectory(run, NETWORK, TRAJECTORY)
        assert prediction
        longer = math.log(0.15 / 4096) / math.log(0.15 / 1024)
        self.assertAlmostEqual(prediction.kernel_seconds, 0.5 + 2 * (longer * 1 + 1))
        self.assertAlmostEqual(prediction.exposed_seconds, 0.1 + 2 * (longer * 0.2 + 0.1))

    def test_predictions_are_labelled_and_gaps_are_shown(self) -> None:
        results = Results(runs=[box_run(2e5)])
        text = scaling_tables.modelled_tables(results, NETWORK, TRAJECTORY)
        self.assertIn("a model, not a measurement. It assumes 1 µs a message, 1 GB/s", text)
        self.assertIn("| 16 | not measured |", text)
        self.assertIn("| 4.20 ms |", text)
        self.assertIn("| 0.200 | 4 ms |", text)  # the MB that the prediction rests on

    def test_the_check_does_not_follow_the_measured_time(self) -> None:
        results = Results(runs=[host_run(2, 2.0), host_run(4, 1.25)])
        first, second = (
            line.split(" | ") for line in scaling_tables.measured_tables(results).splitlines()[2:]
        )
        self.assertEqual(first[6], second[6])
        self.assertEqual((first[5], first[8]), ("100%", "-50% |"))
        self.assertEqual((second[5], second[8]), ("80%", "-20% |"))


class JobsTest(unittest.TestCase):
    def test_weak_scaling_keeps_the_box_and_strong_scaling_the_lattice(self) -> None:
        jobs = list(scaling_jobs.host_jobs([1, 2, 6, 32], (8, 8, 8, 24), (4, 4, 4, 6)))
        self.assertEqual({job.lattice for job in jobs if job.series == "strong"}, {(8, 8, 8, 24)})
        weak = [job for job in jobs if job.series == "weak"]
        expected = [(4, 4, 4, 6), (4, 4, 4, 12), (4, 4, 12, 12), (8, 8, 8, 24)]
        self.assertEqual([job.lattice for job in weak], expected)
        self.assertEqual([math.prod(job.grid or ()) for job in weak], [1, 2, 6, 32])

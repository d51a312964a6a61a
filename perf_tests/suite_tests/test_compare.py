import unittest

from compare import compare, describe
from samples import kernels, row


class CompareTest(unittest.TestCase):
    def test_only_rows_past_the_threshold_are_flagged(self) -> None:
        before = kernels({"a": row(1), "b": row(1), "c": row(1)})
        after = kernels({"a": row(1.09), "b": row(1.11), "c": row(0.5)})
        comparison = compare(before, after, 0.1)
        self.assertEqual([change.ratio for change in comparison.slower], [1.11])
        self.assertEqual([change.ratio for change in comparison.faster], [0.5])
        self.assertFalse(comparison.passes(allow_missing=True))
        self.assertTrue(compare(before, after, 0.2).passes(allow_missing=False))

    def test_missing_rows_fail_unless_allowed_and_new_ones_pass(self) -> None:
        few, many = kernels({"a": row(1)}), kernels({"a": row(1), "gone": row(1)})
        comparison = compare(many, few, 0.1)
        self.assertIn("gone", describe(comparison))
        self.assertFalse(comparison.passes(allow_missing=False))
        self.assertTrue(comparison.passes(allow_missing=True))
        self.assertTrue(compare(few, many, 0.1).passes(allow_missing=False))

    def test_another_lattice_shares_no_row_and_never_passes(self) -> None:
        comparison = compare(kernels({"a": row(9)}), kernels({"a": row(1)}, "8,8,8,8"), 0.1)
        self.assertEqual(comparison.shared, 0)
        self.assertFalse(comparison.passes(allow_missing=True))

    def test_a_slower_yardstick_is_no_regression(self) -> None:
        after = kernels({"a": row(1), "plain_copy": row(5)})
        self.assertTrue(compare(kernels({"a": row(1)}), after, 0.1).passes(allow_missing=False))

    def test_other_hardware_and_settings_are_named(self) -> None:
        before, after = kernels({"a": row(1)}), kernels({"a": row(1)})
        self.assertNotIn("differs", describe(compare(before, after, 0.1)))
        after.hardware["gpu"] = "another card"
        after.runs[0].setting["transport"] = "staged"
        text = describe(compare(before, after, 0.1))
        self.assertIn("hardware differs: gpu was NVIDIA H100 80GB HBM3 and is another card", text)
        self.assertIn("setting differs: transport", text)

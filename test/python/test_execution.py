"""Runs generated programs before and after their safe fixes. docs/contributing.md has the longer run."""

from execution import Behaviour
from trials import TrialTest, try_safe_fixes


class ExecutionTest(TrialTest):
    def try_family(self, family, default_count=4):
        trials = self.try_all(try_safe_fixes, family, default_count)
        ran = [trial for trial in trials if isinstance(trial.after, Behaviour)]
        before, after = (sum(getattr(trial, side).allocations for trial in ran) for side in ("before", "after"))
        print(f"{family}: {before} allocations, {after} after the fixes")
        return before, after

    def test_ownership(self):
        before, after = self.try_family("ownership", 8)
        self.assertLess(after, 0.9 * before)

    def test_views(self):
        self.try_family("views")

    def test_partial(self):
        self.try_family("partial")

    def test_bodies(self):
        self.try_family("bodies")

    def test_alignment(self):
        self.try_family("alignment")

    def test_addresses(self):
        self.try_family("addresses")

    def test_predicates(self):
        self.try_family("predicates")

    def test_parallel(self):
        self.try_family("parallel")

    def test_hostile(self):
        self.try_family("hostile")

    def test_tensors(self):
        self.try_family("tensors")

    def test_lifetimes(self):
        self.try_family("lifetimes")

    def test_loops(self):
        self.try_family("loops")

    def test_dynamic(self):
        self.try_family("dynamic")

"""Runs generated networks before and after their safe fixes, on tensors and once bufferized."""

from execution import Behaviour
from programs.networks import bufferize
from trials import TrialTest, try_safe_fixes


class NetworkTest(TrialTest):
    def try_family(self, family, **options):
        trials = self.try_all(lambda family, seed: try_safe_fixes(family, seed, **options), family, 3)
        ran = [trial for trial in trials if isinstance(trial.after, Behaviour)]
        for figure in ("allocations", "peak"):
            before, after = (sum(getattr(getattr(t, side), figure) for t in ran) for side in ("before", "after"))
            print(f"{family}: {figure} {before} in all, {after} after the fixes")

    def test_tensor_form(self):
        self.try_family("network", prepare=bufferize, most_single_fixes=3)

    def test_bufferized_form(self):
        self.try_family("bufferized-network", most_single_fixes=3)

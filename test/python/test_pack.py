"""A generated program behaves the same after the preset `pack`."""

from execution import Invalid, flatten
from programs import FAMILIES, grids
from tools import BUFFERLENS, run
from trials import Trial, TrialTest, difference, execute_each, saved


def try_pack(family, seed):
    text, support = FAMILIES[family](seed)
    # The preset also runs upstream's `cse`, which merges the `linalg.index` ops of nested bodies.
    pipeline = "builtin.module(bufferlens-simplify,canonicalize,bufferlens-pack)" if family == "bodies" else "pack"
    with saved(text) as path:
        packed = run(BUFFERLENS, "preview", f"--pipeline={pipeline}", path)
    assert packed.returncode == 0, f"{family} {seed}: {packed.stderr.decode()}"
    before, after = execute_each([text, flatten(packed.stdout.decode())], support)
    trial = Trial(family, seed, before, after)
    # An arena has gaps and lives throughout its function, so the peak may rise.
    if problem := difference(before, after if isinstance(after, Invalid) else after._replace(peak=0)):
        trial.problems.append(("pack", problem))
    return trial


class PackTest(TrialTest):
    def test_networks(self):
        trials = self.try_all(try_pack, "bufferized-network", 3)
        before, after = (sum(getattr(trial, side).allocations for trial in trials) for side in ("before", "after"))
        self.assertLess(after, before / 2)

    def test_buffer_programs(self):
        for theme in sorted(grids.THEMES.keys() - {"tensors"}):
            self.try_all(try_pack, theme, 1)

"""Each kind of fault is planted in generated programs, confirmed by running them, and must be found and cured."""

import os
import tempfile
import unittest
from pathlib import Path

from execution import execute
from programs.planted import program
from tools import check

SEEDS = range(int(os.environ.get("BUFFERLENS_PLANTED", "6")))
RULES = {
    "out-of-bounds", "uninitialized-read", "write-to-read-only", "alloca-in-loop",
    "large-alloca", "parallel-race", "mismatched-free", "unused-result",
}  # fmt: skip


def check_all(texts, *flags):
    """For each text, the rules that it raises and what it is afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mlir") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        findings = check(folder, *flags)
        return [({f["rule"] for f in findings if Path(f["file"]).name == p.name}, p.read_text()) for p in paths]


def crashes(faulty, again, correct):
    return "crash" in faulty.faults


class PlantedFaultTest(unittest.TestCase):
    def plant(self, rule, shows=None, has_fix=False):
        """`shows` is given two runs of the faulty program, and one of the correct one."""
        faulty, correct = ([program(rule, seed, is_faulty) for seed in SEEDS] for is_faulty in (True, False))
        for rules, text in check_all(correct):
            self.assertFalse(rules & (RULES | {"syntax", "verifier"}), text)
        missed = [text for rules, text in check_all(faulty) if rule not in rules]
        print(f"{rule}: {len(faulty) - len(missed)} of {len(faulty)} found")
        self.assertLessEqual(len(missed), len(faulty) // 20, "\n".join(missed[:1]))
        if not shows:
            return
        fixed = [text for _, text in check_all(faulty, "--fix", "--unsafe-fixes")] if has_fix else correct
        runs = execute(
            [text for versions in zip(faulty, faulty, correct, fixed, fixed, strict=True) for text in versions]
        )
        cured = 0
        for seed in SEEDS:
            first, second, right, fixed_run, fixed_again = runs[5 * seed : 5 * seed + 5]
            # Nothing frees what bufferization allocates.
            self.assertFalse(right.faults.keys() - {"leak"}, correct[seed])
            self.assertTrue(shows(first, second, right), faulty[seed])
            if has_fix and rule not in check_all([fixed[seed]])[0][0]:
                cured += 1
                self.assertFalse(
                    fixed_run.faults.keys() - {"leak"} or shows(fixed_run, fixed_again, right), fixed[seed]
                )
        self.assertEqual(cured > 0, has_fix)

    def test_out_of_bounds(self):
        self.plant("out-of-bounds", lambda faulty, *_: "out-of-bounds" in faulty.faults)

    def test_uninitialized_read(self):
        # The allocator's poison differs from run to run.
        self.plant("uninitialized-read", lambda faulty, again, _: faulty.output != again.output, has_fix=True)

    def test_write_to_read_only(self):
        self.plant("write-to-read-only", crashes)

    def test_alloca_in_loop(self):
        self.plant("alloca-in-loop", crashes, has_fix=True)

    def test_large_alloca(self):
        self.plant("large-alloca", crashes, has_fix=True)

    def test_parallel_race(self):
        # Each iteration prints the index that it writes.
        self.plant("parallel-race", lambda faulty, *_: len(set(faulty.output.split())) < len(faulty.output.split()))

    def test_unused_result(self):
        self.plant("unused-result", lambda faulty, _, correct: faulty.output != correct.output, has_fix=True)

    def test_mismatched_free(self):
        """These need a GPU to run."""
        self.plant("mismatched-free")

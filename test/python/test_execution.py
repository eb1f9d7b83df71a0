"""Holds the findings and fixes on generated programs against what the programs do when run.

BUFFERLENS_SEEDS=FIRST:COUNT chooses the programs, for a longer run.
"""

import os
import re
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from buffer_programs import program
from tools import BUILD, LLVM_TOOLS, check, run

FIRST, COUNT = map(int, os.environ.get("BUFFERLENS_SEEDS", "0:30").split(":"))
FAULTS = {"use-after-free", "double-free", "leak", "invalid-free", "stack-escape", "dealloc-of-view"}
LOWERING = """--expand-realloc --bufferization-lower-deallocations --convert-bufferization-to-memref
    --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf
    --finalize-memref-to-llvm=use-generic-functions --convert-vector-to-llvm --convert-to-llvm
    --reconcile-unrealized-casts"""
LIBRARIES = [
    BUILD / "lib" / "libchecking-allocator.so",
    min((LLVM_TOOLS.parent / "lib").glob("libmlir_c_runner_utils.so*")),
]


class Behaviour(NamedTuple):
    output: bytes
    fault: str
    allocations: int


def execute(text):
    lowered = run(LLVM_TOOLS / "mlir-opt", *LOWERING.split(), stdin=text.encode())
    assert lowered.returncode == 0, lowered.stderr.decode()
    libraries = "--shared-libs=" + ",".join(map(str, LIBRARIES))
    ran = run(LLVM_TOOLS / "mlir-runner", "-O0", "--entry-point-result=void", libraries, stdin=lowered.stdout)
    told = dict(re.findall(r"^(\w+)=(\S+)$", ran.stderr.decode(), re.MULTILINE))
    assert told, ran.stderr.decode()
    return Behaviour(ran.stdout, told.get("fault", ""), int(told.get("allocations", 0)))


class Trial(NamedTuple):
    seed: int
    before: Behaviour
    after: Behaviour
    alarms: set


def attempt(seed, slip):
    text = program(seed, slip)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.mlir")
        path.write_text(text)
        alarms = {finding["rule"] for finding in check(path)} & FAULTS
        before = execute(text)
        if before.fault:
            return Trial(seed, before, before, alarms)
        check(path, "--fix")
        return Trial(seed, before, execute(path.read_text()), alarms)


class ExecutionTest(unittest.TestCase):
    def try_all(self, slip):
        with ThreadPoolExecutor(2) as pool:
            trials = list(pool.map(lambda seed: attempt(seed, slip), range(FIRST, FIRST + COUNT)))
        for seed, before, after, alarms in trials:
            if not before.fault:
                with self.subTest(seed=seed, slip=slip):
                    self.assertEqual(alarms, set(), "false alarm")
                    self.assertEqual(after.fault, "")
                    self.assertTrue(after.output == before.output, "prints something else")
                    self.assertLessEqual(after.allocations, before.allocations)
        return trials

    def test_fixes_keep_behaviour_and_save_allocations(self):
        trials = self.try_all(slip=False)
        self.assertEqual([trial.seed for trial in trials if trial.before.fault], [], "the generator is wrong")
        before, after = (sum(getattr(trial, side).allocations for trial in trials) for side in ("before", "after"))
        print(f"\n{COUNT} programs: {before} allocations, {after} after the fixes")
        self.assertLess(after, 0.8 * before)

    def test_slips_are_found_when_they_do_harm(self):
        harmful = [trial for trial in self.try_all(slip=True) if trial.before.fault]
        missed = [trial.seed for trial in harmful if trial.before.fault not in trial.alarms]
        print(f"\n{len(harmful) - len(missed)} of {len(harmful)} faults found; missed seeds: {missed}")
        self.assertGreater(len(harmful), COUNT // 2)
        self.assertLessEqual(len(missed), len(harmful) // 10)

"""Holds the findings and fixes on a generated program against what it does when run."""

import os
import random
import tempfile
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from execution import Behaviour, Invalid, apply_edits, execute
from programs import FAMILIES
from programs.parallel import shared_writes
from tools import check

FAULTS = {
    "use-after-free", "double-free", "leak", "invalid-free", "stack-escape", "dealloc-of-view", "out-of-bounds",
    "uninitialized-read", "write-to-read-only", "mismatched-free", "parallel-race",
}  # fmt: skip
ERRORS = {"syntax", "verifier", "internal-error"}


def seeds(default_count):
    first, count = map(int, os.environ.get("BUFFERLENS_SEEDS", f"0:{default_count}").split(":"))
    return range(first, first + count)


@dataclass
class Trial:
    family: str
    seed: int
    before: Behaviour = None
    after: Behaviour = None
    alarms: set = field(default_factory=set)
    single_fixes: int = 0
    wrong_single_fixes: int = 0
    problems: list = field(default_factory=list)  # Pairs of a kind and its details.


@contextmanager
def saved(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case.mlir")
        path.write_text(text)
        yield path


def findings_and_fixed(text):
    with saved(text) as path:
        findings = check(path)
        check(path, "--fix")
        return findings, path.read_text()


def single_fixes(text, findings, safe, most=12):
    """Each distinct text that one fix gives, with the fix's finding. Of too many, a sample."""
    fixable = [f for f in findings if f["fix"] and f["fix"]["safe"] == safe and f["fix"]["edits"]]
    versions = list({apply_edits(text, f["fix"]["edits"]): f for f in reversed(fixable)}.items())
    return dict(random.Random(0).sample(versions, min(len(versions), most)))


def execute_each(versions, support, prepare=str):
    """Like `execute`, but a version that MLIR refuses has the error for its behaviour."""
    try:
        prepared = {text: prepare(text) for text in set(versions)}
        return execute([prepared[text] for text in versions], support)
    except Invalid as error:
        return [error] if len(versions) == 1 else [execute_each([text], support, prepare)[0] for text in versions]


def difference(before, after):
    """How a safe fix made a program worse, if it did."""
    if isinstance(after, Invalid):
        return f"does not compile: {after}"
    if faults := [kind for kind, count in after.faults.items() if count > before.faults.get(kind, 0)]:
        return ", ".join(faults)
    if after.output != before.output:
        return "prints something else"
    if after.allocations > before.allocations:
        return f"allocates more: {before.allocations} to {after.allocations}"
    if after.peak > before.peak:
        return f"raises the peak: {before.peak} to {after.peak}"
    return None


def alarms_of(text, findings):
    # An alarm may go by the convention that a function without a body returns a new buffer.
    lines = text.split("\n")
    return {
        f["rule"]
        for f in findings
        if f["rule"] in FAULTS | ERRORS and not (f["rule"] == "leak" and "call @state" in lines[f["line"] - 1])
    }


def try_safe_fixes(family, seed, prepare=str, most_single_fixes=12):
    """A correct program raises no alarm, and behaves the same after all safe fixes, and after each alone."""
    text, support = FAMILIES[family](seed)
    findings, fixed = findings_and_fixed(text)
    singles = single_fixes(text, findings, safe=True, most=most_single_fixes)
    before, again, after, *alone = execute_each([text, text, fixed, *singles], support, prepare)
    trial = Trial(family, seed, before, after, alarms_of(text, findings), len(singles))
    # Nothing frees what One-Shot Bufferize allocates in a function that has deallocs of its own.
    excused = {"leak"} if family == "tensors" else set()
    if isinstance(before, Invalid) or before.faults.keys() - excused or before != again:
        reason = before if isinstance(before, Invalid) else before.faults or "it reads uninitialized memory"
        trial.problems.append(("the generator is wrong", str(reason)))
        return trial

    def judge(version, behaviour):
        return "shares a buffer between threads" if shared_writes(version) else difference(before, behaviour)

    trial.problems += [("false alarm", rule) for rule in sorted(trial.alarms)]
    if problem := judge(fixed, after):
        trial.problems.append(("--fix", problem))
    for (version, finding), behaviour in zip(singles.items(), alone, strict=True):
        if problem := judge(version, behaviour):
            trial.wrong_single_fixes += 1
            trial.problems.append((finding["rule"], f"the fix on line {finding['line']}: {problem}"))
    return trial


def try_unsafe_fixes(family, seed):
    """The fix of a fault makes it rarer, and brings no other kind."""
    text, support = FAMILIES[family](seed)
    with saved(text) as path:
        findings = [finding for finding in check(path) if finding["rule"] in FAULTS]
    singles = single_fixes(text, findings, safe=False)
    before, *alone = execute_each([text, *singles], support)
    assert not isinstance(before, Invalid), f"{family} {seed}: {before}"
    trial = Trial(family, seed, before, alarms=alarms_of(text, findings), single_fixes=len(singles))
    if not before.faults:
        trial.problems += [("false alarm", rule) for rule in sorted(trial.alarms)]
    for finding, after in zip(singles.values(), alone, strict=True):
        rule = finding["rule"]
        if isinstance(after, Invalid):
            problem = f"does not compile: {after}"
        elif after.faults.keys() - before.faults.keys() or after.faults.get(rule, 0) >= before.faults.get(rule, 1):
            problem = f"{before.faults} became {after.faults}"
        else:
            continue
        trial.wrong_single_fixes += 1
        trial.problems.append((rule, f"the fix on line {finding['line']}: {problem}"))
    return trial


class TrialTest(unittest.TestCase):
    def try_all(self, attempt, family, default_count):
        """Prints a summary, and a command for each wrong program. Fails the test, but lets it go on."""
        with ThreadPoolExecutor(2) as pool:
            trials = list(pool.map(lambda seed: attempt(family, seed), seeds(default_count)))
        wrong = [trial for trial in trials if trial.problems]
        kinds = Counter(kind for trial in wrong for kind in {kind for kind, _ in trial.problems})
        print(
            f"\n{family}: {len(trials)} programs, {len(wrong)} wrong;"
            f" {sum(trial.single_fixes for trial in trials)} single fixes,"
            f" {sum(trial.wrong_single_fixes for trial in trials)} wrong",
            *(f"[{kind}: {count}]" for kind, count in kinds.most_common()),
        )
        for trial in wrong:
            print(f"  (cd test/python && python3 -m programs {family} {trial.seed})")
            print(*(f"    {kind}: {details}" for kind, details in trial.problems), sep="\n", flush=True)
        with self.subTest(family):
            self.assertFalse([trial.seed for trial in wrong], "these seeds are wrong")
        return trials

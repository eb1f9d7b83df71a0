"""Each program in regressions/ runs clean, and has something that makes a likely fix or alarm wrong."""

import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from execution import flatten
from tools import BUFFERLENS, run
from trials import alarms_of, difference, execute_each, findings_and_fixed, single_fixes


def problems_of(path):
    text = re.sub(r"(?m)^//.*", "", path.read_text())
    findings, fixed = findings_and_fixed(text)
    # The pass does not validate its fixes, as `--fix` does.
    simplified = run(BUFFERLENS, "preview", "--pipeline=bufferlens-simplify", "-", stdin=text.encode())
    if simplified.returncode != 0:
        return [simplified.stderr.decode()]
    versions = [text, fixed, *single_fixes(text, findings, safe=True)]
    before, *after = execute_each(versions, "", flatten)
    problems = [f"false alarm: {rule}" for rule in alarms_of(text, findings)]
    return problems + [problem for behaviour in after if (problem := difference(before, behaviour))]


class RegressionTest(unittest.TestCase):
    def test_no_fix_or_alarm_is_wrong(self):
        paths = sorted((Path(__file__).parent / "regressions").glob("*.mlir"))
        self.assertTrue(paths)
        with ThreadPoolExecutor(2) as pool:
            for path, problems in zip(paths, pool.map(problems_of, paths), strict=True):
                with self.subTest(path.name):
                    self.assertEqual(problems, [])

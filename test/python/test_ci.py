"""What `check` offers to continuous integration."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from tools import BUFFERLENS, check, run

FAULTY = """func.func @f(%v: f32, %i: index) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  memref.store %v, %m[%i] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  %y = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}
"""
UNCLOSED = "module {\n"
UNUSED = "func.func @g() {\n  %m = memref.alloc() : memref<4xf32>\n  memref.dealloc %m : memref<4xf32>\n  return\n}\n"


class Ci(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run_check(self, *flags):
        return run(BUFFERLENS, "check", *flags, ".", cwd=self.folder, text=True)

    def sarif(self):
        return json.loads(self.run_check("--format=sarif").stdout)["runs"][0]

    def test_statistics_count_by_rule(self):
        self.write("a.mlir", UNUSED + UNUSED.replace("@g", "@h"))
        self.write("b.mlir", UNUSED + UNCLOSED)
        done = self.run_check("--statistics")
        self.assertEqual(done.returncode, 1)
        rows = [line.split() for line in done.stdout.splitlines()[1:]]
        self.assertEqual(rows, [["1", "syntax", "error", "1", "0"], ["3", "unused-alloc", "warning", "2", "3"]])
        counts = json.loads(self.run_check("--statistics", "--format=json").stdout)
        self.assertEqual([(count["rule"], count["count"]) for count in counts], [("syntax", 1), ("unused-alloc", 3)])
        both = self.run_check("--statistics", "--format=github")
        self.assertEqual((len(both.stdout.splitlines()), both.stderr), (4, done.stdout))

    def test_an_annotation_is_one_line_whatever_it_holds(self):
        self.write("a,b:\n::c.mlir", FAULTY)
        done = self.run_check("--format=github")
        self.assertEqual(done.returncode, 1)
        for line in done.stdout.splitlines():
            self.assertRegex(line, r"^::(error|warning|notice) file=a%2Cb%3A%0A%3A%3Ac.mlir,line=\d")
        self.assertRegex(done.stdout, r"line=5,endLine=5,col=3,endColumn=\d+,title=use-after-free::.*%25m.*%0Aline 4: ")

    def test_overrides_apply_to_globs_in_order(self):
        overrides = [
            {"files": ["test/**"], "rules": {"unused-alloc": "off"}},
            {"files": ["strict-*.mlir"], "rules": {"unused-alloc": "warning"}},
        ]
        self.write(".bufferlens.json", json.dumps({"rules": {"unused-alloc": "error"}, "overrides": overrides}))
        for name, wanted in [("a.mlir", ["error"]), ("test/x/a.mlir", []), ("test/strict-a.mlir", ["warning"])]:
            self.assertEqual([finding["severity"] for finding in check(self.write(name, UNUSED))], wanted)
        self.assertEqual(check(self.folder, "--ignore=unused-alloc"), [])

    def test_a_bad_override_is_named_though_no_file_matches(self):
        self.write("a.mlir", "")
        for entry, words in [({"files": ["x"], "rules": {"leek": "off"}}, "rules.leek"), ({"rules": {}}, '"files"')]:
            self.write(".bufferlens.json", json.dumps({"overrides": [entry]}))
            done = self.run_check()
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)

    def test_sarif_follows_the_standard(self):
        self.write("a b.mlir", FAULTY + UNUSED + 'func.func private @"{a}[0](1)"()\n' * 2 + UNCLOSED)
        log = self.sarif()
        rules, results = log["tool"]["driver"]["rules"], log["results"]
        self.assertEqual(len({rule["id"] for rule in rules}), len(rules))
        texts = [rule[key]["text"] for rule in rules for key in ("shortDescription", "fullDescription", "help")]
        for rule in rules:
            self.assertLessEqual(len(rule["fullDescription"]["text"]), 1024, "code scanning's limit")
        for result in results:
            self.assertIn(result["ruleId"], [rule["id"] for rule in rules])
            self.assertIn(result["level"], ("none", "note", "warning", "error"))
            related = result.get("relatedLocations", [])
            self.assertEqual(len({place["id"] for place in related}), len(related))
            texts += [part["message"]["text"] for part in (result, *related)]
            texts += [fix["description"]["text"] for fix in result.get("fixes", [])]
            for place in (place["physicalLocation"] for place in (*result["locations"], *related)):
                self.assertRegex(place["artifactLocation"]["uri"], r"^[\w./%-]+$")
                self.assertGreaterEqual(min(place["region"].values()), 1)
        for text in texts:
            self.assertTrue(text)
            self.assertNotRegex(re.sub("{{|}}", "", text), r"[{}]|\]\(|\\[][]")
        self.assertIn("this '{{' is never closed", texts)
        self.assertTrue(any("{{a}}[0] (1)" in text for text in texts))

    def test_fingerprints_differ_and_outlast_edits_elsewhere(self):
        def fingerprints(text):
            self.write("a.mlir", text)
            return [result["partialFingerprints"]["opHash/v1"] for result in self.sarif()["results"]]

        before = fingerprints(FAULTY + FAULTY.replace("@f", "@h"))
        self.assertEqual(len(set(before)), len(before))
        after = fingerprints(UNUSED + "\n" + FAULTY.replace("%m", "%0") + FAULTY.replace("@f", "@h"))
        self.assertEqual(after[1:], before)

"""`bufferlens check` and `explain`, as scripts and CI use them."""

import json
import re
import resource
import tempfile
import unittest
from pathlib import Path

from tools import BUFFERLENS, BUILD, LLVM_TOOLS, ROOT, check, run

WASTE = """\
// größe
func.func @f(%m: memref<2xi8>) -> memref<2xi8> {
  %same = memref.cast %m : memref<2xi8> to memref<2xi8>
  return %same : memref<2xi8>
}
"""
TIDY = """\
// größe
func.func @f(%m: memref<2xi8>) -> memref<2xi8> {
  return %m : memref<2xi8>
}
"""
FORMS = [
    lambda text: text.encode(),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("  ", "\t").encode(),
    lambda text: text.rstrip().encode(),
    lambda text: text.encode("latin-1"),
    lambda text: text.replace("  return", "  // ----------\n  // -----\n  return").encode(),
]


class Check(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def run_check(self, *arguments, **options):
        done = run(BUFFERLENS, "check", *arguments, cwd=self.folder, **options)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def test_text(self):
        self.write("a.mlir", WASTE)
        code, out, summary = self.run_check("a.mlir")
        head, line, marks, fix = out.splitlines()
        self.assertEqual(code, 1)
        self.assertRegex(head, r"^a\.mlir:3:3: warning: .* \[redundant-cast\]$")
        self.assertEqual((line, marks), (WASTE.split("\n")[2], "  ^" + "~" * (len(line) - 3)))
        self.assertTrue(fix.startswith("fix: "))
        self.assertEqual(summary, "Checked 1 file: 1 warning. --fix can fix 1.\n")

    def test_every_form_of_a_file_is_fixed_in_that_form(self):
        for form in FORMS:
            path = self.write("a.mlir", form(WASTE))
            self.assertEqual([(f["line"], f["rule"]) for f in check(path)], [(3, "redundant-cast")])
            self.assertEqual(check(path, "--fix"), [])
            self.assertEqual(path.read_bytes(), form(TIDY))

    def test_fix_keeps_links_and_permissions(self):
        path = self.write("real.mlir", WASTE)
        path.chmod(0o640)
        (self.folder / "link.mlir").symlink_to(path)
        self.assertEqual(self.run_check("--fix", "link.mlir")[0], 0)
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), (TIDY, 0o640))
        self.assertEqual(
            {(p.name, p.is_symlink()) for p in self.folder.iterdir()}, {("real.mlir", False), ("link.mlir", True)}
        )

    def test_diff_changes_nothing(self):
        path = self.write("a.mlir", WASTE)
        code, out, _ = self.run_check("--diff", "a.mlir")
        self.assertEqual((code, path.read_text()), (1, WASTE))
        self.assertIn("+  return %m : memref<2xi8>\n", out)

    def test_stdin(self):
        self.assertTrue(self.run_check("-", stdin=WASTE.encode())[1].startswith("<stdin>:3:3"))
        self.assertEqual(self.run_check("--fix", "-", stdin=WASTE.encode())[:2], (0, TIDY))
        self.assertEqual(self.run_check("--format=json", "-", stdin=b"")[:2], (0, "[]\n"))

    def test_a_folder_is_sorted_and_settings_apply(self):
        for name in ("b.mlir", "a/z.mlir", "a/skip-1.mlir", "out/x/y.mlir", ".git/c.mlir", "c.txt", "calm/d.mlir"):
            self.write(name, WASTE)
        self.write(".bufferlens.json", '\ufeff{"exclude": ["out", "**/skip-*.mlir"]}')
        self.write("calm/.bufferlens.json", '{"version": 1, "rules": {"redundant-cast": "hint"}}')
        found = [(Path(f["file"]).name, f["severity"]) for f in check(self.folder)]
        self.assertEqual(found, [("z.mlir", "warning"), ("b.mlir", "warning"), ("d.mlir", "hint")])
        self.assertEqual(self.run_check("calm")[0], 0)

    def test_bad_settings_name_the_file_the_key_and_what_is_allowed(self):
        self.write("a.mlir", WASTE)
        for settings, message in (
            ('{"rules": {"leak": 1}}', "'rules.leak' must be one of \"off\""),
            ('{"rules": {"leek": "off"}}', "unknown key 'rules.leek'; the keys here are redundant"),
            ('{"optPath": "./run-me"}', "'optPath' can be set only in the editor"),
            ('{"version": 2}', "'version' must be 1"),
            ('{"rules": ', "parse error at line 1"),
        ):
            self.write(".bufferlens.json", settings)
            code, _, error = self.run_check("--fix", "a.mlir")
            self.assertEqual((code, (self.folder / "a.mlir").read_text()), (2, WASTE))
            self.assertIn(".bufferlens.json: " + message, error)

    def test_silenced_findings_are_not_fixed(self):
        above = WASTE.replace("  %same", "  // bufferlens-ignore: leak, redundant-cast\n  %same")
        beside = WASTE.replace("i8>\n  return", "i8> // bufferlens-ignore: redundant-cast\n  return")
        whole = WASTE + "// bufferlens-ignore-file: redundant-cast\n"
        for text, flags in (
            (above, []),
            (beside, []),
            (whole, []),
            (WASTE, ["--ignore=redundant-cast"]),
            (WASTE, ["--select=leak"]),
        ):
            path = self.write("a.mlir", text)
            self.assertEqual((check(path, "--fix", *flags), path.read_text()), ([], text))
        self.assertEqual(len(check(self.write("a.mlir", above.replace(", redundant-cast", "")))), 1)

    def test_trouble_exits_with_two(self):
        self.write("a.mlir", WASTE)
        self.write("wide.mlir", WASTE.encode("utf-16"))
        self.write("cr.mlir", WASTE.replace("\n", "\r"))
        with self.write("huge.mlir", "").open("wb") as huge:
            huge.truncate(2**30 + 1)
        for arguments, message in (
            (["missing.mlir", "a.mlir"], "cannot read 'missing.mlir'"),
            (["wide.mlir"], "UTF-16"),
            (["cr.mlir"], "lone CR"),
            (["huge.mlir"], "larger than 1 GiB"),
            (["--select=nothing", "a.mlir"], "no rule 'nothing'"),
            (["--frobnicate", "a.mlir"], "frobnicate"),
            ([], "positional"),
        ):
            code, _, error = self.run_check(*arguments)
            self.assertEqual(code, 2)
            self.assertIn(message, error)

    def test_limits_hold_under_a_cap(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
            resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

        def nest(depth):
            return "func.func @deep(%p: i1) {\n" + "scf.if %p {\n" * depth + "}\n" * depth + "return\n}\n"

        constant = f'memref.global @g : memref<12500000xi32> = dense<"0x{"01234567" * 12_500_000}">\n'
        for text, rules in ((nest(900), []), (nest(50_000), ["internal-error"]), (constant, [])):
            self.write("a.mlir", text + WASTE)
            out = self.run_check("--format=json", "a.mlir", preexec_fn=cap)[1]
            self.assertEqual([finding["rule"] for finding in json.loads(out)], [*rules, "redundant-cast"])

    def test_a_fix_keeps_a_large_constant(self):
        constant = f'  %c = arith.constant dense<"0x{"ab" * 50_000}"> : vector<50000xi8>\n'
        path = self.write("a.mlir", WASTE.replace("  %same", constant + "  %same"))
        self.assertEqual(check(path, "--fix"), [])
        self.assertEqual(path.read_text(), TIDY.replace("  return", constant + "  return"))

    def test_what_remains_in_a_large_function_has_its_edits(self):
        padding = "  // a line that makes the function large\n" * 2000
        free = "  memref.dealloc %m : memref<f32>\n"
        path = self.write("a.mlir", f"func.func @f(%m: memref<f32>) {{\n{padding}{free}{free}  return\n}}\n")
        (finding,) = check(path, "--fix")
        self.assertEqual([edit["line"] for edit in finding["fix"]["edits"]], [2003])

    def test_the_edits_in_json_and_sarif_give_the_fix(self):
        def apply(edits):
            lines = WASTE.splitlines(keepends=True)
            text = WASTE
            for line, column, end_line, end_column, new in reversed(edits):
                begin, end = (len("".join(lines[: n - 1])) + c - 1 for n, c in ((line, column), (end_line, end_column)))
                text = text[:begin] + new + text[end:]
            return text

        (finding,) = check(self.write("a b.mlir", WASTE))
        self.assertEqual(apply([list(edit.values()) for edit in finding["fix"]["edits"]]), TIDY)
        log = json.loads(self.run_check("--format=sarif", "a b.mlir")[1])
        (result,) = log["runs"][0]["results"]
        (change,) = result["fixes"][0]["artifactChanges"]
        self.assertEqual((log["version"], change["artifactLocation"]["uri"]), ("2.1.0", "a%20b.mlir"))
        self.assertIn(result["ruleId"], [rule["id"] for rule in log["runs"][0]["tool"]["driver"]["rules"]])
        edits = [[*edit["deletedRegion"].values(), edit["insertedContent"]["text"]] for edit in change["replacements"]]
        self.assertEqual(apply(edits), TIDY)


class Rest(unittest.TestCase):
    def test_help_lists_only_our_flags(self):
        flags = re.findall(r"(?m)^  --([\w-]+)", run(BUFFERLENS, "--help").stdout.decode())
        self.assertIn("lit-test", flags)
        self.assertLess(len(flags), 15)
        self.assertRegex(run(BUFFERLENS, "--version").stdout.decode(), r"^bufferlens \d+\.\d+\.\d+ \(MLIR 22\.")

    def test_the_rule_reference_is_current_and_its_examples_fire(self):
        reference = run(ROOT / "scripts" / "rule-reference", BUFFERLENS).stdout.decode()
        self.assertEqual((ROOT / "docs" / "rules.md").read_text(), reference, "run scripts/rule-reference")
        for section in reference.split("\n## ")[1:]:
            rule = section.split()[0]
            if rule != "internal-error":
                example = section.rpartition("```mlir\n")[2].partition("```")[0]
                out = run(BUFFERLENS, "check", "--format=json", "-", stdin=example.encode()).stdout
                self.assertIn(rule, [finding["rule"] for finding in json.loads(out)])
        self.assertEqual(run(BUFFERLENS, "explain", "nothing").returncode, 2)

    def test_the_pass_gives_the_same_ir_as_the_fixes(self):
        opt = [LLVM_TOOLS / "mlir-opt", "--split-input-file", "--allow-unregistered-dialect"]
        plugin = [
            f"--load-pass-plugin={BUILD}/lib/BufferlensPlugin.so",
            "--pass-pipeline=builtin.module(bufferlens-simplify)",
        ]
        changed = 0
        for path in [*(ROOT / "docs" / "examples").glob("*.mlir"), *(ROOT / "test" / "lit" / "rules").glob("*.mlir")]:
            for split in path.read_bytes().split(b"\n// -----\n"):
                # Comments can set options and silence findings, and the pass sees none.
                split = re.sub(rb"//.*", b"", split)
                before = run(*opt, stdin=split)
                if before.returncode:
                    continue
                fixed = run(*opt, stdin=run(BUFFERLENS, "check", "--fix", "-", stdin=split).stdout).stdout
                self.assertEqual(run(*opt, *plugin, stdin=split).stdout.decode(), fixed.decode(), path.name)
                changed += fixed != before.stdout
        self.assertGreater(changed, 5)

"""What RUN lines, expected errors and CHECK lines mean to `check`, `preview` and the editor."""

import json
import tempfile
import unittest
from pathlib import Path

from editor import Editor, apply_edit, offset_of, text_of
from tools import BUFFERLENS, LLVM_TOOLS, run

LEAKY = """
func.func @f(%v: f32, %i: index) -> f32 {
  %kept = memref.alloc() : memref<4xf32>
  %gone = memref.alloc() : memref<4xf32>
  memref.store %v, %kept[%i] : memref<4xf32>
  memref.copy %kept, %gone : memref<4xf32> to memref<4xf32>
  memref.dealloc %gone : memref<4xf32>
  %x = memref.load %gone[%i] : memref<4xf32>
  return %x : f32
}
"""
BROKEN = "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %c : i32\n  return %b : i32\n}\n"
VERIFY = "// RUN: mlir-opt %s --split-input-file --verify-diagnostics\n"
LOAD = """func.func @{name}(%m: memref<4xf32>, %i: index) -> f32 {{
  // expected-error {where} {{{{incorrect number of indices}}}}
  %x = memref.load %m[{index}] : memref<4xf32>
  return %x : f32
}}
"""


def load(name="f", where="@+1", index=""):
    return LOAD.format(name=name, where=where, index=index)


def findings(text, *flags):
    return json.loads(run(BUFFERLENS, "check", "--format=json", *flags, "-", stdin=text.encode()).stdout)


def rules(text, *flags):
    return [finding["rule"] for finding in findings(text, *flags) if finding["severity"] in ("error", "warning")]


def passes_in_mlir_opt(text):
    command = [LLVM_TOOLS / "mlir-opt", "--split-input-file", "--verify-diagnostics"]
    return run(*command, stdin=text.encode()).returncode == 0


class Severities(unittest.TestCase):
    def test_waste_is_a_hint_where_the_ir_is_only_read(self):
        for line in [
            "RUN: mlir-opt %s | FileCheck %s",
            "RUN: acme-opt %s -verify-diagnostics",
            "RUN: ACME_ROUNDTRIP",
            "DEFINE: %{check} = FileCheck %s\n// RUN: mlir-opt %s | %{check}",
            "RUN: mlir-opt %s --run-reproducer | FileCheck %s",
        ]:
            with self.subTest(line):
                found = {f["rule"]: f["severity"] for f in findings(f"// {line}{LEAKY}")}
                self.assertEqual((found["leak"], found["use-after-free"]), ("hint", "error"))

    def test_a_test_that_runs_is_a_program(self):
        for line in [
            "mlir-opt %s | mlir-runner | FileCheck %s",
            "env A=1 acme-run %s | FileCheck %s",
            "mlir-opt %s | FileCheck %s\n// RUN: mlir-opt %s | mlir-translate | lli",
            "acme-opt %s > %t.ll && cc %t.ll -o %t.exe && %t.exe | FileCheck %s",
        ]:
            with self.subTest(line):
                self.assertIn("leak", rules(f"// RUN: {line}{LEAKY}"))

    def test_contents_matter_only_to_a_test_that_runs(self):
        text = """func.func @f(%i: index) -> f32 {
  %m = memref.alloca() : memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}"""
        for tool, severity in [("mlir-opt", "information"), ("mlir-runner", "warning")]:
            (finding,) = findings(f"// RUN: {tool} %s | FileCheck %s\n{text}")
            self.assertEqual((finding["rule"], finding["severity"]), ("uninitialized-read", severity))

    def test_a_test_may_cast_again_to_print_again(self):
        text = "func.func private @print(memref<*xf32>)\nfunc.func @f(%m: memref<4xf32>) {\n"
        for name in "ab":
            text += f"  %{name} = memref.cast %m : memref<4xf32> to memref<*xf32>\n"
            text += f"  call @print(%{name}) : (memref<*xf32>) -> ()\n"
        text += "  return\n}\n"
        self.assertEqual(rules(text), ["duplicate-cast"])
        self.assertEqual(rules(f"// RUN: mlir-runner %s | FileCheck %s\n{text}"), [])

    def test_another_parser_may_accept_what_mlir_refuses(self):
        public, old = "func.func @f()\n", "%t = linalg.init_tensor [4] : tensor<4xf32>\n"
        printing = 'func.func @f(%i: index) {\n  gpu.printf "%d" %i : index\n  return\n}\n'
        for line, text, rule in [
            ("XDSL_ROUNDTRIP", public, "other-version"),
            ("xdsl-opt %s", public, "other-version"),
            ("mlir-opt %s | xdsl-opt", public, "verifier"),
            ("acme-run %s", old, "other-version"),
            ("mlir-translate %s", old, "syntax"),
            ("acme-opt %s", printing, "other-version"),
            ("mlir-opt %s", printing, "syntax"),
        ]:
            with self.subTest(line):
                self.assertEqual([finding["rule"] for finding in findings(f"// RUN: {line}\n{text}")], [rule])

    def test_a_template_need_not_parse(self):
        for line, expected in [
            ("sed s/SIZE/4/ %s | mlir-opt | FileCheck %s", []),
            ("cat %s | m4 -DSIZE=4 > %t && mlir-opt %t", []),
            ("mlir-opt %s | sed s/SIZE/4/", ["syntax"]),
            ("sed s/SIZE/4/ %s | mlir-opt && mlir-opt %s", ["syntax"]),
        ]:
            with self.subTest(line):
                self.assertEqual(rules(f"// RUN: {line}\n%n = arith.constant SIZE : index\n"), expected)


class IntendedErrors(unittest.TestCase):
    def test_are_not_reported(self):
        for line in [
            "RUN: not mlir-opt %s 2>&1 | FileCheck %s",
            "RUN: cat %s | not --crash acme-opt",
            "RUN: mlir-opt %s\n// XFAIL: *",
            "RUN: xdsl-opt %s --parsing-diagnostics | filecheck %s",
            "RUN: mlir-opt %s --verify-diagnostics=only-expected",
        ]:
            with self.subTest(line):
                self.assertEqual(rules(f"// {line}\n{BROKEN}"), [])

    def test_others_are(self):
        for line in [
            "RUN: mlir-opt %s | not FileCheck %s",
            "RUN: mlir-opt %s\n// RUN: not mlir-opt %s --no-such-flag",
            "RUN: mlir-opt %s\n// XFAIL: system-windows",
            "RUN: mlir-opt %s --verify-diagnostics",
        ]:
            with self.subTest(line):
                self.assertEqual(rules(f"// {line}\n{BROKEN}"), ["syntax"])
        self.assertEqual(rules(f"// RUN: not mlir-opt %s | FileCheck %s{LEAKY}"), ["use-after-free"])

    def test_what_mlir_never_comes_to_is_not_reported(self):
        first = "func.func @g() {\n  // expected-error @+1 {{expected non-function type}}\n  arith.constant 1 : x\n}\n"
        self.assertTrue(passes_in_mlir_opt(first + BROKEN))
        self.assertEqual(rules(VERIFY + first + BROKEN), [])
        self.assertEqual(rules(f"{VERIFY}{first}// -----\n{BROKEN}"), ["syntax"])
        foreign = "// expected-error @+1 {{no}}\nacme.op\n" + BROKEN
        self.assertEqual(rules(VERIFY + foreign), [])
        self.assertEqual(rules(VERIFY.replace("%s", "%s --cse") + foreign), ["syntax"])
        for op in ("acme.op", "op"):
            text = f'"{op}"() : () -> ()\n{first}{BROKEN}'
            self.assertEqual(rules(VERIFY.replace("%s", "%s --cse") + text), [])


class StaleExpectations(unittest.TestCase):
    def test_agrees_with_mlir_opt(self):
        for text, stale_lines in [
            (load(), []),
            (load(where="@below"), []),
            (load(index="%i"), [3]),
            (load(where="@+2"), [3]),
            (load() + load("g", index="%i"), [8]),
            (load(index="%i") + "// -----\n" + load(), [3]),
            (load(index="%i").replace("}}", "}} once"), []),
            (load(where="@below").replace("] :", '] {note = "unexpected-rank"} :'), []),
            (load().replace("// expected", "// unexpected-rank: expected"), []),
            (load(index="%i", where="@1"), []),
            (load(index="%i", where="@ +1"), []),
        ]:
            for newline in ("\n", "\r\n"):
                with self.subTest(text, newline=newline):
                    self.assertEqual(passes_in_mlir_opt(text), not stale_lines)
                    found = findings((VERIFY + text).replace("\n", newline), "--select=stale-expectation")
                    self.assertEqual([finding["line"] for finding in found], stale_lines)

    def test_is_silent_where_the_error_may_come(self):
        stale = load(index="%i")
        for text in [
            stale,
            "// RUN: mlir-opt %s --verify-diagnostics --cse\n" + stale,
            "// RUN: mlir-opt %s --verify-diagnostics %{passes}\n" + stale,
            "// RUN: mlir-translate %s --verify-diagnostics\n" + stale,
            VERIFY + "// XFAIL: *\n" + stale,
            VERIFY + stale.replace("] :", "] {acme.flag} :"),
            VERIFY + stale.replace("memref.load", "acme.load"),
            VERIFY + load().replace("incorrect", "in other words, a wrong"),
            VERIFY + stale.replace("  //", "  // bufferlens-ignore: stale-expectation\n  //"),
        ]:
            with self.subTest(text):
                self.assertNotIn("stale-expectation", rules(text))


SPANNED = """// RUN: acme-opt %s --lower --verify-diagnostics
func.func @f(%m: memref<4xf32>, %i: index) -> f32 {
  // expected-error @+3 {{cannot lower}}
  %unused = memref.alloc() : memref<4xf32>
  memref.dealloc %unused : memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
  // expected-note @-6 {{in here}}
}
"""


class FixesKeepExpectations(unittest.TestCase):
    def test_on_the_command_line(self):
        fixed = run(BUFFERLENS, "check", "--fix", "--unsafe-fixes", "-", stdin=SPANNED.encode()).stdout.decode()
        self.assertIn("@+1 {{cannot lower}}\n  %x =", fixed)
        self.assertIn("@-4 {{in here}}", fixed)
        edits = findings(SPANNED)[0]["fix"]["edits"]
        self.assertEqual([edit["text"] for edit in edits if edit["text"]], ["@+1", "@-4"])

    def test_in_the_editor(self):
        with Editor() as editor:
            editor.open(SPANNED)
            place = editor.at("%un|used =")
            actions = editor.ask("codeAction", range={"start": place, "end": place}, context={"only": ["quickfix"]})
            fixed, ignored = (apply_edit(SPANNED, action["edit"]) for action in actions)
        self.assertRegex(fixed, r"(?s)@\+1 .*@-4 ")
        self.assertRegex(ignored, r"(?s)@\+4 .*bufferlens-ignore.*@-7 ")


SUM = "func.func @f() -> i32 {\n  %a = arith.constant 2 : i32\n  %b = arith.addi %a, %a : i32\n  return %b : i32\n}\n"


class Substitutions(unittest.TestCase):
    def preview(self, text):
        return run(BUFFERLENS, "preview", "--pipeline=run-line", "-", stdin=text.encode())

    def test_a_preview_runs_what_is_defined(self):
        done = self.preview("// DEFINE: %{passes} = --canonicalize\n// RUN: mlir-opt %s --cse %{passes}\n" + SUM)
        self.assertIn(b"arith.constant 4", done.stdout)

    def test_what_is_not_defined_is_named(self):
        for line in ["mlir-opt %s --cse %{passes}", "%{passes}"]:
            done = self.preview(f"// RUN: {line}\n{SUM}")
            self.assertEqual((done.returncode, done.stdout), (2, b""))
            self.assertIn(b"cannot expand '%{passes}'", done.stderr)

    def test_a_pass_finds_a_file_beside_the_test(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script.mlir").write_text("""module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    transform.apply_registered_pass "canonicalize" to %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}""")
            line = "mlir-opt %s --transform-preload-library=transform-library-paths=%p/script.mlir"
            Path(folder, "t.mlir").write_text(f"// RUN: {line} --transform-interpreter\n{SUM}")
            done = run(BUFFERLENS, "preview", "--pipeline=run-line", Path(folder, "t.mlir"))
        self.assertIn(b"arith.constant 4", done.stdout, done.stderr)

    def test_a_custom_marker_splits_the_file(self):
        for written, marker in [('"// ""====="', "// ====="), ("'#''--'", "#--")]:
            with self.subTest(marker):
                line = f"// RUN: mlir-opt %s --split-input-file={written}\n"
                self.assertEqual(rules(f"{line}{SUM}{marker}\n{SUM}"), [])
                self.assertEqual(rules(f"{line}{SUM}// -----\n{SUM}"), ["verifier"])


CHECKED = """// RUN: acme-opt %s --split-input-file | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: acme-opt %s --split-input-file | FileCheck %s --check-prefixes CHECK,SLOW
// About @sum.
// CHECK-LABEL: sum
// CHECK-SAME: %[[A:.*]]: i32
// FAST: %[[R:.*]] = call @sum(%[[A]]), @sum_all
// SLOW: %[[R:.*]] = x [[#N:]] [[[A]]] {{[[A]]}}
// CHECK{LITERAL}: [[A]]
// CHECK: return %[[R]] [[#N + 1]]
func.func private @sum(i32)
func.func private @both()
// CHECK: @both first
// -----
// CHECK: @both second, %[[A:.*]] %[[A]]
func.func private @both()
"""


class InTheEditor(unittest.TestCase):
    def setUp(self):
        self.editor = Editor()
        self.addCleanup(self.editor.__exit__)
        self.editor.open(CHECKED)

    def rename(self, marked, name):
        return self.editor.ask("rename", position=self.editor.at(marked), newName=name)

    def lines(self, feature, marked):
        return [place["range"]["start"]["line"] for place in self.editor.ask(feature, position=self.editor.at(marked))]

    def test_a_symbol_is_renamed_in_check_lines(self):
        wanted = CHECKED.replace("LABEL: sum", "LABEL: total").replace("@sum(", "@total(")
        self.assertEqual(apply_edit(CHECKED, self.rename("private @s|um", "total")), wanted)
        wanted = CHECKED.replace("@both", "@one", 2)
        self.assertEqual(apply_edit(CHECKED, self.rename("private @b|oth", "one")), wanted)

    def test_a_variable_has_a_definition_and_references(self):
        self.assertEqual(self.lines("definition", "(%[[|A]])"), [4])
        self.assertEqual(self.lines("references", "SAME: %[[|A"), [4, 5, 6])
        self.assertEqual(self.lines("references", "second, %[[|A"), [13, 13])
        self.assertEqual(self.lines("references", "return %[[|R"), [5, 6, 8])
        self.assertEqual(self.lines("definition", "[[#|N + 1"), [6])
        self.assertEqual(self.lines("definition", "Ab|out"), [])

    def test_a_variable_is_renamed_unless_that_captures_another(self):
        self.assertEqual(apply_edit(CHECKED, self.rename("return %[[|R", "SUM")), CHECKED.replace("[[R", "[[SUM"))
        self.assertIn("already in use", self.rename("return %[[|R", "A")["message"])
        self.assertIn("not a valid name", self.rename("return %[[|R", "a.b")["message"])

    def test_run_lines_complete_passes_and_options(self):
        for line, typed, label in [
            ("RUN: mlir-opt %s --one-sh|", "one-sh", "one-shot-bufferize"),
            ("RUN: mlir-opt %s \\\n// RUN: -buffer-d|", "buffer-d", "buffer-deallocation-pipeline"),
            ('RUN: a-opt --one-shot-bufferize="allow-unknown-ops buf|"', "buf", "bufferize-function-boundaries"),
            ("RUN: a-opt --one-shot-bufferize=unknown-type-conversion=|", "", "identity-layout-map"),
            ("RUN: a-opt --pass-pipeline='builtin.module(cse,can|)'", "can", "canonicalize"),
            ("RUN: a-opt -p 'any(canonicalize{top|", "top", "top-down"),
            ("DEFINE: %{passes} = --c|", "c", "cse"),
            ("RUN: mlir-opt %s && FileCheck --c|", None, None),
            ("mlir-opt --c|", None, None),
        ]:
            with self.subTest(line):
                text = f"// {line.replace('|', '')}\n{SUM}"
                self.editor.replace(0, len(self.editor.text), text)
                place = self.editor.at(line)
                items = {item["label"]: item for item in self.editor.ask("completion", position=place)["items"]}
                if label:
                    span = items[label]["textEdit"]["range"]
                    self.assertEqual((text_of(text, span), offset_of(text, span["end"])), (typed, 3 + line.index("|")))
                else:
                    self.assertEqual(items, {})

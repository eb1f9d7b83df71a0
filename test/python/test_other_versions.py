"""Files that are written for another release of MLIR, and the word of that release's own program."""

import json
import tempfile
import unittest
from pathlib import Path

from editor import Editor
from tools import check

OLD_OPT = "/usr/lib/llvm-19/bin/mlir-opt"
OLD = """\
func.func @f(%t: tensor<8xf32>, %v: vector<4xf32>, %i: index) {
  %m = bufferization.to_memref %t : memref<8xf32>
  %e = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
  %x = vector.extractelement %v[%i : index] : vector<4xf32>
  %unused = memref.alloc() : memref<4xf32>
  %z = llvm.mlir.undef : !llvm.vec<? x 4 x i32>
  return
}
"""
OLD_ERRORS = [(2, "syntax"), (4, "syntax"), (6, "syntax")]
OLD_NOTICES = [(2, "other-version"), (4, "other-version"), (6, "other-version")]
# MLIR 19 has no such op, and MLIR 22 reads it.
NEW = """\
func.func @f(%t: tensor<8xf32>) {
  %m = bufferization.to_buffer %t : tensor<8xf32> to memref<8xf32>
  return
}
"""
# It parses, but the attribute is now called `values`.
OLD_ATTRIBUTE = """\
func.func @f() {
  %p = "tosa.const"() <{value = dense<0> : tensor<4xi32>}> : () -> tensor<4xi32>
  return
}
"""


def in_function(line):
    return f"func.func @f(%a: i32, %v: vector<4xf32>, %i: index) {{\n  {line}\n  return\n}}\n"


class Project(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "case.mlir"

    def findings(self, text, *flags, **settings):
        (self.folder / ".bufferlens.json").write_text(json.dumps(settings))
        self.path.write_bytes(text.encode())
        return check(self.path, *flags)

    def read(self, text, *flags, **settings):
        """The findings that come from reading the text."""
        rules = "--select=syntax,verifier,other-version,internal-error"
        return [(f["line"], f["rule"]) for f in self.findings(text, rules, *flags, **settings)]

    def program(self, script):
        path = self.folder / "acme-opt"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path


class SpellingTest(Project):
    def test_an_old_spelling_is_an_error_unless_another_release_reads_it(self):
        for program in ("mlir-opt", "%mlir-opt", "/usr/bin/mlir-opt-22"):
            self.assertEqual(self.read(f"{OLD}// RUN: {program} %s\n"), OLD_ERRORS)
        self.assertEqual(self.read(f"{OLD}// RUN: acme-opt %s\n", mlirVersion=22), OLD_ERRORS)
        for program in ("acme-opt", "torch-mlir-opt", "mlir-opt-19"):
            self.assertEqual(self.read(f"{OLD}// RUN: {program} %s\n"), OLD_NOTICES)
        for version in (19, "19", "19.1.7"):
            self.assertEqual(self.read(OLD, mlirVersion=version), OLD_NOTICES)

    def test_the_rest_of_the_function_is_checked(self):
        self.assertNotIn("unused-alloc", [f["rule"] for f in self.findings(OLD)])
        self.assertIn("unused-alloc", [f["rule"] for f in self.findings(OLD, mlirVersion=19)])

    def test_no_fix_respells_what_the_named_release_reads(self):
        def has_fix(findings):
            return any(f["fix"] for f in findings if f["rule"] == "other-version")

        self.assertFalse(has_fix(self.findings(OLD, mlirVersion=19)))
        self.assertTrue(has_fix(self.findings(OLD + "// RUN: acme-opt %s\n")))

    def test_a_mistake_is_an_error_for_every_release(self):
        for line in (
            "%s = arith.addd %a, %a : i32",
            "%s = arith.addi %a %a : i32",
            "%s = vector.broadcast %none : f32 to vector<4xf32>",
            "%s = vector.broadcast %a : f32 to vector<4xf32>",
            "%s = vector.broadcast %a : i32 to !none",
            "%s = vector.transfer_r",
            "%s = vector.broadcast %a :",
        ):
            with self.subTest(line):
                self.assertEqual(self.read(in_function(line), mlirVersion=19), [(2, "syntax")])
        self.assertEqual(self.read(in_function("%s = arith.addf %a, %a : i32"), mlirVersion=19), [(2, "verifier")])

    def test_other_operands_and_attributes(self):
        self.assertEqual(self.read(OLD_ATTRIBUTE), [(2, "verifier")])
        self.assertEqual(self.read(OLD_ATTRIBUTE, mlirVersion=19), [(2, "other-version")])

    def test_an_ignore_comment_for_the_error_still_holds(self):
        line = "%x = vector.extractelement %v[%i : index] : vector<4xf32> // bufferlens-ignore: syntax"
        self.assertEqual(self.read(in_function(line), mlirVersion=19), [])


class OwnProgramTest(Project):
    def test_what_it_accepts_is_no_error(self):
        self.assertEqual(self.read(OLD, f"--opt={OLD_OPT}", mlirVersion=22), OLD_NOTICES)
        self.assertEqual(self.read(OLD_ATTRIBUTE, f"--opt={OLD_OPT}", mlirVersion=22), [(2, "other-version")])

    def test_what_it_refuses_is_an_error(self):
        self.assertEqual(self.read(NEW), [])
        for text in (NEW, "\ufeff" + NEW.replace("\n", "\r\n")):
            (error,) = self.findings(text, f"--opt={OLD_OPT}", "--select=syntax")
            self.assertEqual((error["line"], error["column"], error["endColumn"]), (2, 8, 31))
        invalid = in_function("%s = arith.addf %a, %a : i32")
        self.assertEqual(self.read(invalid, f"--opt={OLD_OPT}"), [(2, "verifier")])

    def test_each_split_has_its_own_verdict(self):
        self.assertEqual(
            self.read(f"{OLD}// -----\n{NEW}// -----\n", f"--opt={OLD_OPT}"), [*OLD_NOTICES, (11, "syntax")]
        )

    def test_errors_past_its_first_stand(self):
        text = NEW + in_function("%s = arith.addi %a %a : i32").replace("@f", "@g")
        self.assertEqual(self.read(text, f"--opt={OLD_OPT}"), [(2, "syntax"), (6, "syntax")])

    def test_a_program_that_gives_no_verdict_is_named_once(self):
        typo = in_function("%s = arith.addi %a %a : i32")
        for script, reason in (
            ("kill -SEGV $$", "crashed"),
            ("echo no licence >&2; exit 3", "no licence"),
            ("sleep 60", "within 1 s"),
        ):
            with self.subTest(script):
                flag = f"--opt={self.program(script)}"
                failure, error = self.findings(
                    f"{typo}// -----\n{NEW}", flag, "--select=syntax,internal-error", preview={"timeLimit": 1}
                )
                self.assertIn(reason, failure["message"])
                self.assertEqual(error["rule"], "syntax")

    def test_an_editor_asks_it_only_about_saved_text(self):
        log = self.folder / "runs"
        program = self.program(f'echo >> {log}; exec {OLD_OPT} "$@"')
        with Editor(settings={"optPath": str(program)}) as editor:
            editor.open(NEW)
            editor.diagnostics(lambda found: any(d["code"] == "syntax" for d in found))
            editor.replace(0, 0, "\n")
            self.assertNotIn("syntax", [d["code"] for d in editor.diagnostics()])
            self.assertEqual(log.read_text(), "\n")
            editor.notify("textDocument/didSave", {"textDocument": {"uri": editor.uri}})
            found = editor.diagnostics(lambda found: any(d["code"] == "syntax" for d in found))
            self.assertEqual([d["range"]["start"]["line"] for d in found if d["code"] == "syntax"], [2])

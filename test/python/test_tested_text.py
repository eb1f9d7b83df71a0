"""No fix is safe in a lit test whose IR is read by FileCheck or --verify-diagnostics."""

import json
import unittest

from tools import BUFFERLENS, run

STAGED = """
func.func @staged(%v: f32, %out: memref<6xf32>) {
  %tmp = memref.alloc() : memref<6xf32>
  linalg.fill ins(%v : f32) outs(%tmp : memref<6xf32>)
  memref.copy %tmp, %out : memref<6xf32> to memref<6xf32>
  memref.dealloc %tmp : memref<6xf32>
  return
}
"""


def fix_under(*commands):
    text = "".join(f"// RUN: {command}\n" for command in commands) + STAGED
    (finding,) = json.loads(run(BUFFERLENS, "check", "--format=json", "-", stdin=text.encode()).stdout)
    return finding["fix"]


class TestedTextTest(unittest.TestCase):
    def test_fix_is_unsafe_where_the_ir_is_checked(self):
        for commands in [
            ["mlir-opt %s | FileCheck %s"],
            ["acme-opt %s --lower \\", "  | filecheck %s"],
            ["mlir-opt %s -verify-diagnostics=only-expected"],
            ["mlir-opt %s -o %t", "FileCheck %s < %t"],
            ["mlir-opt %s | mlir-runner | FileCheck %s", "mlir-opt %s | FileCheck %s --check-prefix=IR"],
        ]:
            with self.subTest(commands):
                fix = fix_under(*commands)
                self.assertFalse(fix["safe"])
                self.assertIn("assuming that the checks of this test", fix["title"])

    def test_fix_is_safe_where_the_program_is_run(self):
        for commands in [[], ["mlir-opt %s"], ["mlir-opt %s \\", "| mlir-runner -e main \\", "| FileCheck %s"]]:
            with self.subTest(commands):
                self.assertTrue(fix_under(*commands)["safe"])
